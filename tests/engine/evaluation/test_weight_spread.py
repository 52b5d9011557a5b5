from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import ForestClassifier, load_sample
from engine.evaluation import WeightSpread, overturnable_lead, voting_results
from engine.evaluation.tree_weights import widest_from_cutoff, widest_lead
from tests.engine.generated import predictor_of


@given(st.lists(st.integers(0, 9), min_size=1, max_size=6).filter(any))
def test_the_widest_lead_is_the_widest_that_any_vote_could_lose(tenths):
    widest = 0
    for votes in product("LRO", repeat=len(tenths)):  # for the leader, its rival or some other class
        leader, rival = ([w for w, vote in zip(tenths, votes, strict=True) if vote == side] for side in "LR")
        if rival and sum(rival) >= sum(leader):
            widest = max(widest, len(leader) - len(rival))
    assert widest_lead(np.array(tenths) / 10) == widest


@given(st.lists(st.integers(0, 9), min_size=1, max_size=7).filter(any), st.integers(0, 10), st.integers(0, 10))
def test_the_widest_from_a_cut_off_is_that_of_any_vote_that_the_weights_turn(weights, plain, own):
    needed, widest = -(-plain * len(weights) // 10), 0
    for votes in product((0, 1), repeat=len(weights)):
        if (sum(votes) >= needed) != (10 * np.dot(votes, weights) >= own * sum(weights)):
            widest = max(widest, abs(sum(votes) - needed))
    assert widest_from_cutoff(np.array(weights) / 10, plain / 10, own / 10) == widest


@pytest.mark.parametrize("has_cutoff", [False, True])
def test_weights_change_only_votes_within_their_reach(has_cutoff):
    frame = load_sample("tic_tac_toe").frame
    X, y = frame.iloc[:, :-1], frame.iloc[:, -1]
    cutoff = {y.iloc[0]: 0.3} if has_cutoff else None
    forest = ForestClassifier(20, shuffled_share=0.5, random_state=0, cutoff=cutoff).fit(X[::2], y[::2])
    results = voting_results(predictor_of(forest), X[1::2], y[1::2])
    votes = (forest.ballots(X[1::2]) == y.iloc[0]).sum(axis=1)
    assert results.leads.tolist() == np.abs(votes - 6 if has_cutoff else 2 * votes - 20).tolist()
    for rule in ("performance", "entropy"):
        weights, changed = forest.tree_weights(rule), results.changed[rule]
        widest, n_close = overturnable_lead(weights, results, rule)
        assert widest == (widest_from_cutoff(weights, 0.3, 0.3) if has_cutoff else widest_lead(weights))
        assert 0 < changed.sum() <= n_close < len(changed)
    assert WeightSpread.of(np.array([0.5, 0.5, 0.5, 0.0])).effective_trees == pytest.approx(3)
