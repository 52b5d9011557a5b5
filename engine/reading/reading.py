"""From a file to a `Table`."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import get_args

import numpy as np
import pyarrow as pa

from ..errors import InputError
from ..threads import in_threads
from ..wording import Note, as_note, by_column, quoted
from .across_columns import unmatched_missing_notes, with_likely_missing, with_tick_lists
from .cells import Cells, Texts, fit_pattern, sampled, trimmed
from .columns import frame_of, read_column
from .files import PathOrFile, find_cells, open_file
from .names import find_columns
from .numbers import AMBIGUOUS, evident_decimal, other_mark
from .odd_rows import settle_odd_rows
from .roles import IGNORED, identifier_of, reason_to_leave_out
from .settings import DEFAULT_MISSING, OddRows, ReadingSettings
from .table import Conventions, Kind, Table

FEWEST_ROWS_FOR_THREADS = 5_000
SAMPLE_CELLS = 50_000


def read_table(
    source: PathOrFile,
    *,
    separator: str | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    header_row: int | None = None,
    sheet: str | None = None,
    kinds: Mapping[str, Kind] | None = None,
    missing: Iterable[str] = DEFAULT_MISSING,
    merge_spellings: bool = True,
    odd_rows: OddRows | None = None,
    name: str | None = None,
) -> Table:
    """Read a table from a path or an open file, in any of the formats that docs/data.md lists.

    The keywords overrule what is worked out.

    separator: one character; a space stands for any run of spaces.
    encoding: the name of a codec.
    decimal: "." or ",".
    header_row: the header's line, counting from 1, or 0 for no header.
    sheet: the name of a sheet.
    kinds: "numeric" or "categorical", by column name.
    missing: texts that mean "no value" in any column.
    merge_spellings: whether yes, Yes and YES are one category.
    odd_rows: "keep" or "skip" all ragged, totals and units rows.
    name: what to call the table, if not by its file's name.
    """
    kinds = kinds or {}
    check_options(decimal, header_row, kinds, odd_rows)
    file = open_file(source, name)
    cells = find_cells(file, separator, encoding, header_row, sheet)
    mark, doubts = (decimal, []) if decimal else guess_decimal(cells)
    cells = usable_rows(cells, odd_rows, mark)
    chosen = {found: kinds[given] for given, found in find_columns(kinds, list(cells.columns), file.name).items()}
    conventions = Conventions(mark, decimal is not None, merge_spellings=merge_spellings, kinds=chosen)
    table = typed_table(replace(cells, notes=(*cells.notes, *doubts)), conventions.with_missing(missing), file.name)
    # A header that was found is looked for afresh in the next file, which may have other titles above it.
    header_row = header_row if cells.layout.header_row else cells.layout.header_row
    return replace(table, settings=replace(table.settings, header_row=header_row, odd_rows=odd_rows))


def with_kinds(table: Table, kinds: Mapping[str, Kind]) -> Table:
    """The table with some columns switched between numeric and categorical, without opening its file again."""
    conventions = replace(table.conventions, kinds={**table.conventions.kinds, **kinds})
    switched = typed_table(table.cells, conventions, table.name)
    for name in kinds:
        if table.frame[name].count() and not switched.frame[name].count():
            raise InputError(f"{quoted(name)} holds no numbers, so it stays categorical.")
    settings = replace(switched.settings, header_row=table.settings.header_row, odd_rows=table.settings.odd_rows)
    return replace(switched, target=table.target, settings=settings)


def usable_rows(cells: Cells, odd_rows: OddRows | None, decimal: str) -> Cells:
    """The cells without the rows that are not data. Some must be left."""
    if cells.layout.header_row is not None:
        cells = settle_odd_rows(cells, odd_rows, decimal)
    if not len(cells.lines) or not cells.columns:
        causes = [note for note in cells.notes if as_note(note, "layout").kind == "odd_rows"]
        raise InputError(" ".join(["The table has column names but no rows of data.", *causes[:1]]))
    return cells


def typed_table(cells: Cells, conventions: Conventions, name: str) -> Table:
    """The cells as numbers and categories."""
    names = list(cells.columns)
    # Short columns are read mostly in Python, where threads only get in each other's way.
    n_jobs = -1 if len(cells.lines) > FEWEST_ROWS_FOR_THREADS else 1
    read = in_threads(lambda each: read_column(cells, each, conventions.kinds.get(each), conventions), names, n_jobs)
    columns = with_likely_missing(with_tick_lists(cells, dict(zip(names, read, strict=True)), conventions))
    frame = frame_of(columns)
    reasons = in_threads(lambda each: reason_to_leave_out(each, columns[each].values), names, n_jobs)
    left_out = {
        each: reason or IGNORED for each, reason in zip(names, reasons, strict=True) if reason or each in cells.ignored
    }
    identifier = identifier_of(frame, left_out)

    notes = [as_note(note, "layout") for note in cells.notes]
    notes += unmatched_missing_notes(columns, conventions)
    notes += by_column({each: column.remarks for each, column in columns.items()})
    notes += by_column(
        {each: [Note(f"left out of the model to begin with ({why})", "left_out")] for each, why in left_out.items()}
    )
    remarks = {each: column.remarks for each, column in columns.items() if isinstance(column.values, np.ndarray)}
    layout, other = cells.layout, other_mark(conventions.decimal)
    settings = ReadingSettings(
        missing=conventions.missing,
        # Where numbers are stored as numbers, the file says nothing about how its owner writes them.
        decimal=conventions.decimal if any(column.decimal for column in columns.values()) else None,
        other_decimal=tuple(each for each, column in columns.items() if column.decimal == other),
        strict=conventions.strict and any(column.contrary for column in columns.values()),
        separator=layout.separator,
        encoding=layout.encoding,
        sheet=layout.sheet,
        identifier=identifier,
    )
    return Table(frame, notes, name, layout, left_out, cells.target, conventions, identifier, settings, cells, remarks)


def guess_decimal(cells: Cells) -> tuple[str, list[str]]:
    """The decimal mark of a text file, with a note if none of its numbers settles it."""
    if cells.layout.separator is None:
        return ".", []
    sample = text_sample(cells, list(cells.columns))
    if evident := evident_decimal(sample):
        return evident, []
    doubtful = sample.filter(pa.array(fit_pattern(sample, AMBIGUOUS)))
    if cells.layout.separator != ";" or not len(doubtful):
        return ".", []
    # Semicolons are what spreadsheets write where the comma is the decimal mark, but they prove nothing.
    example = doubtful[0].as_py()
    mark = "," if "," in example else "."
    return mark, [
        Note(f"{quoted(example)} is read as a decimal; if it means thousands, set the decimal mark.", "doubt")
    ]


def text_sample(cells: Cells, names: list[str]) -> Texts:
    """Some of the cells that were written as text, from all over each of these columns."""
    if len(names) * 200 <= SAMPLE_CELLS:
        samples = [sampled(cells.typed_texts(name), 200) for name in names]
    else:
        samples = [chunk for name in names for chunk in cells.typed_texts(name)[: SAMPLE_CELLS // len(names)].chunks]
        samples = [pa.chunked_array(samples, pa.string()).combine_chunks()]
    return trimmed(pa.chunked_array(samples, pa.string()))


def check_options(decimal: str | None, header_row: int | None, kinds: Mapping[str, Kind], odd_rows: str | None) -> None:
    if header_row is not None and (not isinstance(header_row, int) or header_row < 0):
        raise InputError(f"The header row must be a line number from 1, or 0 for no header, not {quoted(header_row)}.")
    choices = [
        ("The decimal mark", decimal, (".", ",")),
        ("odd_rows", odd_rows, get_args(OddRows)),
        *((f"The kind of {quoted(column)}", kind, get_args(Kind)) for column, kind in kinds.items()),
    ]
    for subject, value, allowed in choices:
        if value is not None and value not in allowed:
            raise InputError(f"{subject} must be {' or '.join(map(quoted, allowed))}, not {quoted(value)}.")
