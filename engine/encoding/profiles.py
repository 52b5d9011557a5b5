"""What a model remembers of the values in its training columns."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..arrays import Array
from ..kernels.layout import Codes
from ..threads import in_threads

FEWEST_ROWS_SHOWN = 5  # what fewer rows share may tell of one person, so files that are passed on leave it out
MOST_DECIMALS = 15
EXACT = -1  # in place of a column's decimals, if none of its values was rounded or left out

_QUANTILES = np.linspace(0, 1, 51)
_BLOCK_CELLS = 500_000


@dataclass(frozen=True, eq=False)
class Tallies:
    """How the training rows were spread over each column's values, for comparing new rows with them."""

    n_rows: int
    at_most: NDArray[np.float64]  # for each of the profiles' values, the share of its column's numbers up to it
    n_categories: NDArray[np.int64]  # one a column
    category_rows: NDArray[np.uint32]  # column after column; 0 for a category that is not common
    n_singles: NDArray[np.uint32]  # how many of each column's categories came only once

    @cached_property
    def _starts(self) -> NDArray[np.int64]:
        return np.r_[0, np.cumsum(self.n_categories)]

    def of(self, column: int) -> NDArray[np.uint32]:
        """Return the rows in each of a column's categories."""
        return self.category_rows[self._starts[column] : self._starts[column + 1]]


@dataclass(frozen=True, eq=False)
class Profiles:
    """A summary of each numeric column: its quantiles, and the common values on either side of a threshold.

    A value is common if `FEWEST_ROWS_SHOWN` rows have it. Any other quantile is rounded, the extremes outwards.
    The columns follow one another in `values` and `ranks`.
    """

    counts: NDArray[np.uint32]  # how many values each column has; 0 for a categorical one
    values: NDArray[np.float64]  # ascending within a column; the first and last enclose all of its numbers
    ranks: NDArray[np.float64]  # the share of the column's numbers that are less, counting equal ones as half
    missing_shares: NDArray[np.float64]  # one a column
    decimals: NDArray[np.int8]  # how many each column's numbers have, up to one more than MOST_DECIMALS; or EXACT
    tallies: Tallies | None = None  # an older model file has none

    @cached_property
    def _starts(self) -> NDArray[np.int64]:
        return np.r_[0, np.cumsum(self.counts, dtype=np.int64)]

    def span(self, column: int) -> slice:
        return slice(self._starts[column], self._starts[column + 1])

    def of(self, column: int) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Return one column's values and their ranks."""
        return self.values[self.span(column)], self.ranks[self.span(column)]


