"""What only a look across a table's columns can tell."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd

from ..wording import Note, named, quoted
from .cells import Cells, fit_pattern, trimmed
from .columns import TypedColumn, read_column
from .numbers import are_missing, marker_numbers
from .settings import DEFAULT_MISSING
from .table import Conventions

TICKED = r"([1-9]\d?(,[1-9]\d?)*|0)?"


def with_tick_lists(cells: Cells, columns: dict[str, TypedColumn], conventions: Conventions) -> dict[str, TypedColumn]:
    """Make categories of lists of ticked boxes: "1,2,4", or just "1,2" where other columns have decimal points."""
    suspects = [name for name, column in columns.items() if column.decimal == "," and name not in conventions.kinds]
    if conventions.strict or not suspects:
        return columns
    has_points = any(map(_has_points, columns.values()))
    columns = dict(columns)
    for name in suspects:
        example = _tick_list(cells, name, conventions)
        if example and (has_points or example.count(",") > 1):
            column = read_column(cells, name, "categorical", conventions)
            cause = f"{quoted(example)} looks like a list of ticked boxes"
            remark = Note(f"read as categories, since {cause}; if these are decimals, make the kind numeric", "doubt")
            columns[name] = replace(column, remarks=[remark, *column.remarks])
    return columns


def with_likely_missing(columns: dict[str, TypedColumn]) -> dict[str, TypedColumn]:
    """Point out a word that stays a category, though the same file writes it for a missing number."""
    among_numbers = _words_read_as_missing([each for each in columns.values() if isinstance(each.values, np.ndarray)])

    def sharpened(remark: str) -> str:
        if not (isinstance(remark, Note) and remark.kind == "null_words"):
            return remark
        if not (words := [word for word in remark.words if word in among_numbers]):
            return remark
        return Note(f"{remark}, though {named(words)} marks missing numbers", "likely_missing", words=words)

    if not among_numbers:
        return columns
    return {name: replace(column, remarks=[*map(sharpened, column.remarks)]) for name, column in columns.items()}


def unmatched_missing_notes(columns: dict[str, TypedColumn], conventions: Conventions) -> list[Note]:
    """A note on the words that were said to mean missing, but that no cell holds."""
    added = [word for word in conventions.missing if word.strip() and word not in DEFAULT_MISSING]
    if not added:
        return []

    def meaning(word: str) -> object:
        return marker_numbers((word,), conventions.decimal) or word.lower()

    found = {meaning(word) for word in _words_read_as_missing(list(columns.values()))}
    if unmatched := [word for word in added if meaning(word) not in found]:
        return [
            Note(
                f"No cell holds {named(unmatched)}, so calling that missing changes nothing.", "doubt", words=unmatched
            )
        ]
    return []


def _words_read_as_missing(columns: list[TypedColumn]) -> set[str]:
    remarks = (remark for column in columns for remark in column.remarks if isinstance(remark, Note))
    return {word for remark in remarks if remark.kind == "missing" for word in remark.words}


def _has_points(column: TypedColumn) -> bool:
    return (
        column.decimal == "." and not isinstance(column.values, pd.Categorical) and bool((column.values % 1 > 0).any())
    )


def _tick_list(cells: Cells, name: str, conventions: Conventions) -> str | None:
    """The longest list, if every cell with a comma lists small whole numbers in rising order."""
    texts = trimmed(cells.columns[name]).unique()
    if not (fit_pattern(texts, TICKED) | are_missing(texts, conventions.missing)).all():
        return None
    lists = [text for text in texts.to_pylist() if "," in text and text.replace(",", "").isdecimal()]
    is_rising = all(int(a) < int(b) for text in lists for a, b in pairwise(text.split(",")))
    return max(lists, key=len) if lists and is_rising else None
