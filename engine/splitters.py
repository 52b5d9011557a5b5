"""The one place where rows are set apart: held-out rows, cross-validation's folds and bootstrap samples."""

from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from .arrays import Array
from .errors import MAX_SEED, InputError
from .kernels import drawing

TRAINING, VALIDATION, TEST = range(3)


class Fold(NamedTuple):
    """Row positions."""

    training: Array
    held_out: Array


@dataclass(frozen=True)
class RandomSplitter:
    """Rows are independent, so any may go anywhere. `strata` has a code a row, and each is shared out evenly."""

    def hold_out(self, strata: Array, validation_share: float, test_share: float, seed: int) -> Array:
        """Return TRAINING, VALIDATION or TEST for each row. Every stratum keeps at least one training row."""
        sizes = np.bincount(strata)

        def quota(share: float) -> Array:
            # Rounding the running total keeps the whole on target however small the strata are.
            return np.diff(np.round(np.cumsum(sizes) * share).astype(int), prepend=0)

        n_test = np.minimum(quota(test_share), sizes - 1)
        n_validation = np.minimum(quota(validation_share), sizes - 1 - n_test)
        counts = np.column_stack([n_test, n_validation, sizes - n_test - n_validation])
        parts = np.empty(len(strata), np.int8)
        order = _shuffled_by_stratum(np.arange(len(strata)), strata, np.random.default_rng(seed))
        parts[order] = np.repeat(np.tile([TEST, VALIDATION, TRAINING], len(sizes)), counts.ravel())
        return parts

    def folds(self, rows: Array, strata: Array, n_folds: int, random: Any) -> list[Fold]:
        """Hold out each of `rows` once, in at most `n_folds` folds. The table's other rows are always for training."""
        order, every_row = _shuffled_by_stratum(rows, strata, random), np.arange(len(strata))
        parts = [order[fold::n_folds] for fold in range(min(n_folds, len(order)))]
        return [Fold(np.delete(every_row, part), part) for part in parts]

    def bootstrap(self, n_rows: int, chances: Array | None, seed: int) -> Array:
        """Return how often each row is drawn. `chances` are the rows' weights, if they differ."""
        if chances is None:
            repeats = np.zeros(n_rows, dtype=np.uint32)
            drawing.draw_bootstrap(np.uint64(seed), repeats)
            return repeats
        draws, limits = np.empty(np.count_nonzero(chances)), np.cumsum(chances)
        drawing.draw_fractions(np.uint64(seed), draws)
        return np.diff(np.searchsorted(np.sort(draws) * limits[-1], limits), prepend=0).astype(np.uint32)


Splitter: TypeAlias = RandomSplitter
AT_RANDOM = RandomSplitter()


def _shuffled_by_stratum(rows: Array, strata: Array, random: Any) -> Array:
    shuffled = random.permutation(rows)
    return np.asarray(shuffled[np.argsort(strata[shuffled], kind="stable")])


def split_rows(
    y: Any, *, validation_share: float = 0.15, test_share: float = 0.2, seed: int = 0
) -> tuple[Array, Array, Array]:
    """Three boolean masks over the labels `y`: the training, validation and test rows.

    Every class is shared out in proportion, and keeps at least one training row. A row without a label is in none.
    """
    check_split(validation_share, test_share, seed)
    codes, _ = pd.factorize(pd.Series(y), sort=True)
    parts = np.full(len(codes), -1, np.int8)
    parts[codes >= 0] = AT_RANDOM.hold_out(codes[codes >= 0], validation_share, test_share, seed)
    return parts == TRAINING, parts == VALIDATION, parts == TEST


def check_split(validation_share: float, test_share: float, seed: int) -> None:
    if not (min(validation_share, test_share) >= 0 and validation_share + test_share < 1):
        raise InputError("The validation and test shares must each be 0 or more, and add up to less than 1.")
    if not 0 <= seed <= MAX_SEED:
        raise InputError(f"The seed must be a whole number from 0 to {MAX_SEED:,}, not {seed}.")
