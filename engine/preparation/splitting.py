"""The stratified, seeded split of a table's rows."""

from typing import Any

import numpy as np
import pandas as pd

from ..errors import MAX_SEED, InputError

TRAINING, VALIDATION, TEST = range(3)


def split_rows(
    y: Any, *, validation_share: float = 0.15, test_share: float = 0.2, seed: int = 0
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Three boolean masks over the labels `y`: the training, validation and test rows.

    Every class is shared out in proportion, and keeps at least one training row. A row without a label is in none.
    """
    check_split(validation_share, test_share, seed)
    codes, _ = pd.factorize(pd.Series(y), sort=True)
    labelled = np.flatnonzero(codes >= 0)
    sizes = np.bincount(codes[labelled])

    def quota(share: float) -> np.ndarray:
        # Rounding the running total keeps the whole on target however small the classes are.
        return np.diff(np.round(np.cumsum(sizes) * share).astype(int), prepend=0)

    n_test = np.minimum(quota(test_share), sizes - 1)
    n_validation = np.minimum(quota(validation_share), sizes - 1 - n_test)
    shuffled = labelled[np.random.default_rng(seed).permutation(len(labelled))]
    by_class = shuffled[np.argsort(codes[shuffled], kind="stable")]
    counts = np.column_stack([n_test, n_validation, sizes - n_test - n_validation])
    parts = np.full(len(codes), -1, np.int8)
    parts[by_class] = np.repeat(np.tile([TEST, VALIDATION, TRAINING], len(sizes)), counts.ravel())
    return parts == TRAINING, parts == VALIDATION, parts == TEST


def check_split(validation_share: float, test_share: float, seed: int) -> None:
    if not (min(validation_share, test_share) >= 0 and validation_share + test_share < 1):
        raise InputError("The validation and test shares must each be 0 or more, and add up to less than 1.")
    if not 0 <= seed <= MAX_SEED:
        raise InputError(f"The seed must be a whole number from 0 to {MAX_SEED:,}, not {seed}.")
