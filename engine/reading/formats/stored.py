"""Cells from formats that store each value with its type. A stored number never depends on how text is read."""

import datetime
from collections.abc import Iterable, Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import InputError
from ...wording import named, quoted
from ..cells import LARGEST_EXACT, Cells, StoredColumn, as_text
from ..names import unique_names
from ..numbers import SECONDS


def stored_cells(written_names: Iterable[str], columns: Iterable[StoredColumn], skipped: Iterable[str] = ()) -> Cells:
    names, notes = unique_names(list(written_names))
    if skipped := list(skipped):
        notes.append(f"Skipped {named(skipped)}: lists, records and raw bytes cannot be used.")
    return Cells.of(dict(zip(names, columns, strict=True)), notes=tuple(notes))


def frame_cells(frame: pd.DataFrame) -> Cells:
    """A DataFrame's cells, under its labels as text."""
    names = list(map(str, frame.columns))
    if frame.empty or len(set(names)) < len(names):
        raise InputError("The table has no rows or no columns." if frame.empty else "Two columns have the same name.")
    return Cells.of({str(label): _series_column(values) for label, values in frame.items()})


def _series_column(values: pd.Series) -> StoredColumn:
    if values.dtype.kind == "c":
        raise InputError(f"Complex data not supported: column {quoted(values.name)} holds complex numbers.")
    if isinstance(values.dtype, pd.SparseDtype):
        values = values.sparse.to_dense()
    if isinstance(values.dtype, pd.PeriodDtype):
        values = values.dt.to_timestamp()
    if values.dtype == object:
        return python_column(values.where(values.notna(), None).tolist())
    is_label = isinstance(values.dtype, pd.CategoricalDtype | pd.IntervalDtype)
    return arrow_column(pa.table({"cells": values.astype("str") if is_label else values})[0], [] if is_label else None)


def arrow_column(column: pa.ChunkedArray, categories: list[str] | None = None) -> StoredColumn:
    """Numbers and dates stay what they are, times become seconds, and all else becomes text."""
    kind = column.type
    if categories is not None or _would_be_rounded(column):
        return StoredColumn(as_text(column), categories=categories or [])
    if pa.types.is_decimal(kind) or (pa.types.is_floating(kind) and kind != pa.float64()):
        # By way of its shortest digits a float32 0.2 stays 0.2; widened as it stands, it is 0.200000003.
        return StoredColumn(column.cast(pa.string()).cast(pa.float64()))
    if pa.types.is_duration(kind) or pa.types.is_time(kind):
        ticks = column.cast(pa.int32() if kind.bit_width == 32 else pa.int64()).to_numpy()
        seconds = ticks / (np.timedelta64(1, "s") / np.timedelta64(1, kind.unit))
        shown = column if pa.types.is_time(kind) else pa.chunked_array([pa.array(seconds, from_pandas=True)])
        return StoredColumn(as_text(shown), seconds, SECONDS)
    is_date = pa.types.is_timestamp(kind) or pa.types.is_date(kind)
    return StoredColumn(column if is_date or pa.types.is_integer(kind) or kind == pa.float64() else as_text(column))


def python_column(values: list[Any]) -> StoredColumn:
    """A column of Python values. If they are of several types, each has its text, and its number if it is one."""
    types = set(map(type, values)) - {type(None)}
    if types <= {int, float} or types in ({str}, {bool}, {Decimal}):
        with suppress(OverflowError, pa.ArrowInvalid):  # a whole number past 64 bits
            return arrow_column(pa.chunked_array([pa.array(values, None if types else pa.float64())]))
    texts = ["" if value is None else str(value).lower() if isinstance(value, bool) else str(value) for value in values]
    return mixed_column(texts, values)


def mixed_column(texts: list[str], values: Sequence[Any]) -> StoredColumn:
    """Texts, with the numbers among the values that they show."""
    cells, types = pa.chunked_array([texts], pa.string()), set(map(type, values))
    if types <= {str, bool, type(None), datetime.date, datetime.datetime}:
        return StoredColumn(cells)
    is_timed = any(issubclass(each, datetime.time | datetime.timedelta) for each in types)
    numbers = [value if type(value) is float else _number(value) for value in values]
    return StoredColumn(cells, np.array(numbers, float), SECONDS if is_timed else None)


def stored_number_text(number: float) -> str:
    """A stored number as a person would write it."""
    # Spreadsheets show 15 digits; beyond them lies only rounding error, as in 0.1 + 0.2.
    return f"{number:.0f}" if number.is_integer() and abs(number) < 1e18 else f"{number:.15g}"


def _number(value: Any) -> float:
    if isinstance(value, datetime.timedelta):
        return value.total_seconds()
    if isinstance(value, datetime.time):
        return value.hour * 3600 + value.minute * 60 + value.second + value.microsecond / 1e6
    if isinstance(value, bool) or (isinstance(value, int) and abs(value) > LARGEST_EXACT):
        return np.nan
    return float(str(value)) if isinstance(value, int | Decimal | np.integer | np.floating) else np.nan


def _would_be_rounded(column: pa.ChunkedArray) -> bool:
    """Whether whole numbers are too long for floats, which a column with gaps would need."""
    is_whole = pa.types.is_integer(column.type) or (pa.types.is_decimal(column.type) and column.type.scale == 0)
    if not is_whole or (pa.types.is_signed_integer(column.type) and not column.null_count):
        return False
    return any(abs(end or 0) > LARGEST_EXACT for end in pc.min_max(column).as_py().values())