def learn_profiles(
    frame: pd.DataFrame,
    numeric: NDArray[np.bool_],
    counted: NDArray[np.bool_],
    codes: Codes,
    tested: NDArray[Any],
    thresholds: NDArray[np.float64],
    n_jobs: int | None = None,
) -> Profiles:
    """Profile the `counted` rows of a training table. `tested` holds the column of each threshold."""
    frame = frame if counted.all() else frame[counted]
    thresholds = thresholds[np.argsort(tested, kind="stable")]
    ends = np.r_[0, np.cumsum(np.bincount(tested, minlength=len(numeric)))].tolist()
    counts, missing_shares = np.zeros(len(numeric), dtype=np.uint32), np.zeros(len(numeric))
    decimals = np.full(len(numeric), EXACT, dtype=np.int8)

    def profile(columns: NDArray[np.intp]) -> tuple[Array, Array, Array]:
        numbers = np.array(frame.iloc[:, columns].to_numpy(np.float64, na_value=np.nan).T, order="C")
        numbers[np.isinf(numbers)] = np.nan
        numbers.sort(axis=1)
        n_present = len(frame) - np.count_nonzero(np.isnan(numbers), axis=1)
        missing_shares[columns] = 1 - n_present / len(frame)
        cuts = [thresholds[ends[each] : ends[each + 1]] for each in columns.tolist()]
        owners, values, decimals[columns] = _summarised(numbers, n_present, cuts)
        counts[columns] = np.bincount(owners, minlength=len(columns))
        pairs = zip(numbers, np.split(values, np.cumsum(counts[columns])[:-1]), strict=True)
        positions = [(ordered.searchsorted(own), ordered.searchsorted(own, side="right")) for ordered, own in pairs]
        less, at_most = map(np.concatenate, zip(*positions, strict=True))
        return values, (less + at_most) / 2 / n_present[owners], at_most / n_present[owners]

    columns, width = np.flatnonzero(numeric), max(1, _BLOCK_CELLS // len(frame))
    blocks = in_threads(profile, [columns[start : start + width] for start in range(0, len(columns), width)], n_jobs)
    values, ranks, at_most = (np.concatenate([np.empty(0), *(block[part] for block in blocks)]) for part in range(3))

    n_categories, n_singles = np.zeros(len(numeric), dtype=np.int64), np.zeros(len(numeric), dtype=np.uint32)
    category_rows = [np.empty(0, dtype=np.uint32)]
    for index in np.flatnonzero(~numeric).tolist():
        cells = codes.of(index) if counted.all() else codes.of(index)[counted]
        with_missing = np.bincount(cells, minlength=codes.columns["n_codes"][index])
        sizes, missing_shares[index] = with_missing[:-1], with_missing[-1] / len(frame)
        n_categories[index], n_singles[index] = len(sizes), np.count_nonzero(sizes == 1)
        category_rows.append(np.where(sizes >= FEWEST_ROWS_SHOWN, sizes, 0).astype(np.uint32))
    tallies = Tallies(len(frame), at_most, n_categories, np.concatenate(category_rows), n_singles)
    return Profiles(counts, values, ranks, missing_shares, decimals, tallies)


def guessed_values(thresholds: Array, precision: float) -> tuple[Array, Array]:
    """Return values and ranks for a model that kept none: the neighbours of each of its ascending thresholds.

    A threshold lies midway between two training values, so the thresholds tell how many decimals those had.
    """
    for decimals in range(MOST_DECIMALS):
        halves = thresholds * 2 * 10**decimals
        if np.allclose(halves, halves.round(), rtol=precision, atol=0):
            below = halves.round() // 2
            overshoots = below / 10**decimals > thresholds
            values = np.unique(np.r_[below - overshoots, below - overshoots + 1]) / 10**decimals
            break
    else:
        values = np.unique(np.r_[thresholds, np.nextafter(thresholds, np.inf)])
    return values, np.searchsorted(thresholds, values) / max(1, len(thresholds))


def rounded_towards(numbers: Array, decimals: Array | int, sign: Array | int) -> Array:
    """Return numbers rounded up where `sign` is 1, down where it is -1 and to the nearest where it is 0.

    `decimals` may be negative: -2 rounds to hundreds. A number that overflows on the way becomes NaN or infinite.
    """
    with np.errstate(all="ignore"):
        # Whole powers of ten are exact and their inverses are not, so only those are multiplied or divided by.
        up, down = 10.0 ** np.maximum(decimals, 0), 10.0 ** np.maximum(np.negative(decimals), 0)
        steps = np.rint(numbers * up / down)
        steps += sign * ((steps * down / up - numbers) * sign < 0)
        return np.asarray(steps * down / up + 0.0)  # the sum turns -0 into 0


def _summarised(numbers: Array, n_present: Array, thresholds: Sequence[Array]) -> tuple[Array, Array, Array]:
    """Return the values to keep, each after the index of its column, and every column's decimals.

    Each row of `numbers` is a column, sorted, with NaN last.
    """
    n_columns, n_rows = numbers.shape
    last = np.maximum(n_present - 1, 0)
    quantiles = np.outer(last, _QUANTILES).astype(np.intp)
    is_quantile = np.zeros(numbers.shape, dtype=bool)
    np.put_along_axis(is_quantile, quantiles, True, axis=1)
    owners, indices = np.nonzero((is_quantile | _beside(numbers, last, thresholds)) & (n_present > 0)[:, None])
    values = numbers[owners, indices]

    offsets = np.arange(1 - FEWEST_ROWS_SHOWN, FEWEST_ROWS_SHOWN)
    around = indices[:, None] + offsets
    is_equal = (numbers[owners[:, None], around % n_rows] == values[:, None]) & (around >= 0) & (around < n_rows)
    is_rare = is_equal.sum(axis=1) < FEWEST_ROWS_SHOWN
    decimals = np.zeros(n_columns, dtype=np.int8)
    np.maximum.at(decimals, owners, _decimals_of(values))
    decimals[np.bincount(owners[is_rare], minlength=n_columns) == 0] = EXACT

    outwards = (values == numbers[owners, last[owners]]).astype(np.intp) - (values == numbers[owners, 0])
    quartiles = np.take_along_axis(numbers, np.outer(last, [0.25, 0.5, 0.75]).astype(np.intp), axis=1)[owners]
    values = np.where(is_rare, _blurred(values, quartiles, outwards), values)
    kept = ~is_rare | is_quantile[owners, indices]
    order = np.flatnonzero(kept)[np.lexsort((values[kept], owners[kept]))]
    owners, values = owners[order], values[order]
    is_new = np.r_[True, (values[1:] != values[:-1]) | (owners[1:] != owners[:-1])][: len(order)]
    return owners[is_new], values[is_new], decimals


def _beside(numbers: Array, last: Array, thresholds: Sequence[Array]) -> NDArray[np.bool_]:
    """Return which of the sorted numbers are on either side of a threshold."""
    indices = [
        ordered.searchsorted(np.sort(cuts), side="right") for ordered, cuts in zip(numbers, thresholds, strict=True)
    ]
    owners, above = np.repeat(np.arange(len(numbers)), list(map(len, indices))), np.concatenate(indices)
    is_beside = np.zeros(numbers.shape, dtype=bool)
    is_beside[owners, np.minimum(above, last[owners])] = is_beside[owners, np.maximum(above - 1, 0)] = True
    return is_beside


def _decimals_of(values: Array) -> NDArray[np.int8]:
    decimals, undecided = np.zeros(len(values), dtype=np.int8), np.flatnonzero(values != np.rint(values))
    for count in range(1, MOST_DECIMALS + 2):
        decimals[undecided] = count
        undecided = undecided[values[undecided].round(count) != values[undecided]]
    return decimals


def _blurred(values: Array, quartiles: Array, outwards: Array) -> Array:
    """Round to the second digit of the column's spread, or of a value's distance from the median if that is more.

    A value keeps two digits of its own at least, and so its sign.
    """
    with np.errstate(all="ignore"):
        spread = np.maximum(quartiles[:, 2] - quartiles[:, 0], np.abs(values - quartiles[:, 1]))
        scale = np.minimum(np.where(spread > 0, spread, np.inf), np.abs(values))
        blurred = rounded_towards(values, 1 - np.floor(np.log10(scale)), outwards)
    return np.where(np.isfinite(blurred), blurred, values)
