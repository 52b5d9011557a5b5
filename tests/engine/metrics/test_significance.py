import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from engine.metrics import holm, mcnemar_p, wilson_interval

counts = st.integers(0, 300)


@given(counts, counts)
def test_p_values_agree_with_scipy(some, others):
    if some + others == 0:
        assert (wilson_interval(0, 0), mcnemar_p(0, 0)) == ((0, 1), 1)
        return
    assert mcnemar_p(some, others) == pytest.approx(binomtest(some, some + others).pvalue)


def test_the_wilson_interval_follows_its_formula_and_reaches_the_ends():
    z = 1.959964
    margin = z * (81 * 182 / 263 + z**2 / 4) ** 0.5
    assert wilson_interval(81, 263) == pytest.approx([(81 + z**2 / 2 + m) / (263 + z**2) for m in (-margin, margin)])
    assert (wilson_interval(0, 7)[0], wilson_interval(7, 7)[1]) == (0, 1)


def test_holm_steps_down_and_keeps_the_order_given():
    # Sorted, these are multiplied by 4, 3, 2 and 1, and none may fall below the one before.
    assert holm([0.01, 0.04, 0.03, 0.005]).tolist() == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert holm([0.9, 0.8]).tolist() == [1, 1]
