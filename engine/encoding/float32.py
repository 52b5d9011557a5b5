"""A float32 as the decimal that it stands for. Widened as it is, 0.2 is 0.200000003, and fails the test x ≤ 0.2."""

import numpy as np
import pandas as pd

from ..arrays import Array

FLOAT32 = type(np.dtype(np.float32))
# By a float32's sign and exponent: the most decimal places at which only one decimal can round to it.
_PLACES = np.floor((150 - np.arange(512) % 256) * np.log10(2)).clip(0, 22)
_SCALES = np.array([float(10 ** int(places)) for places in _PLACES])


def widened(narrow: Array) -> Array:
    """Return float64. A number that no decimal of about seven digits stands for keeps its value."""
    wide = np.empty_like(narrow, np.float64)
    in_pieces = np.nditer([narrow, wide], ["external_loop", "buffered", "zerosize_ok"], [["readonly"], ["writeonly"]])
    with in_pieces:
        for given, result in in_pieces:
            scale = _SCALES.take(given.view(np.uint32) >> 23, mode="wrap")
            np.rint(np.multiply(given, scale, result), result)
            result /= scale
            rest = np.flatnonzero(result.astype(np.float32) != given)
            result[rest] = given[rest]
    return wide


def with_decimals(frame: pd.DataFrame) -> pd.DataFrame:
    """Return the table with its columns of float32 widened."""
    narrow = np.flatnonzero([type(dtype) is FLOAT32 for dtype in frame.dtypes.tolist()])
    if len(narrow) == frame.shape[1]:
        return pd.DataFrame(widened(frame.to_numpy(np.float32)), frame.index, frame.columns, copy=False)
    if len(narrow):
        frame = frame.copy(deep=False)
        frame.isetitem(narrow.tolist(), widened(frame.iloc[:, narrow].to_numpy()))
    return frame
