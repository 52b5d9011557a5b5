"""How far a measured rate or mean, or a difference between two, can be trusted.

`groups` has a code a row, where rows may repeat a subject. Then the groups are independent, and the rows are not.
"""

from collections.abc import Iterable

import numpy as np
from scipy import stats

CONFIDENCE = 0.95
Z = float(stats.norm.ppf((1 + CONFIDENCE) / 2))


def wilson_interval(correct: float, total: float) -> tuple[float, float]:
    """Return the 95% Wilson score interval of an accuracy. With no rows, any accuracy is possible."""
    if total == 0:
        return 0.0, 1.0
    middle, half = correct + Z**2 / 2, Z * (correct * (1 - correct / total) + Z**2 / 4) ** 0.5
    low, high = (float(end / (total + Z**2)) for end in (middle - half, middle + half))
    return low if correct else 0.0, high if correct < total else 1.0


def rate_interval(values: np.ndarray, groups: np.ndarray | None = None) -> tuple[float, float]:
    """Return the Wilson interval of the mean of 1s and 0s, at the number of independent rows that they are worth."""
    n_rows = len(values)
    if groups is None or len(sizes := group_sums(np.ones(n_rows), groups)) == n_rows:
        return wilson_interval(values.sum(), n_rows)
    rate = values.mean()
    if 0 < rate < 1:  # Korn and Graubard, 1998
        worth = 1 / max(float(margin_of_mean(values, groups) / Z) ** 2 / (rate * (1 - rate)), 1 / n_rows)
    else:  # nothing shows how alike a group's rows are, so they count as one
        worth = n_rows**2 / (sizes**2).sum()
    return wilson_interval(rate * worth, worth)


def margin_of_mean(values: np.ndarray, groups: np.ndarray | None = None) -> np.ndarray:
    """Return half the width of the 95% t interval of the mean along the last axis. One value leaves it unbounded."""
    if groups is not None:
        sums = group_sums(values - values.mean(), groups)
        values = sums * len(sums) / len(values)
    n_values = values.shape[-1]
    if n_values < 2:
        return np.full(values.shape[:-1], np.inf)
    return np.asarray(stats.t.ppf((1 + CONFIDENCE) / 2, n_values - 1) * values.std(axis=-1, ddof=1) / n_values**0.5)


def rate_with_interval(values: np.ndarray, groups: np.ndarray | None = None) -> tuple[float, float, float]:
    """Return the mean of some 1s and 0s, and the ends of its 95% interval."""
    return float(values.mean()), *rate_interval(values, groups)


def mean_with_interval(
    values: np.ndarray, groups: np.ndarray | None = None, least: float = -np.inf
) -> tuple[float, float, float]:
    """Return the mean of values that are never below `least`, and the ends of its 95% interval."""
    mean, margin = float(values.mean()), float(margin_of_mean(values, groups))
    return mean, max(mean - margin, least), mean + margin


def group_sums(values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    return np.bincount(np.unique(groups, return_inverse=True)[1], values)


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


def grouped_means_differ_p(values: np.ndarray, is_first: np.ndarray, groups: np.ndarray) -> float:
    """Return the p-value of a cluster-robust score test of two samples' means. A group may have rows in both."""
    n_fewer = min(len(np.unique(groups[side])) for side in (is_first, ~is_first))
    sums = group_sums((values - values.mean()) * (is_first - is_first.mean()), groups)
    if n_fewer < 2 or not sums.any():
        return 1.0
    return float(2 * stats.t.sf(abs(sums.sum()) / np.linalg.norm(sums), n_fewer - 1))


def holm(p_values: Iterable[float]) -> np.ndarray:
    """Return p-values after Holm's correction for multiple tests, in the order given."""
    p = np.fromiter(p_values, dtype=float)
    order = np.argsort(p, kind="stable")
    corrected = np.empty_like(p)
    corrected[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(corrected, 1.0)
