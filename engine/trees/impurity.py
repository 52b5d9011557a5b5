"""The information that two columns of codes share."""

import numpy as np

from ..arrays import Array
from ..criteria import ENTROPY


def mutual_information(first: Array, second: Array) -> float:
    """Return H(first) + H(second) - H(both), in bits, for two arrays of codes from 0 up."""
    shape = int(first.max()) + 1, int(second.max()) + 1
    pairs = first.astype(np.int64) * shape[1] + second
    if shape[0] * shape[1] < 4 * len(pairs):
        both = np.bincount(pairs, minlength=shape[0] * shape[1]).reshape(shape)
        firsts, seconds = both.sum(axis=1), both.sum(axis=0)
    else:  # a table of every pair would be mostly zeros
        both, firsts, seconds = np.unique(pairs, return_counts=True)[1], np.bincount(first), np.bincount(second)
    bits = [ENTROPY.term(counts / len(pairs)).sum() for counts in (firsts, seconds, both)]
    return max(0.0, float(bits[0] + bits[1] - bits[2]))
