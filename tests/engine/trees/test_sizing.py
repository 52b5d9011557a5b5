"""Best-first growth against a naive version, and the choice of a size."""

from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import ID3Classifier, InputError, load_model, load_sample, save_model
from engine.explaining import Explainer
from engine.models import Edit
from engine.rendering import node_sentence, size_sentence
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
        for held in (np.isin(np.arange(200), rows) for _, rows in dealt[0][0]):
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
    assert "limit of 4 leaves" in node_sentence(model.tree_, Explainer(model.tree_, X, y).explain(stopped))
    edited = hand_edited(model, X, y, [Edit(int(stopped), "Temperature")])
    assert edited.nodes()["feature"].dropna().tolist() == ["Outlook", "Temperature"]
    save_model(edited, file := BytesIO())
    loaded = load_model(BytesIO(file.getvalue()))
    assert loaded.nodes().equals(edited.nodes()) and loaded.tree_.growth == edited.tree_.growth


@pytest.mark.parametrize("limit", [0, 2.5, "best", True])
def test_a_bad_limit_is_named(limit):
    with pytest.raises(InputError, match="max_leaf_nodes"):
        ID3Classifier(max_leaf_nodes=limit).fit([[0], [1]], [0, 1])


@pytest.mark.parametrize("n_columns", [1, 5])
@pytest.mark.parametrize("as_categories", [False, True])
def test_copies_of_noise_are_scored_at_chance(n_columns, as_categories):
    random = np.random.default_rng(0)
    cells = random.choice(list("abc"), (100, 5 + n_columns)) if as_categories else random.normal(size=(100, n_columns))
    copies = random.permutation(np.repeat(np.arange(100), 5))
    found = ID3Classifier(max_leaf_nodes="auto").fit(cells[copies], np.arange(100)[copies] % 2).sizing_
    assert found.accuracies.max() < 0.65 and found.standard_error > 0.045  # that of 100 rows, not of 500


@pytest.mark.parametrize("n_rows", [80, 1000])
def test_rows_that_agree_because_there_are_few_kinds_are_still_learned(n_rows):
    X = pd.DataFrame(np.random.default_rng(0).integers(0, 2, (n_rows, 3))).astype(str)
    parity = (X == "1").sum(axis=1) % 2
    assert ID3Classifier(max_leaf_nodes="auto").fit(X, parity).score(X, parity) == 1


def test_common_kinds_of_row_are_learned_though_one_column_repeats_another():
    shops = np.arange(400) % 10
    X, y = pd.DataFrame({"code": shops, "name": shops}).astype("category"), shops % 2
    assert ID3Classifier(max_leaf_nodes="auto").fit(X, y).score(X, y) == 1


@pytest.mark.parametrize("limit", ["auto", 4])
def test_auto_splits_categories_in_two_groups_where_that_is_better(limit):
    random = np.random.default_rng(0)
    X = pd.DataFrame({"town": pd.Categorical(random.integers(0, 30, 900)), "age": random.integers(0, 9, 900)})
    truth = (X["town"].astype(int) % 2 == 0) & (X["age"] > 1)
    model = ID3Classifier(categorical_split="auto", max_leaf_nodes=limit).fit(X, truth ^ (random.random(900) < 0.05))
    assert model.tree_.growth.categorical_split == "binary" and model.n_leaves_ <= 4 and model.score(X, truth) > 0.99
    assert "two groups" in size_sentence(model.model_) and "ID3" not in size_sentence(model.model_)
    save_model(model, file := BytesIO())
    loaded = load_model(BytesIO(file.getvalue()))
    assert loaded.categorical_split == "auto" and loaded.nodes().equals(model.nodes())


@pytest.mark.parametrize("limit", [None, "auto", 5])
def test_auto_keeps_a_branch_a_category_where_two_groups_are_no_better(limit):
    X = pd.DataFrame({"colour": list("abc") * 30})
    model = ID3Classifier(categorical_split="auto", max_leaf_nodes=limit).fit(X, X["colour"])
    assert len(model.tree_) == 4
