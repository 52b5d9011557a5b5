"""A confusion matrix from a table of actual and predicted labels."""

import re

import pandas as pd

from ..errors import InputError
from ..reading import Table, kind_of
from .answers import Answers

ACTUAL = re.compile(r"actual|true|truth|observed|reference|expected|gold|y_test", re.IGNORECASE)
PREDICTED = re.compile(r"pred|guess|y_?hat|estimate", re.IGNORECASE)


def label_columns(table: Table) -> tuple[str, str]:
    """The likeliest columns of actual and of predicted labels: by name, then by the labels they have in common."""
    frame = table.frame
    if frame.shape[1] < 2:
        raise InputError("The file has one column, and needs two: the actual labels and the predicted ones.")
    names = [name for name in frame if name not in table.left_out]
    names = names if len(names) >= 2 else list(frame)
    named_actual = [name for name in names if ACTUAL.search(name) and not PREDICTED.search(name)]
    unnamed = [name for name in names if name not in named_actual[:1]]
    predicted = min(filter(PREDICTED.search, unnamed), key=lambda name: frame[name].nunique(), default=unnamed[-1])
    labels = set(frame[predicted].dropna().unique())

    def likeness(name: str) -> float:
        own = set(frame[name].dropna().unique())
        return len(own & labels) / max(len(own | labels), 1)

    return max(named_actual or [name for name in names if name != predicted], key=likeness), predicted


def labelled_rows(table: Table, actual: str, predicted: str) -> tuple[pd.DataFrame, Answers]:
    """The rows that have both labels, and their answers."""
    if actual == predicted:
        raise InputError("The actual and the predicted labels must be in different columns.")
    rows = table.frame.dropna(subset=[actual, predicted])
    if rows.empty:
        raise InputError("No row has both an actual and a predicted label.")
    pair = [_whole_if_possible(rows[name]) for name in (actual, predicted)]
    # One word, such as "unsure", makes a whole column of numbers text, and its numbers must still match the other's.
    if kind_of(pair[0]) != kind_of(pair[1]):
        pair = [column.astype("str") for column in pair]
    return rows, Answers(*pair)


def _whole_if_possible(column: pd.Series) -> pd.Series:
    """A gap turns a column of whole numbers into floats, which would name the classes 1.0 and 2.0."""
    is_whole = column.dtype.kind == "f" and (column % 1 == 0).all() and (column.abs() < 2**53).all()
    return column.astype("int64") if is_whole else column
