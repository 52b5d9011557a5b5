import numpy as np
import pandas as pd
import pytest
from sklearn import inspection

from engine import ForestClassifier
from engine.explaining.importance import MOST_ROWS, N_SHUFFLES, gain_importance, permutation_importance
from engine.trees import Ensemble
from engine.voting import VOTING_RULES
from tests.engine.generated import predictor_of


def generated(n_rows, seed):
    random = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "noise": random.normal(size=n_rows),
            "strong": random.normal(size=n_rows),
            "weak": pd.Categorical(random.choice(["up", "down"], n_rows)),
            "constant": 1.0,
        }
    )
    return X, np.where(X["strong"] + (X["weak"] == "up") > 0.5, "yes", "no")


@pytest.fixture(scope="module")
def forest():
    return ForestClassifier(10, random_state=0).fit(*generated(500, 0))


@pytest.mark.parametrize("rule", ["majority", "soft"])
def test_losses_match_scikit_learns_within_the_noise_of_shuffling(forest, rule):
    X, y = generated(MOST_ROWS, 1)
    expected = inspection.permutation_importance(forest.set_params(voting=rule), X, y, random_state=0)
    importance = permutation_importance(predictor_of(forest), X, y)
    assert importance.loss[rule].tolist() == pytest.approx(expected.importances_mean, abs=0.015)
    assert importance.loss[rule]["strong"] > importance.loss[rule]["weak"] > 0.1
    assert importance.loss[rule]["constant"] == importance.sd[rule]["constant"] == 0
    assert 0 < importance.sd[rule]["strong"] < 0.03


def test_a_large_table_is_sampled_and_its_column_order_does_not_matter(forest):
    X, y = generated(2 * MOST_ROWS, 2)
    importance = permutation_importance(predictor_of(forest), X[X.columns[::-1]], y)
    assert importance.n_rows == MOST_ROWS
    assert importance.loss.equals(permutation_importance(predictor_of(forest), X, y).loss)
    assert importance.loss["majority"].idxmax() == gain_importance(forest.model_).idxmax() == "strong"


def test_only_the_trees_that_test_a_column_are_walked_and_the_losses_are_exact(monkeypatch):
    X, y = generated(200, 3)
    stumps = ForestClassifier(9, max_depth=1, max_features=1, random_state=0).fit(X, y)
    random = np.random.default_rng(0)
    _, *orders = (random.permutation(len(X)) for _ in range(1 + N_SHUFFLES))
    shuffled = [X.assign(weak=X["weak"].to_numpy()[order]) for order in orders]
    right = {rule: [np.mean(stumps.predict(each, rule) == y) for each in (X, *shuffled)] for rule in VOTING_RULES}

    walked, totals = [], Ensemble.totals

    def counting(self, block, kinds, weights, **options):
        walked.append(np.count_nonzero(weights.any(axis=0)))
        return totals(self, block, kinds, weights, **options)

    monkeypatch.setattr(Ensemble, "totals", counting)
    losses = permutation_importance(predictor_of(stumps), X, y).loss.loc["weak"]
    assert losses.any() and losses.tolist() == pytest.approx([each[0] - np.mean(each[1:]) for each in right.values()])
    assert sum(walked) == 9 * (2 + N_SHUFFLES)  # each stump tests one column
