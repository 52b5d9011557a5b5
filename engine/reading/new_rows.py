"""Reading a new file, a DataFrame or a typed row as a training table was read."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import takewhile
from typing import Any, Literal

import pandas as pd

from ..errors import InputError
from .cells import Cells
from .dates import DateOrder
from .files import File, PathOrFile, find_cells, open_file
from .formats.stored import frame_cells
from .matching import Known, match_table
from .names import find_columns, present_columns
from .numbers import evident_decimal, other_mark
from .reading import check_options, date_order, guess_decimal, text_sample, typed_table, usable_rows
from .settings import OddRows, ReadingSettings
from .table import Conventions, Table


def read_like(
    source: PathOrFile,
    settings: ReadingSettings,
    known: Known,
    *,
    separator: str | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    header_row: int | None = None,
    sheet: str | None = None,
    dates: DateOrder | Literal["auto"] | None = None,
    missing: Iterable[str] | None = None,
    odd_rows: OddRows | None = None,
    match: Mapping[str, str] | None = None,
    name: str | None = None,
) -> Table:
    """A new file, read under a training table's settings wherever it does not plainly speak for itself.

    `known` is the training table's columns; pass the result to `match_table`. `match` gives the file's name for
    those that it calls something else. The other keywords are those of `read_table`, and overrule both.
    """
    check_options(decimal, header_row, {}, odd_rows, dates)
    match = match or {}
    if not isinstance(match, Mapping) or not all(isinstance(each, str) for pair in match.items() for each in pair):
        raise InputError("match must give the file's name for each of the model's columns, as in {'Age': 'years'}.")
    file = open_file(source, name)
    layout = {"separator": separator, "encoding": encoding, "header_row": header_row, "sheet": sheet}
    given = {option: value for option, value in layout.items() if value is not None}
    cells = _cells_like(file, settings, known, match, given)
    found = present_columns(known, list(cells.columns), match)
    conventions, doubts = Conventions(decimal or ".", strict=decimal is not None), list[str]()
    if decimal is None:
        conventions, doubts = _decimal_marks(cells, settings, {name: found[name] for name in found if not known[name]})
    conventions = replace(_inherited(conventions, settings, found), dates=date_order(dates))
    if missing is not None:
        conventions = conventions.with_missing(missing)
    cells = usable_rows(cells, odd_rows or settings.odd_rows, conventions.decimal)
    table = typed_table(replace(cells, notes=(*cells.notes, *doubts)), conventions, file.name)
    named = present_columns([settings.identifier] if settings.identifier else [], list(cells.columns), match)
    return replace(table, identifier=next(iter(named.values()), table.identifier), match=dict(match))


def match_frame(frame: pd.DataFrame, settings: ReadingSettings, known: Known, name: str = "The table") -> Table:
    """A DataFrame's rows, matched to the known columns as those of a file would be."""
    cells = frame_cells(frame)
    found = find_columns(known, list(cells.columns), name)
    others = tuple(found[each] for each in settings.other_decimal if each in found)
    conventions = _inherited(Conventions(settings.decimal or ".", other_decimal=others), settings, found)
    labels = frame.set_axis(list(cells.columns), axis="columns").reset_index(drop=True)
    matched = match_table(Table(labels, name=name, conventions=conventions, _cells=cells), known)
    return replace(matched, frame=matched.frame.set_axis(frame.index))


def match_typed(row: Mapping[str, Any], settings: ReadingSettings, known: Known) -> Table:
    """One typed row, matched to the known columns. A cell is a number, a text, a date, or None for no value."""
    return match_frame(pd.DataFrame([row], dtype=object), settings, known, "The typed row")


def retyped_like(table: Table, settings: ReadingSettings, known: Known, missing: Iterable[str] | None = None) -> Table:
    """The same rows of a table, with their cells read under another training table's settings."""
    conventions = _inherited(table.conventions, settings, table.present(known))
    if missing is not None:
        conventions = conventions.with_missing(missing)
    return replace(typed_table(table.cells, conventions, table.name), identifier=table.identifier, match=table.match)


def _inherited(conventions: Conventions, settings: ReadingSettings, found: dict[str, str]) -> Conventions:
    """The conventions with all that training settled but its decimal marks. `found` gives the new columns' names."""
    return replace(
        conventions,
        missing=settings.missing,
        missing_by_value=settings.missing_by_value,
        whole_per_cents=settings.whole_per_cents,
        units={found[name]: unit for name, unit in settings.units if name in found},
        date_orders={found[name]: order for name, order in settings.date_orders if name in found},
    )


def _cells_like(
    file: File, settings: ReadingSettings, known: Known, match: Mapping[str, str], given: dict[str, Any]
) -> Cells:
    """The cells under the training file's layout if that finds the known columns, or else under the file's own."""
    cells_under = partial(find_cells, file, settings=settings)
    inherited = {"separator": settings.separator, "header_row": settings.header_row, "sheet": settings.sheet}
    layouts: list[dict[str, Any]] = [inherited, {"sheet": settings.sheet}] if settings.sheet else [inherited]
    if settings.header_row == 0:
        # Any file passes for one without a header, so first see whether this one names its columns.
        layouts.insert(0, {**inherited, "header_row": None})

    def first_with_columns(layouts: list[dict[str, Any]]) -> Cells | None:
        for layout in layouts:
            with suppress(InputError):
                cells = cells_under(**layout | given)
                find_columns(known, list(cells.columns), file.name, match)
                return cells
        return None

    found = first_with_columns([*layouts, {}] if any(each is not None for each in inherited.values()) else layouts)
    cells = found or cells_under(**given)
    sheets = cells.layout.visible_sheets
    if "sheet" in given or cells.layout.sheet == settings.sheet or not sheets[1:]:
        return cells
    # The sheet to score is the first that has the columns, however small it is beside those of earlier months.
    candidates = takewhile(lambda name: not found or name != cells.layout.sheet, sheets)
    return first_with_columns([{"sheet": name} for name in candidates]) or cells


def _decimal_marks(cells: Cells, settings: ReadingSettings, numeric: dict[str, str]) -> tuple[Conventions, list[str]]:
    """The training table's marks, unless this file's numbers cannot be read with them."""
    if settings.decimal is None:
        mark, doubts = guess_decimal(cells)
        return Conventions(mark), doubts
    if settings.strict and cells.layout.separator == settings.separator:
        return Conventions(settings.decimal, strict=True), []
    others = tuple(numeric[name] for name in settings.other_decimal if name in numeric)
    inherited = Conventions(settings.decimal, other_decimal=others)
    for mark in (settings.decimal, other_mark(settings.decimal)):
        columns = [name for name in numeric.values() if inherited.decimal_of(name) == mark]
        if evident_decimal(text_sample(cells, columns)) == other_mark(mark):
            return Conventions(other_mark(mark)), []
    return inherited, []
