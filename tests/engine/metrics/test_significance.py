import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from engine.metrics import holm, mcnemar_p, wilson_interval

counts = st.integers(0, 300)


@given(counts, counts)
def test_intervals_and_p_values_agree_with_scipy(some, others):
    if some + others == 0:
        assert (wilson_interval(0, 0), mcnemar_p(0, 0)) == ((0, 1), 1)
        return
    expected = binomtest(some, some + others)
    assert wilson_interval(some, some + others) == pytest.approx(tuple(expected.proportion_ci(method="wilson")))
    assert mcnemar_p(some, others) == pytest.approx(expected.pvalue)


def test_holm_steps_down_and_keeps_the_order_given():
    # Sorted, these are multiplied by 4, 3, 2 and 1, and none may fall below the one before.
    assert holm([0.01, 0.04, 0.03, 0.005]).tolist() == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert holm([0.9, 0.8]).tolist() == [1, 1]
