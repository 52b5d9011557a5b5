"""The three tables of node values, and the function that adds them up, against plain NumPy."""

import copy
import pickle

import numpy as np
import pandas as pd
import pytest

from engine import ForestClassifier, ID3Classifier
from engine.trees import SHARES, VOTES, Ensemble, smoothed, values
from tests.engine.generated import learnable

KINDS = [VOTES, SHARES, smoothed(1), smoothed(30)]


def naive_values(tree, kind):
    counts = np.array([tree.class_weights(node) for node in range(len(tree))])
    if kind.is_vote:
        return np.eye(len(tree.classes))[counts.round(9).argmax(axis=1)]
    shares = counts / counts.sum(axis=1, keepdims=True)
    table = shares.copy()
    for node, parent in list(enumerate(tree.parents))[1:]:
        table[node] = table[parent] + (shares[node] - shares[parent]) / (1 + kind.smoothing / counts[parent].sum())
    return table


@pytest.fixture(scope="module")
def forest():
    return ForestClassifier(9, random_state=0, n_jobs=1).fit(*learnable(0, 400))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("class_weight", [None, "balanced"])
def test_node_values_follow_their_formulas_whichever_nodes_are_asked(kind, class_weight, monkeypatch):
    tree = ID3Classifier(class_weight=class_weight).fit(*learnable()).tree_
    table = tree.values(kind)
    np.testing.assert_allclose(table, naive_values(tree, kind), atol=1e-12)
    assert table.min() >= 0
    monkeypatch.setattr(values, "_MOST_INHERITED", 0)
    nodes = np.random.default_rng(0).integers(len(tree), size=50)
    assert np.array_equal(tree.values(kind, nodes), table[nodes])


def test_totals_are_weighted_sums_over_the_trees_that_were_asked(forest):
    ensemble, (X, _), random = forest.model_.ensemble, learnable(1, 200), np.random.default_rng(0)
    weights, asked = random.integers(3, size=(4, 9)) / 2, random.random((9, 200)) < 0.5
    ballots, expected = np.empty((9, 200), dtype=np.int16), np.zeros((4, 200, len(forest.classes_)))
    totals = ensemble.totals(ensemble.read(X).block(), KINDS, weights, asked=asked, ballots=ballots)
    for index, model in enumerate(forest.estimators_):
        stops = model.apply(X)
        assert (
            ballots[index].tolist() == np.where(asked[index], model.tree_.predictions[stops].astype(int), -1).tolist()
        )
        for way, kind in enumerate(KINDS):
            expected[way] += weights[way, index] * asked[index, :, None] * naive_values(model.tree_, kind)[stops]
    np.testing.assert_allclose(totals, expected, atol=1e-12)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("n_trees", [8, 9])
def test_stopping_early_changes_no_winner(forest, kind, n_trees):
    ensemble = Ensemble(forest.model_.ensemble.trees[:n_trees])
    block, weights = ensemble.read(learnable(1, 500)[0]).block(), np.ones((1, n_trees))
    [whole], [early] = (ensemble.totals(block, [kind], weights, decisive=flag) for flag in (False, True))
    assert early.sum() < whole.sum()
    assert np.array_equal(ensemble.target.answer(early), ensemble.target.answer(whole))


@pytest.mark.parametrize("split", ["binary", "multiway"])
@pytest.mark.parametrize("n_categories", [40, 700])
def test_masks_route_many_categories_as_a_search_does(split, n_categories):
    random = np.random.default_rng(0)
    X = pd.DataFrame({"c": pd.Categorical(random.integers(n_categories, size=2000)), "x": random.random(2000)})
    X.loc[::50, "c"] = None
    model = ForestClassifier(3, categorical_split=split, random_state=0).fit(X[:900], random.integers(3, size=900))
    assert np.array_equal(model.ballots(X).T, [tree.predict(X) for tree in model.estimators_])


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda model: pickle.loads(pickle.dumps(model))])
def test_a_copy_walks_its_own_trees(forest, clone):
    X = learnable(1, 50)[0]
    expected, other = forest.predict_proba(X), clone(forest)
    assert np.array_equal(other.predict_proba(X), expected)
    for model in other.estimators_:
        model.tree_.predictions[:] = 0
    assert (other.predict(X) == forest.classes_[0]).all() and np.array_equal(forest.predict_proba(X), expected)


@pytest.mark.parametrize("max_depth", [1, None])
def test_a_wide_table_gives_the_same_answers_however_it_lies_in_memory(max_depth):
    random = np.random.default_rng(0)
    X = random.normal(size=(300, 80))
    model = ForestClassifier(6, max_depth=max_depth, random_state=0).fit(pd.DataFrame(X).add_prefix("c"), X[:, 7] > 0)
    assert (len(model.model_.ensemble.columns_tested) < 8) == (max_depth == 1)
    X[random.random(X.shape) < 0.2] = np.nan
    frame = pd.DataFrame(X).add_prefix("c")
    expected = model.predict_proba(frame.astype(object))
    assert len(np.unique(expected)) > 2
    for same in (X, np.asfortranarray(X), np.nan_to_num(X, nan=-np.inf), frame, frame.iloc[:, ::-1]):
        assert np.array_equal(model.predict_proba(same), expected)
    assert np.array_equal(model.predict_proba(frame.astype({"c7": "Float64"})), expected)
    assert np.array_equal(model.predict_proba(X[::-3]), expected[::-3])
    assert model.predict(X[:0]).shape == (0,)
