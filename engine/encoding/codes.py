"""The training table as integer codes, which is all that growing a tree reads."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..threads import in_threads
from .schema import Column, Schema

NARROW_CODES = 256

COLUMN = np.dtype(
    [
        ("slot", "i8"),  # its row in `narrow` or `wide`
        ("n_codes", "i8"),  # the last one stands for a missing value
        ("values_at", "i8"),  # where its bins start in `lows` and `highs`
        ("order_at", "i8"),  # where a scan lists its codes: numeric columns share a place, categorical ones keep theirs
        ("scale", "f8"),  # the power of ten that brings its largest value to 15 digits
        ("wide", "?"),
        ("categorical", "?"),
    ],
    align=True,
)


class Codes(NamedTuple):
    """A number's code is its bin, and bins ascend. Columns are contiguous, a byte a cell where that is enough."""

    columns: NDArray[Any]
    narrow: NDArray[np.uint8]
    wide: NDArray[np.uint32]
    lows: NDArray[np.float64]  # each bin's least value; NaN for the bin of missing values
    highs: NDArray[np.float64]  # and its greatest

    def of(self, column: int) -> NDArray[Any]:
        record = self.columns[column]
        return (self.wide if record["wide"] else self.narrow)[record["slot"]]

    def take(self, rows: NDArray[np.intp]) -> "Codes":
        return self._replace(narrow=self.narrow.take(rows, axis=1), wide=self.wide.take(rows, axis=1))


class _Coded(NamedTuple):
    codes: NDArray[Any]
    n_codes: int
    lows: NDArray[np.float64]
    highs: NDArray[np.float64]


def _bin_numbers(numbers: NDArray[np.float64], max_bins: int | None) -> _Coded:
    """A bin for each distinct value, or for each quantile where there are more values than `max_bins`."""
    ordered = np.sort(numbers)
    ordered = ordered[: np.searchsorted(ordered, np.nan)]
    is_last = np.ones(len(ordered), dtype=bool)
    is_last[:-1] = ordered[:-1] != ordered[1:]
    if max_bins is None or np.count_nonzero(is_last) <= max_bins:
        lows = highs = ordered[is_last]
    else:
        quantiles = ordered[np.arange(1, max_bins + 1) * len(ordered) // max_bins - 1]
        highs = np.unique(quantiles)
        lows = ordered[np.r_[0, np.searchsorted(ordered, highs[:-1], side="right")]]
    if len(highs) < NARROW_CODES:
        codes = np.searchsorted(highs, numbers).astype(np.uint8)  # NaN sorts after the last bin
    else:  # a search through many bins misses the cache at every step, unless the numbers come in order
        rows = np.argsort(numbers)
        codes = np.empty(len(numbers), dtype=np.uint32)
        codes[rows] = np.searchsorted(highs, numbers[rows])
    return _Coded(codes, len(highs) + 1, np.append(lows, np.nan), np.append(highs, np.nan))


def _code_column(column: Column, values: pd.Series, max_bins: int | None) -> _Coded:
    if column.categories is None:
        return _bin_numbers(column.read(values), max_bins)
    missing = len(column.categories)
    return _Coded(np.minimum(column.read(values), missing), missing + 1, np.empty(0), np.empty(0))


def _scale(coded: _Coded) -> float:
    largest = max(abs(coded.lows[0]), abs(coded.highs[-2])) if len(coded.highs) > 1 else 0.0
    return 10.0 ** np.clip(14 - np.floor(np.log10(largest or 1.0)), 0, 22)  # higher powers of ten are not exact


def encode(schema: Schema, frame: pd.DataFrame, max_bins: int | None, n_jobs: int | None = None) -> Codes:
    pairs = list(schema.pair(frame))
    coded = in_threads(lambda pair: _code_column(*pair, max_bins), pairs, n_jobs if len(frame) > 5_000 else None)

    columns = np.zeros(len(coded), dtype=COLUMN)
    n_codes = columns["n_codes"] = np.array([each.n_codes for each in coded])
    wide = columns["wide"] = n_codes > NARROW_CODES
    categorical = columns["categorical"] = np.array([not column.numeric for column in schema.columns])
    columns["slot"] = np.where(wide, np.cumsum(wide), np.cumsum(~wide)) - 1
    columns["scale"] = [_scale(each) for each in coded]
    n_bins, room = n_codes * ~categorical, (n_codes + 1) * categorical
    columns["values_at"] = np.cumsum(n_bins) - n_bins
    columns["order_at"] = np.where(categorical, np.cumsum(room) - room, room.sum())

    def stack(is_wide: bool, dtype: type) -> NDArray[Any]:
        chosen = [each.codes for each, flag in zip(coded, wide, strict=True) if flag == is_wide]
        return np.array(chosen, dtype=dtype).reshape(len(chosen), len(frame))

    highs = np.concatenate([each.highs for each in coded])
    lows = highs if max_bins is None else np.concatenate([each.lows for each in coded])
    return Codes(columns, stack(False, np.uint8), stack(True, np.uint32), lows, highs)
