"""How far a measured accuracy, or a difference between two, can be trusted."""

from collections.abc import Iterable

import numpy as np
from scipy import stats

CONFIDENCE = 0.95


def wilson_interval(correct: int, total: int) -> tuple[float, float]:
    """The 95% Wilson score interval of an accuracy. With no rows, any accuracy is possible."""
    if total == 0:
        return 0.0, 1.0
    low, high = stats.binomtest(int(correct), int(total)).proportion_ci(CONFIDENCE, method="wilson")
    return float(low), float(high)


def mcnemar_p(fixed: int, broken: int) -> float:
    """The exact two-sided McNemar test: how often a fair coin parts the changed rows at least this unevenly."""
    return min(1.0, float(2 * stats.binom.cdf(min(fixed, broken), fixed + broken, 0.5)))


def holm(p_values: Iterable[float]) -> np.ndarray:
    """P-values corrected for being tested together, in the order given."""
    p = np.fromiter(p_values, dtype=float)
    order = np.argsort(p, kind="stable")
    corrected = np.empty_like(p)
    corrected[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(corrected, 1.0)
