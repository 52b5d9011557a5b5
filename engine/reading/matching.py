"""Fitting a new table to the columns and categories that a model knows."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ..wording import Note, as_note, by_column, counted, listed, named, quoted
from .cells import Cells, normalized_text
from .columns import frame_of, read_column
from .names import find_columns, tidy_name
from .numbers import moved_point
from .numeric import BARE_PER_CENTS
from .spellings import TYPESET, is_word
from .table import Conventions, Table, kinds_of
from .typed_column import TypedColumn

# Each column's categories; or None for a column of numbers, or DATE for one of dates.
Known = Mapping[str, Sequence | None]
DATE = "date"

TRUTH_VALUES = {"true": "1.0", "false": "0.0", "1.0": "true", "0.0": "false"}
TIMESTAMP = re.compile(r"(\d{4}-\d\d-\d\d)(?:( \d\d:\d\d:\d\d)(?:\.0+)?)?")
PLAIN_NUMBER = re.compile(r"[+-]?(0|[1-9][0-9]{0,14})([.,][0-9]*)?")


def known_columns(frame: pd.DataFrame) -> Known:
    kinds = {"numeric": None, "date": DATE}
    return {
        name: kinds[kind] if kind in kinds else list(frame[name].astype("category").cat.categories)
        for name, kind in kinds_of(frame).items()
    }


def match_table(table: Table, known: Known, highest_shares: Mapping[str, float] | None = None) -> Table:
    """The same rows with just the known columns: in their order, under their names and read as their kinds.

    Categories take their known spellings. Any others stay as they are, after the known ones, and the notes count them.
    `highest_shares` has the greatest training value of each column that training read as per cents.
    """
    found = find_columns(known, list(table.frame), table.name, table.match)
    ready = [name for name in found if known[name] is None and found[name] in table.number_remarks]
    remarks = {name: table.number_remarks[found[name]] for name in ready}
    cells = table.cells
    columns = {
        name: read_as(cells, found[name], known[name], table.conventions) for name in found if name not in remarks
    }
    remarks |= {name: column.remarks for name, column in columns.items()}
    numbers = table.frame[[found[name] for name in ready]].set_axis(ready, axis="columns")
    frame = pd.concat([numbers, frame_of(columns, table.frame.index)], axis="columns")[list(found)]
    for name, highest in (highest_shares or {}).items():
        if name in found and not table.settings.unit_of(found[name]) and frame[name].dtype.kind in "if":
            frame[name], remarks[name] = _as_shares(frame[name], remarks[name], highest)
    notes = [as_note(note, "layout") for note in cells.notes] + by_column({name: remarks[name] for name in found})
    if by_hand := [f"{quoted(found[name])} to {quoted(name)}" for name in found if name in table.match]:
        notes.insert(0, Note(f"Matched {listed(by_hand)} by hand.", "layout"))
    return Table(frame, notes, table.name, table.layout)


def _as_shares(numbers: pd.Series, remarks: list[str], highest: float) -> tuple[pd.Series, list[str]]:
    """Settle whether a bare 45 is 45% or 4,500%, where training's values leave no doubt."""
    median, others = numbers.median(), [remark for remark in remarks if remark != BARE_PER_CENTS]
    if median > max(1, 2 * highest):
        shares = numbers.map(lambda number: moved_point(number, -2), na_action="ignore")
        return shares, ["training had per cents, so 45 is read as 45%", *others]
    return numbers, others if median <= highest else remarks


def read_as(cells: Cells, name: str, categories: Sequence | None, conventions: Conventions) -> TypedColumn:
    """A column read as these categories, as numbers for None, or as dates for DATE."""
    if categories is None:
        return read_column(cells, name, "numeric", conventions)
    if isinstance(categories, str):
        return read_column(cells, name, "date", conventions)
    missing = tuple(word for word in conventions.missing if word not in categories)
    as_written = replace(conventions, missing=missing, merge_spellings=False)
    return _respelled(read_column(cells, name, "categorical", as_written), categories)


def _respelled(column: TypedColumn, known: Sequence) -> TypedColumn:
    written = pd.Categorical(column.values)
    indices = {str(category): index for index, category in enumerate(known)}
    spellings, categories = Spellings(indices), list(known)
    new_codes, respellings = [], []
    for text in written.categories:
        if (category := text if text in indices else spellings.known_as(text)) is None:
            category, indices[text] = text, len(categories)
            categories.append(text)
        elif category != text:
            respellings.append(f"{quoted(text)} as {quoted(category)}")
        new_codes.append(indices[category])
    # A missing value has code -1, which picks the -1 put last.
    codes = np.array([*new_codes, -1])[written.codes]
    remarks = list(column.remarks)
    if respellings:
        remarks.append(f"read {listed(respellings)}")
    if len(known) and (unseen := categories[len(known) :]):
        n_rows = int(np.count_nonzero(codes >= len(known)))
        remarks.append(Note(f"never seen in training, in {counted(n_rows, 'row')}: {named(unseen)}", "unseen"))
    return TypedColumn(pd.Categorical.from_codes(codes, categories), remarks)


class Spellings:
    """Some known categories, for finding the one that a text is another spelling of."""

    def __init__(self, known: Iterable[str]) -> None:
        self._alike = defaultdict(list)
        for category in known:
            self._alike[_value_key(category)].append(category)

    def known_as(self, text: str) -> str | None:
        """Return None unless just one category fits."""
        key = _value_key(text)
        keys = [key, _value_key(text.rstrip(".")), TRUTH_VALUES.get(key, key)]
        alike = next((self._alike[each] for each in keys if each in self._alike), [])
        return alike[0] if len(alike) == 1 else None


def _value_key(text: str) -> str:
    text = normalized_text(tidy_name(text), "NFKC").translate(str.maketrans(TYPESET))
    if PLAIN_NUMBER.fullmatch(text):
        return repr(float(text.replace(",", ".")))
    if found := TIMESTAMP.fullmatch(text):
        return found[1] + (found[2] or " 00:00:00")
    return text.lower() if is_word(text) else text
