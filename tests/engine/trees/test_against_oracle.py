"""The kernels, and every gain table, against the naive oracle."""

import numba
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import ForestClassifier, ID3Classifier
from engine.encoding import codes
from engine.explaining import Explainer
from tests.engine import oracle
from tests.engine.generated import learnable, make_table, tables, tree_options


def as_rows(X, y, weights=None):
    cells = X.astype(object).where(X.notna(), None).to_numpy().tolist()
    return list(zip(cells, y.tolist(), [1] * len(y) if weights is None else weights.tolist(), strict=True))


def oracle_for(X, options):
    numeric = [pd.api.types.is_numeric_dtype(values) for _, values in X.items()]
    charged = tuple(index for index, count in enumerate(X.nunique()) if count > 20 and not numeric[index])
    return oracle.Oracle(numeric, charged=charged, **options)


def assert_same_tree(model, explainer, root, most_explained=12):
    expected, nodes = oracle.breadth_first(root), model.nodes()
    assert nodes["n_rows"].tolist() == [len(node.rows) for node in expected]
    assert nodes["feature"].fillna("").tolist() == [f"c{node.split.column}" if node.split else "" for node in expected]
    assert nodes["prediction"].tolist() == [oracle.commonest(node.rows) for node in expected]
    entropies = [oracle.entropy(oracle.shares(node.rows)) for node in expected]
    np.testing.assert_allclose(nodes["entropy"], entropies, atol=1e-10)
    for number, node in enumerate(expected[:most_explained]):
        table = explainer.explain(number).gain_table()
        assert table["feature"].tolist() == [f"c{split.column}" for split in node.candidates]
        assert table["chosen"].tolist() == [split is node.split for split in node.candidates]
        figures = [[s.threshold, s.left_over(), s.gain(), oracle.entropy(s.sizes), s.ratio] for s in node.candidates]
        np.testing.assert_allclose(table.iloc[:, 1:6], np.reshape(figures, (-1, 5)), atol=1e-10)
        np.testing.assert_allclose(table.get("charge", 0), [s.charge for s in node.candidates], atol=1e-10)
        if model.criterion == "gini":
            np.testing.assert_allclose(table["gini_gain"], [s.gain(oracle.gini) for s in node.candidates], atol=1e-10)
        if node.split and not np.isnan(node.split.threshold):
            assert model.tree_.branches(number)[0].threshold == pytest.approx(node.split.threshold, abs=1e-12)


def test_the_suite_runs_kernels_with_bounds_checking():
    assert numba.config.BOUNDSCHECK


@settings(max_examples=120)
@given(tables(), tree_options)
def test_a_tree_and_all_its_gain_tables(table, options):
    X, y = table
    model = ID3Classifier(**options).fit(X, y)
    root = oracle_for(X, options).grow(as_rows(X, y))
    assert_same_tree(model, Explainer(model.tree_, X, y), root, most_explained=None)


@settings(max_examples=40)
@given(tables(), tree_options, st.sampled_from([1, 0.25]))
def test_a_tree_with_weighted_rows(table, options, unit):
    X, y = table
    weights = np.random.default_rng(len(y)).integers(1, 9, len(y)) * unit
    model = ID3Classifier(**options).fit(X, y, weights)
    root = oracle_for(X, options).grow(as_rows(X, y, weights))
    assert_same_tree(model, Explainer(model.tree_, X, y, weights), root)


@settings(max_examples=60)
@given(tables(), tree_options, st.integers(0, 99), st.sampled_from([1, 2, None]))
def test_a_forest_tree_is_id3_on_its_bootstrap_sample_and_drawn_columns(table, options, seed, max_features):
    X, y = table
    forest = ForestClassifier(1, max_features=max_features, n_jobs=1, random_state=seed, **options).fit(X, y)
    model = forest.estimators_[0]
    explainer = Explainer(model.tree_, X, y)
    assert explainer.repeats.sum() == len(X)

    def columns_at(turns):
        return [int(name[1:]) for name in explainer.explain(model.tree_.follow(turns)).drawn]

    sample = np.repeat(np.arange(len(X)), explainer.repeats)
    naive = oracle_for(X, options | {"category_penalty": 1})
    root = naive.grow(as_rows(X.iloc[sample], y[sample]), columns_at)
    assert_same_tree(model, explainer, root)
    for node in oracle.breadth_first(root):  # the draw goes on until some column can split
        if not node.candidates and len(oracle.shares(node.rows)) > 1 and options["max_depth"] is None:
            assert not naive.candidates(node.rows, range(X.shape[1]))


