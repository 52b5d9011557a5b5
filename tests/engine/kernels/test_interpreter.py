"""A kernel's source, run in Python, gives just what the compiled kernel gives."""

import threading
from contextlib import contextmanager

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings

from engine import ForestClassifier, ID3Classifier
from engine.kernels import interpreter, jit
from tests.engine.generated import make_table, tables, tree_options


@contextmanager
def interpreted():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(jit, "_should_interpret", lambda *_: True)
        yield


def answers(model, X, y, **rule):
    trees = [each.tree_.flat.arrays.values() for each in getattr(model.fit(X, y), "estimators_", [model])]
    return [*(array.tolist() for tree in trees for array in tree), model.predict_proba(X[::-1], **rule).tolist()]


@settings(max_examples=15)
@given(tables(), tree_options)
def test_trees_and_forests(table, options):
    tree, forest = ID3Classifier(**options), ForestClassifier(2, random_state=0, n_jobs=1, max_bins=4, **options)
    expected = answers(tree, *table), answers(forest, *table, voting="smoothed")
    with interpreted():
        assert (answers(tree, *table), answers(forest, *table, voting="smoothed")) == expected


@pytest.mark.parametrize("options", [{"max_leaf_nodes": "auto"}, {"class_weight": "balanced"}])
def test_many_values_sizing_and_contributions(options):
    X, y = make_table(1, 300, ["many numbers", "many categories"], 2, missing_share=0.05)
    model = ID3Classifier(categorical_split="binary", max_depth=2, **options)
    expected, contributions = answers(model, X, y), model.explain(X[:2]).values
    with interpreted():
        assert answers(model, X, y) == expected
        np.testing.assert_allclose(model.explain(X[:2]).values, contributions, atol=1e-12)


@pytest.mark.parametrize("split", ["multiway", "binary"])
@pytest.mark.parametrize("n_categories", [31, 33, 70, 300])
def test_categories_that_reach_a_masks_top_bit(split, n_categories):
    random = np.random.default_rng(0)
    X = pd.DataFrame({"c": pd.Categorical(np.arange(600) % n_categories), "x": random.normal(size=600)})
    model, y = ID3Classifier(categorical_split=split, max_depth=2), random.integers(5, size=600)
    expected = answers(model, X, y)
    with interpreted():
        assert answers(model, X, y) == expected


def test_a_small_table_with_more_values_than_a_byte_holds():
    X, y = np.random.default_rng(0).normal(size=(320, 1)), np.arange(320) % 2
    X[0] = np.nan
    for model in (ID3Classifier(max_depth=2), ForestClassifier(1, random_state=0, max_depth=2)):
        expected = answers(model, X, y)
        with interpreted():
            assert answers(model, X, y) == expected


def test_only_small_calls_are_interpreted_and_only_while_another_thread_compiles(monkeypatch):
    monkeypatch.setattr(jit, "keep_on_disk", lambda _: None)
    monkeypatch.setattr(interpreter, "interpret", lambda *_: "interpreted")
    monkeypatch.setattr(jit, "compiling_thread", threading.Thread())
    length = jit.kernel(lambda array: len(array))
    assert [length(np.zeros(size)) for size in (3, 10_000, 3)] == ["interpreted", 10_000, 3]
