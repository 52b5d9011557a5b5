"""What a model remembers of the values in its training columns."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..threads import in_threads

_QUANTILES = np.linspace(0, 1, 51)
_BLOCK_CELLS = 500_000


@dataclass(frozen=True, eq=False)
class Profiles:
    """For each numeric column, some values that training saw: its quantiles, and those on either side of a threshold.

    Whatever stretch between thresholds held a training value thus holds the least and the greatest of them here.
    The columns follow one another in `values` and `ranks`.
    """

    counts: NDArray[np.uint32]  # how many values each column has; 0 for a categorical one
    values: NDArray[np.float64]  # ascending within a column, from its minimum to its maximum
    ranks: NDArray[np.float64]  # the share of the column's numbers that are less, counting equal ones as half
    missing_shares: NDArray[np.float64]  # one a column

    @cached_property
    def _starts(self) -> NDArray[np.int64]:
        return np.r_[0, np.cumsum(self.counts, dtype=np.int64)]

    def of(self, column: int) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Return one column's values and their ranks."""
        span = slice(self._starts[column], self._starts[column + 1])
        return self.values[span], self.ranks[span]


def learn_profiles(
    frame: pd.DataFrame,
    numeric: NDArray[np.bool_],
    counted: NDArray[np.bool_],
    tested: NDArray[Any],
    thresholds: NDArray[np.float64],
    n_jobs: int | None = None,
) -> Profiles:
    """Profile the `counted` rows of a training table. `tested` holds the column of each threshold."""
    frame = frame if counted.all() else frame[counted]
    thresholds = thresholds[np.argsort(tested, kind="stable")]
    ends = np.r_[0, np.cumsum(np.bincount(tested, minlength=len(numeric)))].tolist()
    counts, missing_shares = np.zeros(len(numeric), dtype=np.uint32), np.zeros(len(numeric))
    missing_shares[~numeric] = frame.iloc[:, ~numeric].isna().to_numpy().mean(axis=0)

    def profile(columns: NDArray[np.intp]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        numbers = np.array(frame.iloc[:, columns].to_numpy(np.float64, na_value=np.nan).T, order="C")
        numbers[np.isinf(numbers)] = np.nan
        numbers.sort(axis=1)
        n_present = len(frame) - np.count_nonzero(np.isnan(numbers), axis=1)
        kept = _kept_indices(numbers, n_present, [thresholds[ends[each] : ends[each + 1]] for each in columns.tolist()])
        first, last = _runs_at(numbers, kept)
        owners = first // len(frame)
        counts[columns] = np.bincount(owners, minlength=len(columns))
        missing_shares[columns] = 1 - n_present / len(frame)
        return numbers.ravel()[first], ((first + last + 1) / 2 - owners * len(frame)) / n_present[owners]

    columns, width = np.flatnonzero(numeric), max(1, _BLOCK_CELLS // len(frame))
    blocks = in_threads(profile, [columns[start : start + width] for start in range(0, len(columns), width)], n_jobs)
    values, ranks = (np.concatenate([np.empty(0), *(block[part] for block in blocks)]) for part in (0, 1))
    return Profiles(counts, values, ranks, missing_shares)


def _kept_indices(
    numbers: NDArray[np.float64], n_present: NDArray[Any], thresholds: Sequence[NDArray[np.float64]]
) -> NDArray[np.intp]:
    """Return the flat indices of the values to keep. Each row of `numbers` is a column, sorted, with NaN last."""
    indices = [
        ordered.searchsorted(np.sort(cuts), side="right") for ordered, cuts in zip(numbers, thresholds, strict=True)
    ]
    owners, above = np.repeat(np.arange(len(numbers)), list(map(len, indices))), np.concatenate(indices)
    kept, last = np.zeros(numbers.shape, dtype=bool), np.maximum(n_present - 1, 0)
    kept[owners, np.minimum(above, last[owners])] = kept[owners, np.maximum(above - 1, 0)] = True
    np.put_along_axis(kept, np.outer(last, _QUANTILES).astype(np.intp), True, axis=1)
    kept[n_present == 0] = False
    return np.flatnonzero(kept)


def _runs_at(numbers: NDArray[np.float64], indices: NDArray[np.intp]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Return the first and last flat indices of each run of equal numbers that holds one of these indices."""
    is_last = np.ones(numbers.shape, dtype=bool)
    is_last[:, :-1] = numbers[:, :-1] != numbers[:, 1:]
    if is_last.all():
        return indices, indices
    ends = np.r_[-1, np.flatnonzero(is_last)]
    runs = np.searchsorted(ends, indices)
    runs = runs[np.diff(runs, prepend=0) > 0]
    return ends[runs - 1] + 1, ends[runs]
