import numpy as np
import pandas as pd
import pytest
from sklearn import inspection
from sklearn.metrics import brier_score_loss, make_scorer

from engine import ForestClassifier
from engine.explaining.importance import MOST_SAMPLED, N_SHUFFLES, gain_importance, importance
from engine.trees import Ensemble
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
    X, y = generated(2000, 1)
    scoring = make_scorer(brier_score_loss, response_method="predict_proba", greater_is_better=False, pos_label="yes")
    expected = inspection.permutation_importance(forest.set_params(voting=rule), X, y, scoring=scoring, random_state=0)
    ranked = importance(predictor_of(forest), X, y)
    # scikit-learn halves the Brier score of two classes.
    assert ranked.table["loss"][X.columns].tolist() == pytest.approx(2 * expected.importances_mean, abs=0.03)
    assert ranked.tiers[:2] == [["strong"], ["weak"]] and not ranked.table.loc["constant"].any()


def test_a_large_table_is_sampled_and_its_column_order_does_not_matter(forest):
    X, y = generated(MOST_SAMPLED + 1, 2)
    ranked = importance(predictor_of(forest), X[X.columns[::-1]], y)
    assert ranked.n_rows == MOST_SAMPLED and ranked.table.equals(importance(predictor_of(forest), X, y).table)
    assert ranked.table.index[0] == gain_importance(forest.model_).idxmax() == "strong"


def test_only_the_trees_that_test_a_column_are_walked(monkeypatch):
    X, y = generated(200, 3)
    stumps = ForestClassifier(9, max_depth=1, max_features=1, random_state=0).fit(X, y)
    walked, totals = [], Ensemble.totals

    def counting(self, block, kinds, weights, **options):
        walked.append(np.count_nonzero(weights.any(axis=0)))
        return totals(self, block, kinds, weights, **options)

    monkeypatch.setattr(Ensemble, "totals", counting)
    importance(predictor_of(stumps), X, y)
    assert sum(walked) == 9 * (2 + N_SHUFFLES)  # each stump tests one column
