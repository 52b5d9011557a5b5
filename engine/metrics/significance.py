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
    """Return the p-value of the two-sided paired t-test, on each row's difference between two losses.

    The t-test is too sure where few rows differ, so the result is never below the chance that all would go one way.
    """
    n_rows, least = len(differences), mcnemar_p(int(np.count_nonzero(differences)), 0)
    if n_rows < 2 or not differences.any():
        return 1.0
    if not np.ptp(differences):  # no spread to judge by, which leaves the sign test
        return least
    t = differences.mean() / differences.std(ddof=1) * n_rows**0.5
    return max(least, float(2 * stats.t.sf(abs(t), n_rows - 1)))


def rates_differ_p(first: np.ndarray, second: np.ndarray) -> float:
    """Return the p-value of Fisher's exact test on two samples of 1s and 0s: twice that of the nearer tail."""
    n_rows, n_ones, drawn = len(first) + len(second), first.sum() + second.sum(), first.sum()
    below = stats.hypergeom.cdf(drawn, n_rows, n_ones, len(first))
    return min(1.0, 2 * float(min(below, stats.hypergeom.sf(drawn - 1, n_rows, n_ones, len(first)))))


def higher_mean_p(first: np.ndarray, second: np.ndarray) -> float:
    """Return the p-value of Welch's one-sided t-test that the first of two samples has the higher mean."""
    if min(len(first), len(second)) < 2:
        return 1.0
    if not (np.ptp(first) or np.ptp(second)):
        return float(first[0] <= second[0])
    samples = [(each.mean(), each.std(ddof=1), len(each)) for each in (first, second)]
    return float(stats.ttest_ind_from_stats(*samples[0], *samples[1], equal_var=False, alternative="greater").pvalue)


def means_differ_p(first: np.ndarray, second: np.ndarray) -> float:
    """Return the greater p-value of Welch's and Mann-Whitney's two-sided tests.

    Errors are skewed, which misleads the first, and groups differ in spread, which misleads the second.
    """
    by_means = min(1.0, 2 * min(higher_mean_p(first, second), higher_mean_p(second, first)))
    return max(by_means, float(stats.mannwhitneyu(first, second).pvalue)) if by_means < 1 else 1.0


def holm(p_values: Iterable[float]) -> np.ndarray:
    """Return p-values after Holm's correction for multiple tests, in the order given."""
    p = np.fromiter(p_values, dtype=float)
    order = np.argsort(p, kind="stable")
    corrected = np.empty_like(p)
    corrected[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(corrected, 1.0)
