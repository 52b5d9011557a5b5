import numpy as np
import pytest
from sklearn import metrics

from engine import InputError
from engine.metrics import Residuals


def noisy(random, n_rows):
    signal = random.normal(0, 2, n_rows)
    return Residuals.of(signal + random.normal(size=n_rows), signal + 0.5, 0, signal - 1.645, signal + 1.645)


def test_the_measures_are_scikit_learns():
    found = noisy(np.random.default_rng(0), 300)
    pair = found.actual, found.estimate
    assert found.mae == pytest.approx(metrics.mean_absolute_error(*pair))
    assert found.rmse == pytest.approx(metrics.root_mean_squared_error(*pair))
    assert found.r2 == pytest.approx(metrics.r2_score(*pair))
    assert found.baseline.mae == pytest.approx(np.abs(found.actual).mean())


def test_a_small_case_by_hand():
    found = Residuals.of([10, 20, 30, 40], [12, 20, 27, 45], low=[10, 15, 20, 41], high=[14, 25, 29, 49])
    assert (found.mae, found.bias, found.coverage, found.width, found.baseline.mae) == (2.5, 1, 0.5, 7.75, 10)
    assert found.beats_baseline and not found.baseline.beats_baseline


def test_the_intervals_hold_the_true_values_about_95_times_in_100():
    random = np.random.default_rng(0)
    truth = np.array(list(noisy(random, 400_000).figures().values()))
    tables = [noisy(random, 200).intervals() for _ in range(300)]
    held = np.mean([(table["low"] <= truth) & (truth <= table["high"]) for table in tables], axis=0)
    assert ((held > 0.9) & (held < 0.99)).all()


def test_what_is_undefined_is_nan_and_what_is_unusable_is_refused():
    assert Residuals.of([3, 3], [2, 4]).intervals().loc[["r2", "coverage"]].isna().all(axis=None)
    assert Residuals.of([3], [2]).intervals().loc["mae"].tolist() == [1, 0, np.inf]
    for actual, estimate in [([], []), ([1], [1, 2]), ([np.nan], [1]), ([1], [np.inf])]:
        with pytest.raises(InputError):
            Residuals.of(actual, estimate)


def test_one_outlier_does_not_squash_the_grid_and_whole_numbers_get_a_cell_each():
    values = np.r_[np.linspace(0, 100, 2000), 1e9]
    assert len(np.unique(Residuals.of(values, values).cells[:, 0])) > 20
    assert Residuals.of([3, 4, 5, 8], [3.4, 4.6, 5, 7]).cells.tolist() == [[0, 0], [1, 2], [2, 2], [5, 4]]
