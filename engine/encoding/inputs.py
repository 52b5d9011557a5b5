"""Check what is passed as X and y. Some wording is fixed by scikit-learn's estimator checks."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.utils import column_or_1d

from ..errors import MAX_CLASSES, InputError


def as_frame(X: Any) -> pd.DataFrame:
    """X as a DataFrame, without copying one that already is."""
    if isinstance(X, pd.DataFrame):
        return X
    if hasattr(X, "to_pandas") and isinstance(frame := X.to_pandas(), pd.DataFrame):  # as Arrow's tables have
        return frame
    if sparse.issparse(X):
        raise InputError("Sparse input is not supported: pass X.toarray().")
    if isinstance(X, pd.Series):
        raise InputError("X must be a table, not a Series. X.iloc[[0]] is one row, and X[[name]] one column.")
    # Lists go through `object`, or one word among their numbers would turn them all into text.
    array = np.asarray(X, dtype=object if isinstance(X, list | tuple) else None)
    if array.ndim == 0:
        raise InputError(f"X must be a DataFrame, such as read_table(path).frame, not a {type(X).__name__}.")
    if array.ndim != 2:
        raise InputError(f"X must be a table of rows and columns, but its shape is {array.shape}. Reshape your data.")
    return pd.DataFrame(array, columns=getattr(X, "columns", None), copy=False)


def _as_labels(y: Any, n_rows: int) -> Any:
    if y is None:
        raise InputError("This needs each row's class: it requires y to be passed, but the target y is None.")
    if isinstance(y, str):
        raise InputError(f"y must hold each row's class, not a column's name: pass frame[{y!r}], and drop it from X.")
    if not isinstance(y, pd.Series | pd.Categorical):
        y = np.asarray(pd.Series(y) if isinstance(y, list | tuple) and np.ndim(y) == 1 else y)
        if y.ndim != 1 and y.shape[1:] != (1,):
            raise InputError(f"y should be a 1d array, a class a row, but its shape is {y.shape}.")
        y = column_or_1d(y, warn=True) if y.ndim == 2 else y
    if len(y) != n_rows:
        raise InputError(f"X has {n_rows:,} rows but y has {len(y):,}: give one class a row.")
    return y


def _factorize(y: Any) -> tuple[NDArray[Any], Any]:
    codes, distinct = pd.factorize(y)
    if n_missing := np.count_nonzero(codes < 0):
        raise InputError(f"The target is missing (NaN) in {n_missing:,} of {len(codes):,} rows: leave those rows out.")
    return codes, distinct


def label_array(labels: Any) -> NDArray[Any]:
    """Distinct labels as an array of their own type, with text as objects."""
    return np.array(pd.Series(np.asarray(labels, dtype=object)).infer_objects())


def encode_labels(y: Any, n_rows: int) -> tuple[NDArray[Any], NDArray[np.uint16]]:
    """The classes, sorted, and each row's place among them."""
    y = _as_labels(y, n_rows)
    codes, distinct = _factorize(y)
    classes = np.asarray(distinct) if isinstance(y.dtype, np.dtype) and y.dtype != object else label_array(distinct)
    if classes.dtype.kind == "c":
        raise InputError("Complex data not supported: the target holds complex numbers.")
    declared = isinstance(y.dtype, pd.CategoricalDtype)
    if classes.dtype.kind == "f" and not declared and not (np.isfinite(classes) & (classes == classes.round())).all():
        raise InputError("Unknown label type: the target is continuous. Cut it into bands, or make it a category.")
    if len(classes) > MAX_CLASSES:
        raise InputError(
            f"The target has {len(classes):,} classes and the limit is {MAX_CLASSES:,}: "
            "it looks like a measurement or an identifier."
        )
    if len(classes) == 1:
        raise InputError(f"The target has only one class, “{classes[0]}”, so there is nothing to tell apart.")
    try:
        order = np.argsort(classes)
    except TypeError:
        raise InputError(
            "Unknown label type: the target mixes text and numbers. Make it all one or the other."
        ) from None
    return classes[order], np.argsort(order).astype(np.uint16)[codes]


def label_codes(y: Any, classes: NDArray[Any], n_rows: int) -> NDArray[np.int64]:
    """Each row's place among known classes. Labels that are not among them get the places after those."""
    codes, distinct = _factorize(_as_labels(y, n_rows))
    known = {label: place for place, label in enumerate(classes.tolist())}
    return np.array([known.setdefault(label, len(known)) for label in distinct.tolist()], dtype=np.int64)[codes]
