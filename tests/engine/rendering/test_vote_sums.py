from dataclasses import replace
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.evaluation import WeightSpread
from engine.models import typed_ballots
from engine.rendering import agreement_reason, vote_sum, weight_origins, weight_texts


def ballots_of(votes, accuracies):
    return typed_ballots(pd.Series(list(votes)), pd.Series(accuracies), ["A", "B", "C"])


# From Baines, Chung and Raval, "Random Forest Classification Algorithm", 2020.
PAPER = ballots_of("ABABABBBBA", [0.75, 0.85, 0.46, 0.39, 0.90, 0.28, 0.65, 0.60, 0.18, 0.87])


def test_the_papers_ten_trees():
    majority, performance = vote_sum(PAPER, "majority"), vote_sum(PAPER, "performance")
    assert (majority.outcome, majority.lines[0]) == ("B wins 6 to 4", "1 + 1 + 1 + 1 = 4")
    assert performance.outcome == "A wins 2.98 to 2.95"
    assert performance.lines == {
        0: "0.75 + 0.46 + 0.90 + 0.87 = 2.98",
        1: "0.85 + 0.39 + 0.28 + 0.65 + 0.60 + 0.18 = 2.95",
    }


def test_a_class_that_is_a_number_is_quoted():
    ballots = typed_ballots(pd.Series(["4", "4", "7"]), pd.Series([1, 1, 1]), ["4", "7"])
    assert vote_sum(ballots, "majority").outcome == "“4” wins 2 to 1"


def test_many_trees_are_summed_by_class():
    ballots = ballots_of("A" * 10 + "B" * 8, [0.5] * 10 + [0.7, 0.8] * 4)
    assert vote_sum(ballots, "majority").lines[0] == "10 trees × 1 = 10"
    assert vote_sum(ballots, "performance").lines[1] == "8 trees × 0.75 on average = 6.00"


@pytest.mark.parametrize(
    ("votes", "accuracies", "outcome", "first_line"),
    [
        ("AB", [0.7501, 0.7503], "B wins 0.7503 to 0.7501", "0.7501"),
        ("AAB", [0.1, 0.2, 0.3], "A tie, 0.30 to 0.30, goes to the first class: A", "0.10 + 0.20 = 0.30"),
        ("AAB", [1 / 3, 1 / 3, 0.9], "B wins 0.90 to 0.67", "0.33 + 0.33 ≈ 0.67"),
        ("AB", [2e-9, 3e-9], "B wins 3.00e-09 to 2.00e-09", "2.00e-09"),
        ("AA", [0.5, 0.5], "A wins 1.00 to 0.00", "0.50 + 0.50 = 1.00"),
    ],
)
def test_close_tied_rounded_tiny_and_unanimous_votes(votes, accuracies, outcome, first_line):
    written = vote_sum(ballots_of(votes, accuracies), "performance")
    assert (written.outcome, written.lines[0]) == (outcome, first_line)


@given(st.lists(st.tuples(st.sampled_from("AB"), st.integers(30, 52)), min_size=2, max_size=12))
def test_adding_the_weights_as_shown_finds_the_same_winner(trees):
    votes, n_right = zip(*trees, strict=True)
    ballots = ballots_of(votes, np.array(n_right) / 52)
    exact, by_hand = (
        [sum(Decimal(term) for vote, term in zip(votes, terms, strict=True) if vote == name) for name in "AB"]
        for terms in (n_right, weight_texts(ballots))
    )
    assert vote_sum(ballots, "performance").winner == np.argmax(exact)
    assert exact[0] == exact[1] or (by_hand[0] != by_hand[1] and np.argmax(by_hand) == np.argmax(exact))


def test_under_a_cut_off_the_share_decides():
    def outcome(cutoff, rule):
        return vote_sum(replace(PAPER, target=PAPER.target.with_interest(0, cutoff)), rule).outcome

    assert outcome(0.4, "majority") == "A wins: 40.0% of the vote reaches its cut-off of 40%"
    assert outcome(0.503, "performance") == "B wins: A has 50.25% of the vote, below its cut-off of 50.3%"


def test_where_a_weight_comes_from():
    records = pd.DataFrame({"accuracy": [41 / 52, np.nan], "rows": [52, 0], "right": [41, 0]})
    assert weight_origins(records, "validation", 1) == [
        "right on 41 of 52 validation rows",
        "no validation row to test it on, so the average",
    ]
    opened = weight_origins(records[["accuracy"]], "validation", 4)
    assert opened[0] == "right on 78.8% of its validation rows, to the power 4"
    assert "no tree is right on any" in weight_origins(records * 0, "validation", 1)[0]


def test_weights_are_called_nearly_equal_only_if_they_are():
    assert "nearly equal, from 0.79 to 1.00" in agreement_reason(WeightSpread(0.79, 1, 99.7), 100)
    assert "run from 0.00 to 1.00" in agreement_reason(WeightSpread(0, 1, 80), 100)
    assert "the same weight" in agreement_reason(WeightSpread(1, 1, 100), 100)
