"""A tree on held-out rows, against trees that are grown again and rows that are counted one by one."""

import numpy as np
import pytest

from engine import ID3Classifier
from engine.evaluation import RoutedRows, compare_trees
from tests.engine.generated import learnable


@pytest.fixture(scope="module")
def held_out():
    """With a category and a class that training never saw."""
    X, y = learnable(seed=1, n_rows=150)
    X.loc[:20, "c2"], y[-5:] = "new", "unheard of"
    return X, y


@pytest.fixture(scope="module")
def model():
    return ID3Classifier().fit(*learnable())


def test_accuracy_at_each_depth_is_that_of_a_tree_limited_to_it(model, held_out):
    depths = range(model.nodes()["depth"].max() + 1)
    expected = [ID3Classifier(max_depth=depth).fit(*learnable()).score(*held_out) for depth in depths]
    assert RoutedRows(model.tree_, *held_out).scores_by_depth == pytest.approx(expected)


def test_each_leaf_is_scored_on_the_rows_that_reach_it(model, held_out):
    X, y = held_out
    stops, trial = model.apply(X), RoutedRows(model.tree_, X, y)
    for rule in model.rules().itertuples():
        covered = y[stops == rule.node]
        assert (trial.reached[rule.node], trial.right[rule.node]) == (len(covered), np.sum(covered == rule.prediction))


def test_trees_side_by_side(model, held_out):
    nodes = model.nodes()
    assert compare_trees({"Full": {"test": RoutedRows(model.tree_, *held_out)}}).loc["Full"].to_dict() == {
        "nodes": len(nodes),
        "leaves": nodes["feature"].isna().sum(),
        "depth": nodes["depth"].max(),
        "test": model.score(*held_out),
    }
