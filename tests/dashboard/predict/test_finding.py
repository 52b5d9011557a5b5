"""One finder serves the list, One row and Explain."""

import pytest

from dashboard.state import Upload
from tests.dashboard.predict.test_predict import labelled, show

BIRDS = "Sample Number,Individual ID,mass,kind\n" + "".join(
    f"{number % 15 + 1},N{number}A,{number},{'ab'[number > 20]}\n" for number in range(1, 41)
)


@pytest.fixture
def birds(app):
    return app.use_file("birds.csv", BIRDS.encode())


def find(app, sought):
    labelled(app.at.text_input, "Find a row").set_value(sought).run()
    return app.settle()


def offered(at):
    return [button for button in at.button if (button.key or "").startswith("match ")]


@pytest.mark.parametrize("page", ["predict", "explain"])
def test_several_matches_give_a_choice_and_any_identifier_is_searched(birds, page):
    birds.workspace.explain.tab.set("One row")
    show(birds)
    birds.open(page)
    assert labelled(find(birds, "n33a").number_input, "Row").value == 33
    at = find(birds, "7")
    assert [button.key for button in offered(at)] == [f"match own {number}" for number in (6, 21, 36, 7)]
    assert labelled(at.number_input, "Row").value == 33
    offered(at)[1].click().run()
    assert labelled(at.number_input, "Row").value == 21 and not offered(at)


@pytest.mark.parametrize("task", ["file", "row"])
def test_with_a_scored_file_a_row_of_the_training_table_is_found(birds, task):
    birds.workspace.predict.file_to_score.set(Upload("new.csv", b"Sample Number,Individual ID,mass\n1,X1,5\n2,X2,30\n"))
    birds.workspace.predict.source.set("file")
    show(birds, task)
    at = find(birds, "N33A")
    if task == "file":
        offered(at)[0].click().run()
    assert (labelled(at.number_input, "Row").value, labelled(at.selectbox, "Rows of").value) == (33, "own")


def test_a_search_starts_on_its_first_page(app):
    show(app.use_sample("churn"), "file")
    page = app.workspace.predict.page
    page.set((page.value[0], 3))
    assert app.open("predict").dataframe[0].value["rank"].iloc[0] == 201
    assert find(app, "c").dataframe[0].value["rank"].iloc[0] == 1
