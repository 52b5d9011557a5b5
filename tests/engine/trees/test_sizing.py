"""Best-first growth against a naive version, and the choice of a size."""

from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import ID3Classifier, InputError, load_model, load_sample, save_model
from engine.explaining.gain_tables import Explainer
from engine.models import Edit
from engine.rendering import tell
from engine.trees import sizing
from tests.engine import oracle
from tests.engine.generated import hand_edited, learnable, tables, tree_options
from tests.engine.trees.test_against_oracle import as_rows, oracle_for


def grow_best_first(naive, rows, limit):
    root = naive.grow(rows)
    order, leaves = oracle.breadth_first(root), [root]

    def merit(node):
        removed = naive.gain(node.split) * oracle.weight(node.rows) / oracle.weight(rows)
        return round(removed / (len(node.children) - 1), 10), -[each is node for each in order].index(True)

    while fitting := [node for node in leaves if node.split and len(leaves) + len(node.children) - 1 <= limit]:
        best = max(fitting, key=merit)
        leaves = [node for node in leaves if node is not best] + best.children
    for node in leaves:
        node.split, node.children = None, []
    return oracle.breadth_first(root)


@settings(max_examples=40)
@given(tables(), tree_options, st.integers(1, 9))
def test_a_limited_tree_is_the_one_grown_best_first(table, options, limit):
    X, y = table
    model = ID3Classifier(**options, max_leaf_nodes=limit).fit(X, y)
    expected = grow_best_first(oracle_for(X, options), as_rows(X, y), limit)
    assert model.nodes()["n_rows"].tolist() == [len(node.rows) for node in expected]
    assert model.tree_.features.tolist() == [node.split.column if node.split else -1 for node in expected]
    assert model.n_leaves_ == sum(not node.split for node in expected) <= limit


def test_cross_validation_scores_each_limit_as_refitting_would(monkeypatch):
    X, y = learnable(0, 200)
    dealt, deal = [], sizing._assign_folds
    monkeypatch.setattr(sizing, "_assign_folds", lambda *arguments: dealt.append(deal(*arguments)) or dealt[0])
    found = ID3Classifier(max_leaf_nodes="auto").fit(X, y).sizing_
    for index in (0, 3, 7, len(found.limits) - 1):
        model = ID3Classifier(max_leaf_nodes=int(found.limits[index]))
        right = squared_errors = 0
        for held in (np.isin(np.arange(200), rows) for _, rows in dealt[0]):
            right += (model.fit(X[~held], y[~held]).predict(X[held]) == y[held]).sum()
            squared_errors += ((model.predict_proba(X[held]) - (y[held, None] == model.classes_)) ** 2).sum()
        assert (found.accuracies[index], found.briers[index]) == pytest.approx((right / 200, squared_errors / 200))
    best = found.accuracies.max()
    assert found.limit == found.limits[found.accuracies >= best - 0.5 * (best * (1 - best) / 200) ** 0.5][0]


def test_auto_finds_the_true_size_under_noise_in_any_order_of_rows():
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.integers(0, 10, (1500, 4)), columns=list("abcd"))
    y = ((X["a"] > 4) & (X["b"] > 2)) ^ (random.random(1500) < 0.15)
    model, order = ID3Classifier(max_leaf_nodes="auto").fit(X, y), random.permutation(1500)
    assert model.n_leaves_ == 3 and model.sizing_.full_leaves == ID3Classifier().fit(X, y).n_leaves_ > 100
    shuffled = ID3Classifier(max_leaf_nodes="auto").fit(X.iloc[order], y[order])
    assert shuffled.sizing_.accuracies.tolist() == model.sizing_.accuracies.tolist()


@pytest.mark.parametrize(("rates", "n_leaves"), [((0.02, 0.3), 2), ((0.15, 0.15), 1)])
def test_auto_keeps_a_split_that_only_sharpens_the_rates_but_none_on_noise(rates, n_leaves):
    random = np.random.default_rng(0)
    X = random.integers(0, 4, (2000, 3))
    model = ID3Classifier(max_leaf_nodes="auto").fit(X, random.random(2000) < np.where(X[:, 1] > 1, *rates))
    assert model.sizing_.by_brier and model.n_leaves_ == n_leaves


@pytest.mark.parametrize("X", [[[0], [1]], [[0], [0]]])
def test_auto_on_two_rows(X):
    assert ID3Classifier(max_leaf_nodes="auto").fit(X, ["a", "b"]).n_leaves_ == 1


def test_a_limited_tree_is_told_edited_and_saved():
    frame = load_sample("play_football").frame
    X, y = frame.iloc[:, :-1], frame.iloc[:, -1]
    model = ID3Classifier("entropy", max_leaf_nodes=4).fit(X, y)
    [stopped] = np.flatnonzero(model.tree_.stop_reasons == "max_leaf_nodes")
    assert "limit of 4 leaves" in tell(model.tree_, Explainer(model.tree_, X, y).explain(stopped))
    edited = hand_edited(model, X, y, [Edit(int(stopped), "Temperature")])
    assert edited.nodes()["feature"].dropna().tolist() == ["Outlook", "Temperature"]
    save_model(edited, file := BytesIO())
    loaded = load_model(BytesIO(file.getvalue()))
    assert loaded.nodes().equals(edited.nodes()) and loaded.tree_.growth == edited.tree_.growth


@pytest.mark.parametrize("limit", [0, 2.5, "best", True])
def test_a_bad_limit_is_named(limit):
    with pytest.raises(InputError, match="max_leaf_nodes"):
        ID3Classifier(max_leaf_nodes=limit).fit([[0], [1]], [0, 1])
