"""Regression trees, against the naive oracle and scikit-learn, and under changes that should change nothing."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeRegressor

from engine import ForestRegressor, InputError, TreeRegressor
from engine.explaining import Explainer
from engine.kernels import jit
from engine.models import Edit
from tests.engine import oracle
from tests.engine.generated import hand_edited, make_table, measurable, tables
from tests.engine.trees.test_against_oracle import as_rows, oracle_for

options_of_growth = st.fixed_dictionaries(
    {
        "categorical_split": st.sampled_from(["multiway", "binary"]),
        "max_depth": st.sampled_from([None, None, 2]),
        "min_samples_leaf": st.sampled_from([1, 1, 3]),
        "min_gain": st.sampled_from([0.0, 0.0, 0.0031]),
    }
)


def full(**options):
    return TreeRegressor(max_leaf_nodes=None, **options)


def assert_same_tree(model, X, y, options, weights=None, columns_at=None):
    root = oracle_for(X, options | {"criterion": "variance"}).grow(as_rows(X, y, weights), columns_at)
    expected, tree = oracle.breadth_first(root), model.tree_
    assert tree.n_rows.tolist() == [len(node.rows) for node in expected]
    assert tree.features.tolist() == [node.split.column if node.split else -1 for node in expected]
    np.testing.assert_allclose(
        tree.thresholds, [node.split.threshold if node.split else np.nan for node in expected], atol=1e-12
    )
    np.testing.assert_allclose(tree.means, [float(oracle.mean(node.rows)) for node in expected], atol=1e-12)
    np.testing.assert_allclose(tree.variances, [float(oracle.variance(node.rows)) for node in expected], atol=1e-12)
    np.testing.assert_allclose(tree.weights, [oracle.weight(node.rows) for node in expected])


@settings(max_examples=50)
@given(tables(25), options_of_growth, st.sampled_from([None, None, 1, 0.25]))
def test_a_tree_is_the_oracles_node_for_node(table, options, unit):
    X, y = table[0], table[1] / 10  # few values, so many ties
    weights = None if unit is None else np.random.default_rng(len(y)).integers(1, 9, len(y)) * unit
    assert_same_tree(full(**options).fit(X, y, weights), X, y, options, weights)


@pytest.mark.parametrize(("kind", "n_rows"), [("many numbers", 90), ("many numbers", 290), ("many categories", 460)])
def test_columns_of_many_values(kind, n_rows):
    X, y = make_table(1, n_rows, [kind, "few categories"], 5, missing_share=0.05)
    assert X["c0"].nunique() > (256 if n_rows > 256 else 64)
    options = {"categorical_split": "binary", "max_depth": 2 if n_rows < 256 else 1, "min_samples_leaf": 4}
    assert_same_tree(full(**options).fit(X, y), X, y, options)


@pytest.mark.parametrize("seed", range(3))
def test_a_forests_tree_is_the_oracles_on_its_sample_and_drawn_columns_with_the_charge(seed):
    X, _ = make_table(seed, 50, ["many categories", "few numbers", "many numbers"], 2, missing_share=0.1)
    y = (X["c1"].fillna(0) + np.random.default_rng(seed).normal(size=len(X))).round(1).to_numpy()
    model = ForestRegressor(1, max_features=2, max_depth=4, random_state=seed).fit(X, y).estimators_[0]
    explainer = Explainer(model.tree_, X, y)
    sample = np.repeat(np.arange(len(X)), explainer.repeats)

    def columns_at(path):
        return [int(name[1:]) for name in explainer.explain(model.tree_.follow(path)).drawn]

    naive = oracle_for(
        X, {"criterion": "variance", "categorical_split": "binary", "max_depth": 4, "category_penalty": 1}
    )
    expected = oracle.breadth_first(naive.grow(as_rows(X.iloc[sample], y[sample]), columns_at))
    assert naive.charged == (0,)
    assert model.tree_.features.tolist() == [node.split.column if node.split else -1 for node in expected]
    np.testing.assert_allclose(model.tree_.means, [float(oracle.mean(node.rows)) for node in expected])


@pytest.mark.parametrize("options", [{"min_samples_leaf": 8}, {"max_depth": 4}, {"max_leaf_nodes": 17}])
@pytest.mark.parametrize("is_weighted", [False, True])
def test_it_is_scikit_learns_tree_where_there_are_no_ties(options, is_weighted):
    random = np.random.default_rng(0)
    X, new = random.integers(0, 10_000, size=(2, 1_000, 5)).astype(float)
    y = np.sin(X[:, 0] / 2_000) + X[:, 1] / 9_000 + random.normal(size=len(X)) / 3
    weights = random.uniform(0.5, 2, len(X)) if is_weighted else None
    options = {"min_samples_leaf": 8, "max_leaf_nodes": None} | options
    ours, theirs = (make(**options).fit(X, y, weights) for make in (TreeRegressor, DecisionTreeRegressor))
    np.testing.assert_allclose(ours.predict(new), theirs.predict(new), atol=1e-10)
    np.testing.assert_allclose(ours.feature_importances_, theirs.feature_importances_, atol=1e-10)


@pytest.mark.parametrize("limit", [None, "auto", 40])
@pytest.mark.parametrize("decimals", [0, 1, 12])
def test_an_offset_a_unit_and_the_rows_order_change_no_tree(limit, decimals):
    X, y = measurable(n_rows=400)
    y = (y + np.random.default_rng(0).random(len(y)) / 100).round(decimals)
    order = np.random.default_rng(0).permutation(len(y))
    tree = TreeRegressor(max_leaf_nodes=limit).fit(X, y).tree_
    assert tree.n_leaves > 5
    for rows, values, back in [
        (X, y + 1e9, lambda means: means - 1e9),
        (X, y * 1e-9, lambda means: means * 1e9),
        (X, y * np.pi, lambda means: means / np.pi),
        (X.iloc[order], y[order], lambda means: means),
    ]:
        other = TreeRegressor(max_leaf_nodes=limit).fit(rows, values).tree_
        assert np.array_equal(other.flat.nodes, tree.flat.nodes)
        np.testing.assert_allclose(back(other.means), tree.means, atol=1e-6)


@pytest.mark.parametrize("wild", [2e7, 2e15])
def test_one_huge_value_does_not_blur_the_other_splits(wild):
    X, y = measurable(n_rows=400)
    with_it = pd.concat([X, X[:1]]).assign(odd=np.r_[np.zeros(len(X)), 1]), np.r_[y, wild]
    for limit, one_more in [(None, None), (12, 13)]:
        alone = TreeRegressor(max_leaf_nodes=limit, categorical_split="binary").fit(X, y)
        beside = TreeRegressor(max_leaf_nodes=one_more, categorical_split="binary").fit(*with_it)
        assert beside.n_leaves_ == alone.n_leaves_ + 1
        np.testing.assert_allclose(beside.predict(X.assign(odd=0.0)), alone.predict(X), atol=1e-9)
    assert TreeRegressor().fit(*with_it).score(X.assign(odd=0.0), y) > 0.7


def test_auto_finds_the_size_that_made_the_table():
    random = np.random.default_rng(0)
    X = random.random((600, 4))
    y = 5 * (X[:, 0] > 0.5) + 3 * (X[:, 1] > 0.5) + random.normal(size=600)
    assert TreeRegressor().fit(X, y).n_leaves_ == 4
    assert TreeRegressor().fit(X, random.normal(size=600)).n_leaves_ == 1


def test_a_split_by_hand_at_any_threshold():
    X, y = measurable()
    tree = hand_edited(full(max_depth=1).fit(X, y), X, y, [Edit(0, "c1", 0.75)]).tree_
    goes_left = (X["c1"] <= 0.75) | (X["c1"].isna() & tree.branches(0)[0].takes_missing)
    assert tree.means[1:].tolist() == pytest.approx([y[goes_left].mean(), y[~goes_left].mean()])


def test_the_kernels_source_grows_the_same_tree_in_python(monkeypatch):
    X, y = measurable(n_rows=25)
    compiled = full(categorical_split="binary").fit(X, y).tree_.flat.arrays
    monkeypatch.setattr(jit, "_should_interpret", lambda *_: True)
    for name, array in full(categorical_split="binary").fit(X, y).tree_.flat.arrays.items():
        assert np.array_equal(array, compiled[name]), name


@pytest.mark.parametrize("model", [TreeRegressor(), ForestRegressor(10, random_state=0)])
class TestAwkwardTargets:
    X = pd.DataFrame({"size": [1.0, 2.0, 3.0]})

    def test_a_constant_and_three_rows_give_a_model(self, model):
        assert model.fit(self.X, [7.5] * 3).predict(self.X).tolist() == [7.5] * 3
        estimates = model.fit(self.X, [1, 2, 4]).predict(self.X)
        assert estimates.dtype == float and ((estimates >= 1) & (estimates <= 4)).all()
        assert model.fit(self.X[:1], [3]).predict(self.X).tolist() == [3] * 3

    @pytest.mark.parametrize(
        ("y", "message"),
        [
            ([1, np.nan, 2], "missing .* in 1 of 3 rows"),
            (pd.array([1, None, 2], dtype="Int64"), "missing .* in 1 of 3 rows"),
            ([1, np.inf, -np.inf], "infinite.* in 2 of 3 rows"),
            (["$1,200", "900", "800"], r"1 of 3 rows have text such as “\$1,200”"),
            (["low", "high", "low"], "classes need a classifier"),
            (pd.to_datetime(["2020-01-01"] * 3).to_series(), "dates"),
        ],
    )
    def test_what_is_no_number_is_named(self, model, y, message):
        with pytest.raises(InputError, match=message):
            model.fit(self.X, y)
