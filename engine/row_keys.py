"""Each row's group or time, as the whole number that a splitter works with.

The numbers follow the order of the values, so some of a table's rows keep their order when they are numbered alone.
"""

from typing import Any

import numpy as np
import pandas as pd

from .arrays import Array
from .errors import InputError
from .reading import DATE, UNSETTLED_DATES, kind_of, match_frame, read_frame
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
    """Read text as a file's column of numbers or dates would be, but let no cell of it go unread."""
    table = read_frame(texts.to_frame("time"))
    if table.left_out.get("time") == UNSETTLED_DATES:
        raise InputError(f"The dates of {name} could have the day or the month first: write them like 2024-03-31.")
    times = table.frame["time"]
    if kind_of(times) == "categorical":
        times = pd.to_numeric(texts, errors="coerce")  # codes such as 007
        dates = match_frame(texts.to_frame("time"), table.settings, {"time": DATE}).frame["time"]
        times = dates if dates.count() > times.count() else times
    if times.hasnans:
        raise InputError(
            f"A split by time needs numbers, or dates written like 2024-03-31, and {name} holds "
            f"{quoted(texts[times.isna()].iloc[0])}."
        )
    return times


def _ranks(values: pd.Series) -> Array:
    return np.asarray(pd.factorize(values, sort=True)[0])


def _one_a_row(name: str, values: Any, n_rows: int) -> pd.Series:
    if np.shape(values) != (n_rows,):
        raise InputError(f"{name} must have one value a row ({n_rows:,}), not shape {np.shape(values)}.")
    return pd.Series(values)
