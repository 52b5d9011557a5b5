"""Checks on the y that a caller passes. scikit-learn's estimator checks fix some of the errors' wording."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import column_or_1d

from ..errors import InputError


def as_column(y: Any, n_rows: int | None, noun: str) -> Any:
    """Return y in one dimension. `noun` is what each row has: a class or a number."""
    if y is None:
        raise InputError(f"This needs each row's {noun}: it requires y to be passed, but the target y is None.")
    if isinstance(y, str):
        raise InputError(f"y must hold each row's {noun}, not a column's name: pass frame[{y!r}], and drop it from X.")
    if not isinstance(y, pd.Series | pd.Categorical):
        y = np.asarray(pd.Series(y) if isinstance(y, list | tuple) and np.ndim(y) == 1 else y)
        if y.ndim != 1 and y.shape[1:] != (1,):
            raise InputError(f"y should be a 1d array, a {noun} a row, but its shape is {y.shape}.")
        y = column_or_1d(y, warn=True) if y.ndim == 2 else y
    if n_rows not in (None, len(y)):
        raise InputError(f"X has {n_rows:,} rows but y has {len(y):,}: give one {noun} a row.")
    return y


def refuse_gaps(is_missing: Any) -> None:
    if n_missing := np.count_nonzero(is_missing):
        raise InputError(
            f"The target is missing (NaN) in {n_missing:,} of {len(is_missing):,} rows: leave those rows out."
        )
