import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.calibration import calibration_curve
from sklearn.metrics import brier_score_loss

from engine import ConfusionMatrix, InputError
from engine.metrics import Costs, calibration, cheapest_cutoff, curves, cutoff_for_capacity, fill_capacity, saving

scored_rows = st.lists(st.tuples(st.booleans(), st.integers(0, 12)), min_size=1, max_size=30).map(
    lambda rows: (np.array([row[0] for row in rows]), np.array([row[1] / 12 for row in rows]))
)


@given(scored_rows, st.integers(1, 9), st.integers(1, 9))
def test_no_cutoff_is_cheaper_than_the_cheapest(rows, miss, false_alarm):
    is_member, shares = rows

    def cost(cutoff):
        return miss * sum(is_member & (shares < cutoff)) + false_alarm * sum(~is_member & (shares >= cutoff))

    cutoff = cheapest_cutoff(curves(is_member, shares), Costs(miss, false_alarm))
    assert cost(cutoff) == min(cost(step / 24) for step in range(25))
    assert cutoff == round(cutoff, 2)


@given(scored_rows, st.integers(1, 30))
def test_a_capacity_is_filled_as_far_as_ties_allow(rows, n_actions):
    is_member, shares = rows
    possible = sorted({sum(shares >= share) for share in shares})
    cutoff = cutoff_for_capacity(curves(is_member, shares), 10 * n_actions, 10 * len(shares))
    assert sum(shares >= cutoff) == max((count for count in possible if count <= n_actions), default=possible[0])
    filling = fill_capacity(shares, n_actions)
    most = max((count for count in possible if count <= n_actions), default=sum(shares == 1))
    assert filling.n_flagged == sum(shares >= filling.cutoff) == most
    ranked = np.sort(shares)[::-1]
    is_split = n_actions < len(shares) and ranked[n_actions - 1] == ranked[n_actions]
    assert filling.n_tied == (sum(shares == ranked[n_actions]) if is_split else 0)


def test_the_saving_is_against_acting_on_all_and_on_none():
    result = saving(ConfusionMatrix.from_counts([[70, 10], [5, 15]], ["No", "Yes"]), 1, Costs(miss=8, false_alarm=1))
    assert (result.cost, result.against_all, result.against_none) == (50, 30, 110)
    with pytest.raises(InputError, match="must each cost from"):
        Costs(0, 1)


def test_calibration_agrees_with_scikit_learn():
    random = np.random.default_rng(0)
    shares = random.random(300) ** 4
    is_member = random.random(300) < shares
    ours = calibration(is_member, shares)
    assert_allclose(ours.bins[["rate", "share"]].T, calibration_curve(is_member, shares, n_bins=10))
    assert ours.brier == pytest.approx(brier_score_loss(is_member, shares))
    assert ours.bins["rate"].between(ours.bins["low"], ours.bins["high"]).all()
