"""The decision map, against the model's own predictions."""

import numpy as np
import pandas as pd
import pytest

from engine import ForestClassifier, ID3Classifier, InputError, load_sample
from engine.explaining import decision_map, map_columns
from engine.rendering import map_note
from tests.engine.generated import predictor_of
from tests.engine.trees.grown import sample


def cells_of(plane):
    """The cell in which each plotted row lies."""
    return tuple(np.searchsorted(axis.edges, axis.points) - 1 for axis in (plane.up, plane.across))


def test_every_row_of_a_two_column_table_lies_in_its_own_leaf():
    X, y = sample("moons")
    tree = ID3Classifier().fit(X, y)
    plane = decision_map(predictor_of(tree), X, y, map_columns(tree.model_))
    assert np.array_equal(plane.regions[cells_of(plane)], tree.apply(X))
    assert np.array_equal(tree.classes_[plane.predicted[cells_of(plane)]], tree.predict(X))
    assert map_note(plane) == ""


def test_each_step_cuts_the_marked_region_and_no_other():
    X, y = sample("moons")
    tree = ID3Classifier().fit(X, y)
    for node in tree.nodes().head(8).itertuples():
        before, after = (
            decision_map(predictor_of(tree), X, y, X.columns, node=node.node, n_opened=node.node + n) for n in (0, 1)
        )
        assert after.marked[cells_of(after)].sum() == node.n_rows
        assert np.array_equal(before.regions != after.regions, after.marked & pd.notna(node.feature))
        assert set(tree.classes_[before.predicted[before.marked]]) == {node.prediction}


def test_other_columns_are_held_so_that_the_node_is_on_the_map():
    X, y = sample("play_football")
    tree = ID3Classifier().fit(X, y)
    whole = decision_map(predictor_of(tree), X, y, ["Humidity", "Wind"])
    assert whole.held == {"Outlook": "Rain", "Temperature": "Mild"}
    assert whole.up.ticks == ["Strong", "Weak"] and whole.predicted.tolist() == [[0, 0], [1, 1]]
    sunny_and_high = decision_map(predictor_of(tree), X, y, ["Humidity", "Wind"], node=6)
    assert sunny_and_high.marked.tolist() == [[True, False], [True, False]]
    assert "Outlook = Sunny and Temperature = Mild" in map_note(sunny_and_high)


def test_a_forest_is_mapped_under_each_rule_on_the_same_cells():
    X = load_sample("penguins").frame
    X, y = X.drop(columns="species"), X["species"]
    forest = ForestClassifier(4, max_depth=3, random_state=0).fit(X, y)
    columns, planes = ["flipper_length_mm", "sex"], []
    for rule in ("majority", "soft"):
        planes.append(plane := decision_map(predictor_of(forest, rule), X, y, columns))
        line = pd.DataFrame({"flipper_length_mm": plane.across.values, "sex": plane.up.values[1], **plane.held})
        assert np.array_equal(forest.classes_[plane.predicted[1]], forest.predict(line, voting=rule))
    assert (planes[0].predicted != planes[1].predicted).any()
    assert planes[0].up.ticks[-1] == "(missing)" and "342 of 344 rows" in map_note(planes[0])


def test_columns_that_make_no_map_are_refused():
    X = pd.DataFrame({"id": pd.Categorical([f"r{row}" for row in range(40)]), "x": range(40), "same": 1.0})
    tree = ID3Classifier().fit(X, X["x"] > 9)
    assert map_columns(tree.model_) == ["x", "same"]
    assert decision_map(predictor_of(tree), X, X["x"] > 9, ["x", "same"]).up.edges[[0, -1]].tolist() == [0.5, 1.5]
    for columns, cause in ((["x", "x"], "two different"), (["x", "id"], "too many"), (["x", "z"], "no column")):
        with pytest.raises(InputError, match=cause):
            decision_map(predictor_of(tree), X, X["x"] > 9, columns)
