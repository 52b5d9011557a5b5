import numpy as np
import pytest
from scipy import stats

from engine.evaluation import loss_significance

random = np.random.default_rng(0)
EQUAL = random.exponential(size=200)
LOSSES = {"equal": EQUAL, "same": EQUAL * (1 + 1e-14), "less": EQUAL * random.uniform(0.7, 1.2, 200)}


def test_the_paired_test_is_scipys():
    test = loss_significance(LOSSES, "equal", "less")
    assert test.p_value == pytest.approx(stats.ttest_rel(EQUAL, LOSSES["less"]).pvalue)
    assert test.sentence.startswith("That is better by more than chance")
    assert test.changes.startswith(f"closer on {np.sum(LOSSES['less'] < EQUAL)} rows")
    assert "worse by more than chance" in loss_significance(LOSSES, "less", "equal").sentence


def test_rounding_is_no_difference():
    test = loss_significance(LOSSES, "equal", "same")
    assert (test.p_value, test.changes) == (1, "as close on every row")


def test_rules_allow_for_how_many_are_compared():
    alone, among = (loss_significance(LOSSES, "equal", "less", rules) for rules in ((), LOSSES))
    assert (among.n_tests, among.p_value) == (2, pytest.approx(2 * alone.p_value))


def test_five_rows_that_all_go_one_way_are_not_beyond_chance():
    costs = {"first": np.r_[np.ones(5), np.zeros(795)], "second": np.zeros(800)}
    assert stats.ttest_rel(*costs.values()).pvalue < 0.05
    assert loss_significance(costs, "first", "second").p_value == pytest.approx(2 / 2**5)
