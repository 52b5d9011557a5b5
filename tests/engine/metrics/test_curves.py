import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn import metrics

from engine.metrics.curves import curves


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 10)), min_size=2, max_size=60))
def test_curves_agree_with_scikit_learn(rows):
    is_member, shares = np.array([row[0] for row in rows]), np.array([row[1] / 10 for row in rows])
    assume(0 < is_member.sum() < len(rows))
    ours = curves(is_member, shares)
    roc = metrics.roc_curve(is_member, shares, drop_intermediate=False)
    assert_allclose(ours.points[["false_positive_rate", "recall", "cutoff"]].T, roc)
    assert_allclose(ours.points["precision"][1:], metrics.precision_recall_curve(is_member, shares)[0][-2::-1])
    assert ours.roc_auc == pytest.approx(metrics.roc_auc_score(is_member, shares))
    assert ours.average_precision == pytest.approx(metrics.average_precision_score(is_member, shares))
    assert ours.prevalence == is_member.mean()


def test_a_class_with_no_rows_has_no_area():
    ours = curves(np.array([False, False]), np.array([0.2, 0.4]))
    assert np.isnan([ours.roc_auc, ours.average_precision]).all()


def test_rounding_does_not_part_equal_shares():
    assert curves(np.array([True, False]), np.array([0.1 + 0.2, 0.3])).roc_auc == 0.5


def test_a_thinned_curve_keeps_its_ends_and_its_area():
    shares = np.random.default_rng(0).random(20_000)
    whole = curves(np.random.default_rng(1).random(20_000) < shares, shares)
    thinned = whole.thinned(300)
    assert len(thinned) <= 300
    assert thinned.index[[0, -1]].tolist() == [0, 20_000]
    assert np.trapezoid(thinned["recall"], thinned["false_positive_rate"]) == pytest.approx(whole.roc_auc, abs=1e-3)
