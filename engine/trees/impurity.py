"""Entropy and Gini impurity, from counts."""

from typing import Any

import numpy as np
from scipy.special import entr

from ..kernels.layout import Array


def _shares(counts: Any) -> Array:
    counts = np.asarray(counts, dtype=np.float64)
    totals = counts.sum(axis=-1, keepdims=True)
    return counts / np.where(totals > 0, totals, 1)


def entropy_of(counts: Any) -> Any:
    """H = -sum p log2 p, along the last axis of an array of counts."""
    return entr(_shares(counts)).sum(axis=-1) / np.log(2) + 0.0  # adding zero turns -0.0 into 0.0


def gini_of(counts: Any) -> Any:
    """G = 1 - sum p squared, along the last axis of an array of counts."""
    shares = _shares(counts)
    return (shares * (1 - shares)).sum(axis=-1)


def mutual_information(first: Array, second: Array) -> float:
    """H(first) + H(second) - H(both), in bits, for two arrays of codes from 0 up."""
    pairs = first.astype(np.int64) * (int(second.max()) + 1) + second
    both = np.bincount(pairs) if pairs.max() < 4 * len(pairs) else np.unique(pairs, return_counts=True)[1]
    return max(0.0, float(entropy_of(np.bincount(first)) + entropy_of(np.bincount(second)) - entropy_of(both)))
