import numpy as np
import pandas as pd
import pytest
from scipy import stats

from engine import ForestClassifier, ID3Classifier
from engine.explaining import Importance, find_drivers, importance
from engine.explaining.importance import N_SHUFFLES
from engine.rendering import importance_sentence
from tests.engine.generated import predictor_of


def rows(seed, n_rows=500):
    random = np.random.default_rng(seed)
    X = pd.DataFrame({"code": pd.Categorical(random.integers(50, size=n_rows).astype(str))})
    X = X.assign(weak=random.random(n_rows) < 0.5, strong=random.random(n_rows) < 0.5)
    return X, random.random(n_rows) < 0.15 + 0.45 * X["strong"] + 0.25 * X["weak"]


@pytest.mark.parametrize("model", [ID3Classifier(max_depth=2), ForestClassifier(9, "performance", random_state=0)])
def test_importance_is_the_rise_in_brier_score_with_a_t_interval_over_rows(model):
    model.fit(*rows(0))
    X, y = rows(1)
    random = np.random.default_rng(0)
    _, *orders = (random.permutation(len(X)) for _ in range(N_SHUFFLES + 1))

    def brier(frame):
        return 2 * (model.predict_proba(frame)[:, 1] - y.to_numpy()) ** 2

    rises = np.mean([brier(X.assign(strong=X["strong"].to_numpy()[order])) - brier(X) for order in orders], axis=0)
    expected = [rises.mean(), *stats.ttest_1samp(rises, 0).confidence_interval()]
    assert model.importance(X, y).loc["strong", ["loss", "low", "high"]].tolist() == pytest.approx(expected)


def test_random_codes_lead_in_gain_and_are_no_driver():
    forest = ForestClassifier(30, random_state=0, category_penalty=0).fit(*rows(0))
    X, y = rows(1, 1500)
    ranked = importance(predictor_of(forest), X, y)
    assert forest.feature_importances_.argmax() == 0 and ranked.table.index[-1] == "code"
    assert [each.name for each in find_drivers(predictor_of(forest), X[:99], 1, ranked, 3)] == ["strong", "weak"]


@pytest.mark.parametrize(
    ("intervals", "sentence"),
    [
        ([(7, 9), (4, 6), (1, 3), (-1, 1)], "a matters most; then b; then c."),
        ([(7, 9), (3, 6), (2, 4)], "a matters most; then b and c, in no firm order."),
        ([(7, 9), (5, 6), (1, 8)], "a, b and c matter most, in no firm order."),
        ([(7, 9), (4, 6), (2, 3), (1, 2.5)], "a matters most; then b; then c, though not clearly more than d."),
        ([(0, 9), (-1, 1)], "No column is shown to help on 80 rows."),
    ],
)
def test_columns_whose_intervals_overlap_get_no_firm_order(intervals, sentence):
    table = pd.DataFrame(intervals, list("abcd")[: len(intervals)], ["low", "high"])
    assert importance_sentence(Importance(table, 80)) == sentence
