from io import BytesIO

import pytest

from engine import ID3Classifier
from engine.rendering import WORDS, with_names, words_of
from engine.storage import read_model, write_model
from tests.engine.trees.grown import sample


@pytest.mark.parametrize(
    ("rows", "one"),
    [
        ("", "row"),
        (" former  employees ", "former employee"),
        ("houses", "house"),
        ("companies", "company"),
        ("branches", "branch"),
        ("businesses", "business"),
        ("people", "person"),
        ("women", "woman"),
        ("species", "species"),
        ("staff", "staff"),
    ],
)
def test_one_row_is_counted_in_the_singular(rows, one):
    assert WORDS["classes"].with_names(rows, "").count(1) == f"1 {one}"


def test_many_rows_are_counted_under_the_users_name():
    assert WORDS["number"].with_names("houses", "price").count(1409, "test") == "1,409 test houses"


def test_a_saved_model_keeps_its_names_and_an_outcome_names_only_its_own_class():
    model = ID3Classifier().fit(*sample("play_football")).model_
    file = BytesIO()
    write_model(with_names(model, "days", "had a game"), file)
    opened = read_model(BytesIO(file.getvalue()))
    assert (words_of(opened).count(2), words_of(opened).are("Yes")) == ("2 days", "had a game")
    other = opened.with_target(opened.target.with_interest(opened.target.index("No"), None))
    assert (words_of(other).rows, words_of(other).are("No", 1)) == ("days", "is “No”")
