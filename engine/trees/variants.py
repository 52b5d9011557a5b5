"""Rows with some of their cells changed, made without reading a table again."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array
from ..encoding import Column
from .routing import Block


def as_cells(column: Column, values: Any) -> Array:
    """Return some values of a column, none of them missing, as a block holds them."""
    if column.numeric:
        return np.array(values, dtype=np.float64).view(np.int64)
    return column.read(pd.Series(values, dtype=object)).astype(np.int64)


def number_in(block: Block, column: int) -> float:
    """Return the first row's number in a numeric column."""
    return float(block.cells[0, column].view(np.float64))


def changed_copies(row: Block, columns: Array, cells: Array) -> Block:
    """Return copies of one row. `columns` and `cells` are copies by changes, and a column of -1 changes nothing."""
    copies = np.repeat(row.cells, len(columns), axis=0)
    copy, change = np.nonzero(columns >= 0)
    copies[copy, columns[copy, change]] = cells[copy, change]
    return replace(row, cells=copies)
