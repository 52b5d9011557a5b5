"""Each row's group or time, as the whole number that a splitter works with.

The numbers follow the order of the values, so some of a table's rows keep their order when they are numbered alone.
"""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from .arrays import Array
from .errors import InputError
from .wording import quoted


def group_codes(groups: Any, n_rows: int) -> Array:
    """Return a code a row. A row without a group is a group of its own. In a table, identical rows are a group."""
    if np.ndim(groups) == 2 and len(groups) == n_rows:
        return _twin_codes(pd.DataFrame(groups))
    codes, distinct = pd.factorize(_one_a_row("groups", groups, n_rows), sort=True)
    return np.where(codes < 0, len(distinct) + np.cumsum(codes < 0) - 1, codes)


def _twin_codes(frame: pd.DataFrame) -> Array:
    codes = np.zeros(len(frame), dtype=np.int64)
    for _, column in frame.items():
        cells, distinct = pd.factorize(column, sort=True)
        codes, combinations = pd.factorize(codes * (len(distinct) + 1) + cells + 1, sort=True)
        if len(combinations) == len(frame):
            break
    return codes


def time_ranks(time: Any, n_rows: int) -> Array:
    """Return a rank a row, from dates, numbers or dates written as text. A row without a time ranks as the earliest."""
    column = _one_a_row("time", time, n_rows)
    if isinstance(column.dtype, pd.CategoricalDtype) and column.cat.ordered:
        return np.maximum(_ranks(column), 0)
    codes, distinct = pd.factorize(column)
    values = pd.Series(np.asarray(distinct)).infer_objects()
    if pd.api.types.infer_dtype(values) in ("string", "mixed", "mixed-integer"):
        values = _read_times(values.astype(str).str.strip(), "time" if column.name is None else quoted(column.name))
    return np.asarray(np.append(_ranks(values), 0)[codes])


def _read_times(texts: pd.Series, name: str) -> pd.Series:
    """Read text as numbers, or else as dates in the one format that fits all of it."""
    if (numbers := pd.to_numeric(texts, errors="coerce")).notna().all():
        return numbers
    if (dates := pd.to_datetime(texts, format="ISO8601", errors="coerce", utc=True)).notna().all():
        return dates
    with warnings.catch_warnings(action="ignore"):  # pandas warns when a date cannot be in the order asked for
        formats = {guess_datetime_format(texts[0], dayfirst) for dayfirst in (False, True)}
    readings = [pd.to_datetime(texts, format=each, errors="coerce", utc=True) for each in sorted(filter(None, formats))]
    whole = [reading for reading in readings if reading.notna().all()]
    if not whole:
        closest = max([dates, numbers, *readings], key=pd.Series.count)
        raise InputError(
            f"A split by time needs numbers, or dates written like 2024-03-31, and {name} holds "
            f"{quoted(texts[closest.isna()].iloc[0])}."
        )
    if (_ranks(whole[0]) != _ranks(whole[-1])).any():
        raise InputError(f"The dates of {name} could have the day or the month first: write them like 2024-03-31.")
    return whole[0]


def _ranks(values: pd.Series) -> Array:
    return np.asarray(pd.factorize(values, sort=True)[0])


def _one_a_row(name: str, values: Any, n_rows: int) -> pd.Series:
    if np.shape(values) != (n_rows,):
        raise InputError(f"{name} must have one value a row ({n_rows:,}), not shape {np.shape(values)}.")
    return pd.Series(values)
