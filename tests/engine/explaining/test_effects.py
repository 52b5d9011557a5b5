"""Effects against `predict_proba` on copies of the table, and against scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from sklearn.inspection import partial_dependence

from engine import ForestClassifier, ID3Classifier, InputError
from tests.engine.generated import learnable


@pytest.mark.parametrize(("column", "n_values"), [("c0", 4), ("c1", 50), ("c2", 4)])
def test_an_effect_is_the_mean_share_with_the_column_set(column, n_values):
    X, y = learnable()
    forest = ForestClassifier(6, max_depth=2, random_state=0).fit(X, y)
    for model, rule in [(ID3Classifier().fit(X, y), {}), (forest, {"voting": "entropy"}), (forest, {})]:
        effect = model.effect(X, column, **rule)
        assert effect.shape == (n_values, 3) and effect.index.name == column and set(effect.index) <= set(X[column])
        assert effect.columns.tolist() == model.classes_.tolist()
        for value in effect.index[:: n_values // 4]:
            wanted = model.predict_proba(X.assign(**{column: value}), **rule).mean(axis=0)
            np.testing.assert_allclose(effect.loc[value], wanted, 0, 1e-12)


def test_an_array_and_a_column_by_position_match_scikit_learn():
    X = np.random.default_rng(0).integers(0, 5, (80, 3)).astype(float)
    model = ID3Classifier(max_depth=3).fit(X, X[:, 1] > X[:, 2])
    np.testing.assert_allclose(model.effect(X, 1)[True], partial_dependence(model, X, [1])["average"][0])


def test_bad_requests_are_named():
    X, y = learnable(n_rows=30)
    model = ID3Classifier().fit(X, y)
    for rows, column, words in [
        (X, "C1", "did you mean"),
        (X[:0], "c1", "no rows"),
        (X.assign(c1=np.nan), "c1", "every"),
    ]:
        with pytest.raises(InputError, match=words):
            model.effect(rows, column)


def test_the_grid_of_a_mostly_zero_column_covers_its_other_values():
    X = pd.DataFrame({"claim": np.r_[np.zeros(3940), np.arange(1.0, 61)]})
    curve = ID3Classifier().fit(X, X["claim"].between(20, 40)).effect(X, "claim")[True]
    assert 45 <= len(curve) <= 50 and (curve.index[0], curve.index[-1]) == (0, 60)
    assert curve.tolist() == [20 <= claim <= 40 for claim in curve.index]
