"""Gain against threshold."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings

from engine import ForestClassifier
from engine.explaining import Explainer
from engine.explaining.candidates import try_column
from engine.explaining.thresholds import MOST_BARS, MOST_POINTS
from tests.engine import oracle
from tests.engine.generated import learnable, tables, tree_options
from tests.engine.trees.grown import explained
from tests.engine.trees.test_against_oracle import as_rows, oracle_for


@settings(max_examples=30)
@given(tables(), tree_options)
def test_each_point_is_the_oracles_gain(table, options):
    X, y = table
    explainer, naive = explained(X, y, **options), oracle_for(X, options)
    for candidate in explainer.explain(0).candidates:
        if not candidate.column.numeric:
            continue
        gains = {}
        for split in oracle.splits_of_numbers(as_rows(X, y), X.columns.get_loc(candidate.feature)):
            gain = naive.gain(split) if min(map(len, split.parts)) >= naive.min_samples_leaf else np.nan
            gains[split.threshold] = np.fmax(gains.get(split.threshold, np.nan), gain)
        gains.pop(np.inf, None)
        curve = explainer.threshold_curve(0, candidate)
        assert curve.thresholds == pytest.approx(list(gains))
        assert curve.gains == pytest.approx(list(gains.values()), nan_ok=True, abs=1e-9)
        assert curve.bars.sum() + curve.n_missing == len(X)


@pytest.mark.parametrize("in_forest", [False, True])
def test_a_long_curve_is_thinned_and_still_peaks_at_the_split(in_forest):
    X, y = learnable(n_rows=3000)
    if in_forest:
        explainer = Explainer(
            ForestClassifier(1, max_features=None, random_state=0).fit(X, y).estimators_[0].tree_, X, y
        )
    else:
        explainer = explained(X, y, class_weight="balanced")
    candidate = explainer.explain(0).candidate("c1")
    curve = explainer.threshold_curve(0, candidate)
    assert len(curve.thresholds) <= MOST_POINTS + 1 < curve.n_thresholds
    assert len(curve.bars) <= MOST_BARS + 1
    assert curve.thresholds[curve.marked] == candidate.threshold
    assert curve.gains[curve.marked] == curve.gains.max() == pytest.approx(candidate.gain)


def test_tied_thresholds_are_named_and_whole_numbers_get_a_bar_each():
    explainer = explained(pd.DataFrame({"x": [1, 2, 3, 4]}), list("abba"))
    curve = explainer.threshold_curve(0, explainer.explain(0).chosen)
    assert (curve.thresholds[curve.marked], curve.ties.tolist()) == (1.5, [3.5])
    assert curve.bars.tolist() == [[1, 0], [0, 1], [0, 1], [1, 0]]


@pytest.mark.parametrize("criterion", ["information_gain", "gini"])
def test_each_point_is_what_the_kernel_scores_at_that_threshold(criterion):
    X, y = learnable()
    X = X[["c1"]].mask(np.arange(len(X))[:, None] % 9 == 0)
    explainer = explained(X, y, criterion=criterion, class_weight="balanced", min_samples_leaf=4)
    training, growth, root = explainer.training, explainer.tree.growth, explainer.explain(0)
    curve, entries = explainer.threshold_curve(0, root.chosen), training.entries(growth, explainer.repeats)
    stumps = [try_column(training, growth, entries, 0, threshold) for threshold in curve.thresholds]
    scores = [stump.score(root.criterion) if stump else np.nan for stump in stumps]
    assert curve.gains == pytest.approx(scores, nan_ok=True, abs=1e-9)
