"""Reading a new file, or a typed row, as a training table was read."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from ..errors import InputError
from .cells import Cells
from .files import File, PathOrFile, find_cells, open_file
from .matching import Known, match_table
from .names import find_columns, present_columns
from .numbers import evident_decimal, other_mark
from .reading import check_options, guess_decimal, text_sample, typed_table, usable_rows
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
    missing: Iterable[str] | None = None,
    odd_rows: OddRows | None = None,
    match: Mapping[str, str] | None = None,
    name: str | None = None,
) -> Table:
    """A new file, read under a training table's settings wherever it does not plainly speak for itself.

    `known` is the training table's columns; pass the result to `match_table`. `match` gives the file's name for
    those that it calls something else. The other keywords are those of `read_table`, and overrule both.
    """
    check_options(decimal, header_row, {}, odd_rows)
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
    conventions = conventions.with_missing(settings.missing if missing is None else missing)
    conventions = replace(conventions, missing_by_value=settings.missing_by_value)
    cells = usable_rows(cells, odd_rows or settings.odd_rows, conventions.decimal)
    table = typed_table(replace(cells, notes=(*cells.notes, *doubts)), conventions, file.name)
    named = present_columns([settings.identifier] if settings.identifier else [], list(cells.columns), match)
    return replace(table, identifier=next(iter(named.values()), table.identifier), match=dict(match))


def match_typed(row: Mapping[str, float | str | None], settings: ReadingSettings, known: Known) -> Table:
    """One typed row, matched to the known columns. A cell is a number, a text, or None for no value."""
    columns = {
        name: pa.chunked_array([[cell]], pa.string() if isinstance(cell, str) else pa.float64())
        for name, cell in row.items()
    }
    cells = Cells(columns, np.ones(1, int))
    conventions = Conventions(settings.decimal or ".", missing=settings.missing, other_decimal=settings.other_decimal)
    return match_table(typed_table(cells, conventions, "The typed row"), known)


def _cells_like(
    file: File, settings: ReadingSettings, known: Known, match: Mapping[str, str], given: dict[str, Any]
) -> Cells:
    """The cells under the training file's layout if that finds the known columns, or else under the file's own."""
    cells_under = partial(find_cells, file, formatted=settings.formatted, usual_encoding=settings.encoding)
    inherited = {"separator": settings.separator, "header_row": settings.header_row, "sheet": settings.sheet}
    layouts: list[dict[str, Any]] = [inherited, {"sheet": settings.sheet}] if settings.sheet else [inherited]
    if settings.header_row == 0:
        # Any file passes for one without a header, so first see whether this one names its columns.
        layouts.insert(0, {**inherited, "header_row": None})
    for layout in layouts:
        with suppress(InputError):
            cells = cells_under(**layout | given)
            find_columns(known, list(cells.columns), file.name, match)
            return cells
    return cells_under(**given)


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
