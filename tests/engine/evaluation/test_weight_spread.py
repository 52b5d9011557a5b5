from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import ForestClassifier, load_sample
from engine.evaluation import voting_results, weight_spread
from engine.evaluation.voting_results import widest_lead
from tests.engine.generated import predictor_of


@given(st.lists(st.integers(0, 9), min_size=1, max_size=6).filter(any))
def test_the_widest_lead_is_the_widest_that_any_vote_could_lose(tenths):
    widest = 0
    for votes in product("LRO", repeat=len(tenths)):  # for the leader, its rival or some other class
        leader, rival = ([w for w, vote in zip(tenths, votes, strict=True) if vote == side] for side in "LR")
        if rival and sum(rival) >= sum(leader):
            widest = max(widest, len(leader) - len(rival))
    assert widest_lead(np.array(tenths) / 10) == widest


def test_weights_change_only_votes_within_their_reach():
    frame = load_sample("tic_tac_toe").frame
    X, y = frame.iloc[:, :-1], frame.iloc[:, -1]
    forest = ForestClassifier(20, shuffled_share=0.5, random_state=0).fit(X[::2], y[::2])
    results = voting_results(predictor_of(forest), X[1::2], y[1::2])
    for rule in ("performance", "entropy"):
        measured, changed = weight_spread(forest.tree_weights(rule), results), results.changed[rule]
        assert results.leads[changed].max() <= measured.widest_lead
        assert changed.sum() <= measured.n_close < len(changed)
    assert weight_spread(np.array([0.5, 0.5, 0.5, 0.0]), results).effective_trees == pytest.approx(3)
