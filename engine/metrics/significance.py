"""How far a measured rate or mean, or a difference between two, can be trusted."""

from collections.abc import Iterable

import numpy as np
from scipy import stats

CONFIDENCE = 0.95


def wilson_interval(correct: int, total: int) -> tuple[float, float]:
    """Return the 95% Wilson score interval of an accuracy. With no rows, any accuracy is possible."""
    if total == 0:
        return 0.0, 1.0
    low, high = stats.binomtest(int(correct), int(total)).proportion_ci(CONFIDENCE, method="wilson")
    return float(low), float(high)


def margin_of_mean(values: np.ndarray) -> np.ndarray:
    """Return half the width of the 95% t interval of the mean along the last axis. One value leaves it unbounded."""
    n_values = values.shape[-1]
    if n_values < 2:
        return np.full(values.shape[:-1], np.inf)
    return np.asarray(stats.t.ppf((1 + CONFIDENCE) / 2, n_values - 1) * values.std(axis=-1, ddof=1) / n_values**0.5)


def mcnemar_p(fixed: int, broken: int) -> float:
    """Return the p-value of the exact two-sided McNemar test, on the rows that a change fixed and broke."""
    return min(1.0, float(2 * stats.binom.cdf(min(fixed, broken), fixed + broken, 0.5)))


def paired_p(differences: np.ndarray) -> float:
    """Return the p-value of the two-sided paired t-test, on each row's difference between two losses."""
    n_rows = len(differences)
    if n_rows < 2 or not differences.any():
        return 1.0
    if not np.ptp(differences):  # no spread to judge by, which leaves the sign test
        return mcnemar_p(n_rows, 0)
    t = differences.mean() / differences.std(ddof=1) * n_rows**0.5
    return float(2 * stats.t.sf(abs(t), n_rows - 1))


def holm(p_values: Iterable[float]) -> np.ndarray:
    """Return p-values after Holm's correction for multiple tests, in the order given."""
    p = np.fromiter(p_values, dtype=float)
    order = np.argsort(p, kind="stable")
    corrected = np.empty_like(p)
    corrected[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(corrected, 1.0)
