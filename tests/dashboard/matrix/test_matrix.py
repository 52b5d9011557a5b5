import json

import numpy as np
import pytest
from sklearn import metrics

from dashboard.state import ForestSettings
from engine.trees.editing import Edit


def heatmap(at, nth=0):
    """The figures in the cells, and the layout."""
    figure = json.loads(at.get("plotly_chart")[nth].proto.spec)
    return figure["data"][1]["text"], figure["layout"]


def counts(at, nth=0):
    return [int(label.replace("−", "-") or 0) for label in heatmap(at, nth)[0]]


def choose(app, **choices):
    for name, value in choices.items():
        app.at.get_by_key(name).set_value(value).run()
    return app.settle()


def open_tab(app, name):
    app.workspace.matrix.tab.set(name)
    app.at.run()
    return app.settle()


@pytest.fixture
def games(app):
    """The page on a sample that both models make mistakes on."""
    app.use_sample("tic_tac_toe").workspace.forest_settings = ForestSettings(n_estimators=6, max_depth=4)
    app.open("matrix")
    return app


def test_each_model_and_rule_gives_scikit_learns_matrix(games):
    rows = games.workspace.dataset.test
    assert counts(games.at) == metrics.confusion_matrix(rows.y, games.workspace.tree.predict(rows.X)).ravel().tolist()
    assert "192 test rows" in games.at.caption[0].value
    choose(games, matrix="forest")
    forest = games.workspace.forest
    for rule in ("majority", "soft"):
        expected = metrics.confusion_matrix(rows.y, forest.predict(rows.X, voting=rule))
        assert counts(choose(games, voting=rule)) == expected.ravel().tolist()
    assert games.workspace.forest is forest


def test_an_edited_tree_feeds_the_matrix(app):
    app.workspace.edit(Edit(0))
    assert counts(app.open("matrix")) == [0, 5, 0, 9]
    assert heatmap(choose(app, cells="column"))[0] == ["undefined", "35.7%", "undefined", "64.3%"]


def test_two_models_are_shown_with_their_difference(games):
    at = choose(games, versus="majority")
    assert counts(at, 2) == (np.array(counts(at, 1)) - counts(at, 0)).tolist()
    assert any(counts(at, 2))


def test_the_threshold_moves_the_matrix(games):
    before = counts(choose(games, matrix="forest"))
    assert counts(open_tab(games, "Curves")) == before
    rows, forest = games.workspace.dataset.test, games.workspace.forest
    expected = metrics.confusion_matrix(rows.y == "yes", forest.predict_proba(rows.X)[:, 1] > 0.9)
    assert counts(choose(games, threshold=0.9)) == expected.ravel().tolist() != before


def test_the_dog_breeds_show_their_published_arithmetic(app):
    app.open("matrix")
    choose(app, matrix="counts")
    open_tab(app, "One class")
    at = choose(app, **{"class": 1})
    assert r"\dfrac{320}{320 + 37} = \mathbf{0.8964}" in at.latex[0].value
    assert [label[3:5] for label in heatmap(at)[0]] == ["TN", "FP", "TN", "FN", "TP", "FN", "TN", "FP", "TN"]


def test_typed_counts_change_the_matrix_and_a_bad_edit_loses_nothing(app):
    app.open("matrix")
    at = choose(app, matrix="counts")

    def edit(cells):
        at.session_state["counts-0"] = {"edited_rows": {0: cells}, "added_rows": [], "deleted_rows": []}
        return at.run()

    assert counts(edit({"1": 99}))[:3] == [250, 99, 18]
    assert "“Mastiff” repeats" in edit({"name": "Mastiff"}).error[0].value
    assert counts(at)[:3] == [250, 99, 18]
    next(button for button in at.button if button.label == "Add a class").click().run()
    assert counts(at)[:4] == [250, 99, 18, 0]


def test_a_labels_file_gives_evenly_spaced_cells_and_a_bad_one_loses_nothing(app):
    app.open("matrix")
    at = choose(app, matrix="labels")
    at.file_uploader[0].upload("labels.csv", b"predicted,actual\n1,1\n3,20\n20,20\n3,\n").run()
    layout = heatmap(at)[1]
    assert (layout["xaxis"]["tickvals"], layout["xaxis"]["ticktext"]) == ([0, 1, 2], ["1", "3", "20"])
    assert "leaving out 1 without both labels" in at.caption[0].value
    at.file_uploader[0].upload("other.csv", b"actual\na\nb\n").run()
    assert "needs two" in at.error[0].value
    assert counts(at) == [1, 0, 0, 0, 0, 0, 0, 1, 1]


def test_a_thousand_classes_are_drawn_as_the_most_confused(app):
    pairs = [(i, i) for i in range(1000)] + [(998, 999)] * 3
    app.open("matrix")
    at = choose(app, matrix="labels")
    at.file_uploader[0].upload("many.csv", "\n".join(["actual,predicted", *(f"c{a},c{p}" for a, p in pairs)]).encode())
    names = heatmap(at.run())[1]["yaxis"]["ticktext"]
    assert len(names) == 30
    assert {"c998", "c999"} <= set(names)


def test_the_trail_can_be_followed_by_keyboard_and_new_data_clears_it(games):
    at = choose(games, matrix="forest")
    next(button for button in at.button if "Click a cell" in button.label).click().run()
    choose(games, **{"trail actual": 0, "trail predicted": 1})
    rows, forest = games.workspace.dataset.test, games.workspace.forest
    mistaken = np.flatnonzero((rows.y == "no") & (forest.predict(rows.X) == "yes"))
    assert at.dataframe[0].value.index.tolist() == (rows.X.index[mistaken] + 1).tolist()

    choose(games, **{"trail row": int(mistaken[0]), "trail ballot": 4})
    leaf = forest.estimators_[4].apply(rows.X)[mistaken[0]]
    assert any(f"leaf {leaf}," in each.value for each in at.markdown)
    choose(games, **{"trail node": 0})
    assert any("✓ chosen" in each.value for each in at.html)

    assert counts(games.use_sample("play_football").open("matrix"))
    assert not [button for button in at.button if button.label == "Matrix"]
