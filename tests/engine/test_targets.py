from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import brier_score_loss

from engine import InputError
from engine.targets import Classes

CLASSES = Classes(np.array(["No", "Yes"], dtype=object))


@given(st.lists(st.integers(0, 5), min_size=2, max_size=4).filter(any), st.integers(0, 3), st.integers(0, 10))
def test_the_rule_agrees_with_exact_fractions(votes, index, tenths):
    index %= len(votes)
    best_other = max((other for other in range(len(votes)) if other != index), key=votes.__getitem__)
    expected = index if Fraction(votes[index], sum(votes)) >= Fraction(tenths, 10) else best_other
    totals, target = np.array([votes]), Classes(np.arange(len(votes)))
    for given_as in (totals, totals * 0.1, totals / sum(votes)):
        assert target.with_interest(index, tenths / 10).answer(given_as).tolist() == [expected]
        assert target.answer(given_as).tolist() == [votes.index(max(votes))]
        assert target.is_tied(given_as).tolist() == [votes.count(max(votes)) > 1]


@pytest.mark.parametrize("option", [0.25, {}, {"No": 0.5, "Yes": 0.5}, {"yes": 0.5}, {"Yes": 25}, {"Yes": np.nan}])
def test_a_bad_cutoff_is_refused(option):
    with pytest.raises(InputError, match=r"cut-?off"):
        CLASSES.with_cutoff_option(option)


def test_a_rows_loss_is_scikit_learns_brier_score():
    shares, actual = np.random.default_rng(0).dirichlet(np.ones(3), 20), np.arange(20) % 3
    assert Classes(np.arange(3)).losses(shares, actual).mean() == pytest.approx(brier_score_loss(actual, shares))
