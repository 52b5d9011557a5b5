"""The training table as integer codes, which is all that growing a tree reads."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ..arrays import Array
from ..kernels.binning import find_bins, find_narrow_codes
from ..kernels.layout import COLUMN, NARROW_CODES, Codes
from ..threads import in_threads
from .schema import Schema

CACHED_ROWS = 2**15  # the columns of a longer table do not stay in the cache, so its codes are kept by row as well
_GROUP_CELLS = 250_000  # numbers that are binned at once


class _Binned(NamedTuple):
    """Some numeric columns. Their bins follow one another in `lows` and `highs`, each column's ending with NaN."""

    codes: list[Array]
    n_codes: Array
    lows: Array
    highs: Array


def numeric_groups(parts: list[tuple[Array, Array]], n_rows: int) -> list[tuple[Array, list[Array]]]:
    """Return the numeric parts of `Schema.read` in groups of bounded size: indices, and pieces of columns by rows."""
    width = max(1, _GROUP_CELLS // n_rows)
    single = [(index, values[None]) for index, values in parts if values.dtype.kind == "f" and values.ndim == 1]
    groups = [
        (np.array([index for index, _ in group]), [values for _, values in group])
        for group in (single[start : start + width] for start in range(0, len(single), width))
    ]
    for indices, values in (part for part in parts if part[1].ndim == 2):
        spans = (slice(start, start + width) for start in range(0, len(indices), width))
        groups += [(indices[span], [values.T[span]]) for span in spans]
    return groups


def stack_numbers(pieces: list[Array]) -> Array:
    """Return a group's columns by rows in an array of their own, with NaN for the infinite."""
    numbers = np.concatenate(pieces, out=np.empty((sum(map(len, pieces)), pieces[0].shape[1])))
    numbers[np.isinf(numbers)] = np.nan
    return numbers


def _bin(numbers: Array, counted: Array | None, max_bins: int | None) -> _Binned:
    ordered = numbers.copy() if counted is None else numbers.compress(counted, axis=1)
    ordered.sort(axis=1)
    most = min(max_bins or ordered.shape[1], ordered.shape[1])
    lows, highs = np.empty((2, len(numbers), max(most + 1, NARROW_CODES)))
    n_bins, narrow = np.empty(len(numbers), dtype=np.int64), np.empty(numbers.shape, dtype=np.uint8)
    find_bins(ordered, most, lows, highs, n_bins)
    past_the_last = np.arange(highs.shape[1]) >= n_bins[:, None]
    lows[past_the_last] = highs[past_the_last] = np.nan
    if n_bins.min() < NARROW_CODES:
        find_narrow_codes(numbers, highs, n_bins, narrow)
    codes = list(narrow)
    for column in np.flatnonzero(n_bins >= NARROW_CODES):
        rows = np.argsort(numbers[column])  # a search through many bins misses the cache, unless it comes in order
        codes[column] = np.empty(len(rows), dtype=np.uint32)
        codes[column][rows] = np.searchsorted(highs[column, : n_bins[column]], numbers[column, rows])
    used = np.arange(highs.shape[1]) <= n_bins[:, None]
    return _Binned(codes, n_bins + 1, lows[used], highs[used])


def encode(
    schema: Schema, frame: pd.DataFrame, max_bins: int | None, counted: Array | None = None, n_jobs: int | None = None
) -> Codes:
    """Return a training table's codes. If `counted` is given, only the rows that it marks shape the bins."""
    parts, columns = schema.read(frame), np.zeros(len(schema.features), dtype=COLUMN)
    single = {index: values for index, values in parts if values.ndim == 1}
    derived = [cells for index in schema.with_parts for cells in schema.columns[index].derive(single[index])]
    parts += enumerate(derived, len(schema.columns))
    is_numeric = np.array([feature.numeric for feature in schema.features])
    codes: dict[int, Array] = {}
    for index, values in parts:
        if values.dtype.kind != "f":
            missing = len(schema.features[index].categories)
            codes[index], columns["n_codes"][index] = np.minimum(values, missing), missing + 1

    groups = numeric_groups(parts, len(frame))
    binned = in_threads(lambda group: _bin(stack_numbers(group[1]), counted, max_bins), groups, n_jobs)
    numeric = np.concatenate([np.empty(0, dtype=np.int64), *(indices for indices, _ in groups)])
    highs = np.concatenate([np.empty(0), *(group.highs for group in binned)])
    lows = highs if max_bins is None else np.concatenate([np.empty(0), *(group.lows for group in binned)])
    if binned:
        codes.update(zip(numeric.tolist(), (each for group in binned for each in group.codes), strict=True))
        n_codes = columns["n_codes"][numeric] = np.concatenate([group.n_codes for group in binned])
        first = columns["values_at"][numeric] = np.cumsum(n_codes) - n_codes
        columns["scale"][numeric] = _scales(lows[first], highs[np.maximum(first + n_codes - 2, first)])

    wide = columns["wide"] = columns["n_codes"] > NARROW_CODES
    columns["categorical"] = ~is_numeric
    columns["slot"] = np.where(wide, np.cumsum(wide), np.cumsum(~wide)) - 1
    room = np.where(is_numeric, 0, columns["n_codes"] + 1)
    columns["order_at"] = np.where(is_numeric, room.sum(), np.cumsum(room) - room)

    def stack(chosen: Array, dtype: type) -> Array:
        return np.array([codes[index] for index in np.flatnonzero(chosen).tolist()], dtype).reshape(-1, len(frame))

    narrow, wider = stack(~wide, np.uint8), stack(wide, np.uint32)
    n_copied = len(frame) if len(frame) > CACHED_ROWS else 0
    return Codes(columns, narrow, wider, narrow[:, :n_copied].T.copy(), wider[:, :n_copied].T.copy(), lows, highs)


def _scales(least: Array, greatest: Array) -> Array:
    largest = np.maximum(np.abs(least), np.abs(greatest))
    digits = np.floor(np.log10(np.where(largest > 0, largest, 1.0)))
    exact_powers = np.array([10.0**power for power in range(23)])
    return np.asarray(exact_powers[np.clip(14 - digits, 0, 22).astype(int)])