@pytest.mark.parametrize("criterion", ["information_gain", "gain_ratio", "gini"])
@pytest.mark.parametrize(("categorical_split", "penalty"), [("binary", 1), ("binary", 0.4), ("multiway", 1.5)])
def test_a_column_of_over_20_categories_is_charged(criterion, categorical_split, penalty):
    random = np.random.default_rng(0)
    X = pd.DataFrame({f"c{i}": random.permutation(120) % n for i, n in enumerate([21, 20, 60])}).astype(str)
    X = X.astype("category").assign(c3=random.integers(0, 25, 120).astype(float))
    X.loc[:5, "c2"] = None
    y = np.where((X["c3"] > 12) ^ (random.random(120) < 0.25), "a", "b")
    options = {"criterion": criterion, "categorical_split": categorical_split, "category_penalty": penalty}
    forest = ForestClassifier(1, max_features=None, random_state=0, **options)
    model = forest.fit(X, y).estimators_[0]
    explainer = Explainer(model.tree_, X, y)

    def columns_at(path):
        return [int(name[1:]) for name in explainer.explain(model.tree_.follow(path)).drawn]

    sample = np.repeat(np.arange(len(X)), explainer.repeats)
    assert_same_tree(model, explainer, oracle_for(X, options).grow(as_rows(X.iloc[sample], y[sample]), columns_at))
    assert {each.feature for each in explainer.explain(0).charged} == {"c0", "c2"}
    assert not forest.set_params(category_penalty=0).fit(X, y).estimators_[0].nodes().equals(model.nodes())


@pytest.mark.parametrize("kind", ["many numbers", "many categories"])
@pytest.mark.parametrize(
    "options",
    [{"max_depth": 2}, {"categorical_split": "binary", "criterion": "gini", "max_depth": 2, "min_samples_leaf": 9}],
)
def test_columns_with_more_values_than_fit_in_a_byte(kind, options):
    X, y = make_table(1, 520, [kind, "few categories"], 3, missing_share=0.05)
    assert X["c0"].nunique() > 256
    model = ID3Classifier(**options).fit(X, y)
    assert_same_tree(model, Explainer(model.tree_, X, y), oracle_for(X, options).grow(as_rows(X, y)))


@pytest.mark.parametrize("n_classes", [2, 3, 5])
@pytest.mark.parametrize("kind", ["many numbers", "many categories"])
def test_packed_counts_in_columns_with_more_values_than_a_word_has_bits(kind, n_classes):
    X, y = make_table(n_classes, 130, [kind, "few numbers"], n_classes, missing_share=0.1)
    assert 64 < X["c0"].nunique() < 256
    options = {"categorical_split": "binary"}
    model = ID3Classifier(**options).fit(X, y)
    assert_same_tree(model, Explainer(model.tree_, X, y), oracle_for(X, options).grow(as_rows(X, y)), 3)


@pytest.mark.parametrize("model", [ID3Classifier(class_weight="balanced"), ForestClassifier(2, random_state=0)])
def test_reading_small_nodes_by_row_changes_no_tree(model, monkeypatch):
    def trees():
        return [each.tree_.flat.arrays.values() for each in getattr(model.fit(X, y), "estimators_", [model])]

    X, y = learnable(0, 2_000)
    X["wide"] = np.random.default_rng(0).normal(size=len(X))
    expected = trees()
    monkeypatch.setattr(codes, "CACHED_ROWS", 0)
    for ours, theirs in zip(trees(), expected, strict=True):
        assert all(np.array_equal(a, b) for a, b in zip(ours, theirs, strict=True))


@given(tables(), tree_options)
def test_training_rows_are_routed_to_the_leaves_that_were_grown_from_them(table, options):
    X, y = table
    model = ID3Classifier(**options).fit(X, y)
    rows = as_rows(X, y)
    expected = oracle.breadth_first(oracle_for(X, options).grow(rows))
    leaf_of = {id(row): number for number, node in enumerate(expected) if not node.split for row in node.rows}
    assert model.apply(X).tolist() == [leaf_of[id(row)] for row in rows]
