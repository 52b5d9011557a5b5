"""Entropy from counts, and the information that two columns of codes share."""

import numpy as np

from ..arrays import Array
from ..criteria import ENTROPY

entropy_of = ENTROPY.of


def mutual_information(first: Array, second: Array) -> float:
    """Return H(first) + H(second) - H(both), in bits, for two arrays of codes from 0 up."""
    pairs = first.astype(np.int64) * (int(second.max()) + 1) + second
    both = np.bincount(pairs) if pairs.max() < 4 * len(pairs) else np.unique(pairs, return_counts=True)[1]
    return max(0.0, float(entropy_of(np.bincount(first)) + entropy_of(np.bincount(second)) - entropy_of(both)))
