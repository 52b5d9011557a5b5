"""Warnings of columns whose new values are mostly unlike those of training, as after a misreading."""

import numpy as np
import pandas as pd

from ..encoding import Column, DateColumn, NumberColumn
from ..models import FittedModel
from ..wording import Note, named, quoted

MOSTLY = 0.5
MORE_MISSING = 0.25  # a column that training often lacked is remarked on only if it is now missing this much more often
MOST_WARNINGS = 3  # any further columns share one


def drift_warnings(model: FittedModel, X: pd.DataFrame) -> list[Note]:
    """A warning for each column that is mostly missing, unseen or outside its training range.

    `X` holds the model's columns in its order. A model in format 1 does not know its ranges.
    """
    schema, found = model.schema, []
    for index, (column, (name, values)) in enumerate(zip(schema.columns, X.items(), strict=True)):
        seen = schema.profiles.of(index)[0] if schema.profiles else np.empty(0)
        was_missing = schema.profiles.missing_shares[index] if schema.profiles else 0.0
        if fault := _fault(column, column.read(values), seen, was_missing):
            found.append(Note(f"{quoted(name)} {fault}.", "drift", [name]))
    if len(found) <= MOST_WARNINGS + 1:
        return found
    others = [note.columns[0] for note in found[MOST_WARNINGS:]]
    return [*found[:MOST_WARNINGS], Note(f"{named(others)} are also unlike the training rows.", "drift", others)]


def _fault(column: Column, cells: np.ndarray, seen: np.ndarray, was_missing: float) -> str:
    """What is wrong with a column's numbers or codes, as the end of a sentence; or nothing."""
    present = cells[~column.is_missing(cells)]
    n_missing = len(cells) - len(present)
    if n_missing > max(MOSTLY, was_missing + MORE_MISSING) * len(cells):
        return f"is missing{_in_rows(n_missing, len(cells))}"
    if not column.numeric:
        n_unseen = int(np.count_nonzero(present > len(column.categories)))
        if n_unseen > MOSTLY * len(present):
            return f"has a category that training never saw{_in_rows(n_unseen, len(cells))}"
    elif len(seen):
        is_later_normal = isinstance(column, DateColumn)
        outside = present[(present < seen[0]) | ((present > seen[-1]) & (not is_later_normal))]
        if len(outside) > MOSTLY * len(present):
            rows = _in_rows(len(outside), len(cells))
            return f"is {_span(column, outside)}{rows}, outside its training range of {_span(column, seen)}"
    return ""


def _in_rows(count: int, n_rows: int) -> str:
    if n_rows == 1:
        return ""
    return " in every row" if count == n_rows else f" in {count:,} of {n_rows:,} rows"


def _span(column: Column, cells: np.ndarray) -> str:
    ends = column.values(np.array([cells.min(), cells.max()])).tolist()
    is_bare = isinstance(column, NumberColumn) and not column.unit
    return " to ".join(dict.fromkeys(f"{end:,.10g}" if is_bare else column.cell_text(end) for end in ends))
