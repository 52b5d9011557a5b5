import numpy as np
import pandas as pd
import pytest

from engine import ForestClassifier, InputError, load_sample
from engine.models import row_ballots, typed_ballots
from engine.voting import VOTING_RULES
from tests.engine.generated import predictor_of


def test_ten_trees_of_baines_chung_and_raval():
    accuracies = pd.Series([75, 85, 46, 39, 90, 28, 65, 60, 18, 87]) / 100
    ballots = typed_ballots(pd.Series(list("ABABABBBBA")), accuracies, ["A", "B"])
    assert list(ballots.totals) == ["A", "B"]
    assert ballots.totals.loc["majority"].tolist() == [4, 6]
    assert ballots.totals.loc["performance"].tolist() == pytest.approx([2.98, 2.95])
    assert [ballots.winner("majority"), ballots.winner("performance")] == [1, 0]
    assert not ballots.is_tied("performance")


def test_a_tie_goes_to_the_first_class_despite_rounding():
    ballots = typed_ballots(pd.Series(list("BBA")), pd.Series([0.1, 0.2, 0.3]), ["A", "B"])
    assert ballots.is_tied("performance")
    assert ballots.winner("performance") == 0


def test_trees_that_are_all_useless_have_equal_say():
    ballots = typed_ballots(pd.Series(list("ABB")), pd.Series([0.0, 0.0, 0.0]), ["A", "B"])
    assert ballots.weights["performance"].tolist() == [1, 1, 1]
    assert ballots.winner("performance") == 1


def test_a_vote_needs_a_tree():
    with pytest.raises(InputError, match="from 1 to 5,000 trees"):
        typed_ballots(pd.Series([]), pd.Series([]), ["A", "B"])


def test_a_rows_ballots_are_the_forests_own():
    X = load_sample("digits").frame.head(400)
    X, y = X.drop(columns="digit"), X["digit"]
    forest = ForestClassifier(10, max_depth=3, shuffled_share=0.3, random_state=1).fit(X, y)
    for position in range(5):
        row = X.iloc[[position]]
        ballots = row_ballots(predictor_of(forest), row)
        assert (forest.classes_[ballots.votes] == forest.ballots(row)[0]).all()
        assert ballots.weights["soft"].tolist() == pytest.approx(
            [t.predict_proba(row).max() for t in forest.estimators_]
        )
        assert ballots.shuffled.sum() == 3
        for rule in VOTING_RULES:
            totals = ballots.totals.loc[rule].to_numpy()
            assert totals / totals.sum() == pytest.approx(forest.predict_proba(row, rule)[0])
            assert ballots.winner(rule) in ballots.contenders(1)
            if VOTING_RULES[rule].values == "votes":
                assert np.bincount(ballots.votes, ballots.weights[rule], minlength=10) == pytest.approx(totals)
