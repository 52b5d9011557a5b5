"""A confusion matrix from a table of actual and predicted labels."""

import re
from dataclasses import dataclass

import pandas as pd

from ..errors import InputError
from ..reading import Table, kind_of, match_table
from ..wording import Note, named
from .confusion import Answers

ACTUAL = re.compile(r"actual|true|truth|observed|reference|expected|gold|y_test", re.IGNORECASE)
PREDICTED = re.compile(r"pred|guess|y_?hat|estimate", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class LabelPairs:
    """A file's rows that have both labels, their `Answers`, and notes on matching the two columns."""

    rows: pd.DataFrame
    answers: Answers
    notes: list[Note]


def label_columns(table: Table) -> tuple[str, str]:
    """Return the likeliest actual and predicted columns: by name, then by the labels they have in common."""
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


def starts_with_labels(table: Table) -> bool:
    """Return whether the first row of a file read without a header holds labels, rather than column names."""
    texts = table.cells.as_typed()[list(label_columns(table))].dropna().astype("str")
    if texts.empty:
        return False
    first, later = set(texts.iloc[0]), set(texts.iloc[1:].to_numpy().ravel())
    return len(first) == 1 or first <= later


def label_pairs(table: Table, actual: str, predicted: str) -> LabelPairs:
    """Return the rows that have both labels. Predicted labels are matched to actual ones as a test file's are."""
    if actual == predicted:
        raise InputError("The actual and the predicted labels must be in different columns.")
    rows = table.frame.dropna(subset=[actual, predicted])
    if rows.empty:
        raise InputError("No row has both an actual and a predicted label.")
    truths, guesses = (_whole_if_possible(rows[name]) for name in (actual, predicted))
    notes = []
    if "categorical" in (kind_of(truths), kind_of(guesses)):
        truths = truths.astype("str")
        matched = match_table(table, {predicted: truths.unique().tolist()})
        guesses = matched.frame[predicted].loc[rows.index].astype("str")
        notes = [note for note in matched.notes if note.kind != "unseen" and note not in table.notes]
    if set(truths.unique()).isdisjoint(guesses.unique()):
        notes.append(
            Note(
                f"No predicted label ({named(guesses.unique())}) is among the actual ones ({named(truths.unique())}): "
                "check the two columns.",
                "doubt",
            )
        )
    return LabelPairs(rows, Answers(truths, guesses), notes)


def _whole_if_possible(column: pd.Series) -> pd.Series:
    """Return a gap turns a column of whole numbers into floats, which would name the classes 1.0 and 2.0."""
    is_whole = column.dtype.kind == "f" and (column % 1 == 0).all() and (column.abs() < 2**53).all()
    return column.astype("int64") if is_whole else column
