"""From a file to a `Table`."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Literal, get_args

import msgspec
import pandas as pd
import pyarrow as pa

from ..errors import InputError
from ..threads import in_threads
from ..wording import Note, as_note, by_column, quoted
from .cells import Cells, Texts, fit_pattern, sampled, trimmed
from .columns import frame_of, n_jobs_for, read_column, read_columns, unmatched_missing_notes, words_of
from .dates import DateOrder
from .files import PathOrFile, find_cells, open_file
from .formats.stored import frame_cells
from .names import find_columns
from .numbers import AMBIGUOUS, evident_decimal, looks_numeric, other_mark
from .odd_rows import settle_odd_rows
from .roles import FEWEST_ROWS_TO_LEAVE_OUT, FREE_TEXT, IDENTIFIER, identifier_of, reason_to_leave_out
from .settings import DEFAULT_MISSING, OddRows, ReadingSettings
from .spellings import tidied
from .table import Conventions, Kind, Table, kind_of
from .typed_column import TypedColumn

SAMPLE_CELLS = 50_000
MOST_COLUMNS_TRIED = 100


def read_table(
    source: PathOrFile,
    *,
    separator: str | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    header_row: int | None = None,
    sheet: str | None = None,
    kinds: Mapping[str, Kind] | None = None,
    dates: DateOrder | Literal["auto"] | None = "auto",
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
    kinds: "numeric", "categorical" or "date", by column name.
    dates: "day_first" or "month_first", for dates such as 01/02/2024.
    missing: texts that mean "no value" in any column; by default "?", and NA or the like if it marks missing numbers.
    merge_spellings: whether yes, Yes and YES are one category.
    odd_rows: "keep" or "skip" all ragged, totals and units rows.
    name: what to call the table, if not by its file's name.
    """
    kinds = kinds or {}
    check_options(decimal, header_row, kinds, odd_rows, dates)
    file = open_file(source, name)
    cells = find_cells(file, separator, encoding, header_row, sheet)
    mark, doubts = (decimal, []) if decimal else guess_decimal(cells)
    cells = usable_rows(cells, odd_rows, mark)
    chosen = {found: kinds[given] for given, found in find_columns(kinds, list(cells.columns), file.name).items()}
    conventions = Conventions(mark, decimal is not None, merge_spellings=merge_spellings, kinds=chosen)
    conventions = replace(conventions.with_missing(missing), dates=date_order(dates))
    # What was worked out is worked out afresh for the next file, which may have other titles or another sheet.
    header_row = header_row if cells.layout.header_row else cells.layout.header_row
    given = ReadingSettings(header_row=header_row, odd_rows=odd_rows, encoding=encoding, sheet=sheet)
    table = typed_table(replace(cells, notes=(*cells.notes, *doubts)), conventions, file.name, given)
    _check_kinds(table, chosen)
    return table


def read_frame(frame: pd.DataFrame) -> Table:
    """A DataFrame's columns, read by a file's rules, under their labels as text."""
    return typed_table(frame_cells(frame), Conventions(), "The table")


def with_kinds(table: Table, kinds: Mapping[str, Kind]) -> Table:
    """The table with some columns read as other kinds, without opening its file again."""
    conventions = replace(table.conventions, kinds={**table.conventions.kinds, **kinds})
    switched = typed_table(table.cells, conventions, table.name, table.settings)
    _check_kinds(switched, kinds)
    return replace(switched, target=table.target)


def _check_kinds(table: Table, kinds: Mapping[str, Kind]) -> None:
    """Refuse a kind that has made all of a column's values missing."""
    for name, kind in kinds.items():
        if not table.frame[name].count():
            found = pd.Series(read_column(table.cells, name, None, table.conventions).values)
            if found.count() and kind != "categorical":
                values = "dates" if kind == "date" else "numbers"
                raise InputError(f"{quoted(name)} holds no {values}, so its kind stays {kind_of(found)}.")


def date_order(dates: DateOrder | Literal["auto"] | None) -> DateOrder | None:
    return None if dates == "auto" else dates


def usable_rows(cells: Cells, odd_rows: OddRows | None, decimal: str) -> Cells:
    """The cells without the rows that are not data. Some must be left."""
    if cells.layout.header_row is not None:
        cells = settle_odd_rows(cells, odd_rows, decimal)
    if not len(cells.lines) or not cells.columns:
        causes = [note for note in cells.notes if as_note(note, "layout").kind == "odd_rows"]
        raise InputError(" ".join(["The table has column names but no rows of data.", *causes[:1]]))
    return cells


def typed_table(cells: Cells, conventions: Conventions, name: str, given: ReadingSettings | None = None) -> Table:
    """The cells as numbers, dates and categories. `given` holds the settings under which the cells were found."""
    columns, conventions = read_columns(cells, conventions)
    frame = frame_of(columns)

    def reason(name: str) -> str | None:
        return cells.left_out.get(name) or columns[name].left_out or reason_to_leave_out(name, columns[name].values)

    reasons = zip(columns, in_threads(reason, list(columns), n_jobs_for(cells)), strict=True)
    left_out = {each: why for each, why in reasons if why}
    identifier = identifier_of(frame, left_out)
    for each, why in left_out.items() if len(frame) >= FEWEST_ROWS_TO_LEAVE_OUT else ():
        if why in (IDENTIFIER, FREE_TEXT) and each not in conventions.kinds and kind_of(frame[each]) == "categorical":
            frame[each] = frame[each].astype("str")  # `fit` learns any pandas category, and weighs up text

    notes = [as_note(note, "layout") for note in cells.notes]
    notes += unmatched_missing_notes(columns, conventions)
    notes += by_column({each: column.remarks for each, column in columns.items()})
    notes += by_column(
        {each: [Note(f"left out of the model to begin with ({why})", "left_out")] for each, why in left_out.items()}
    )
    remarks = {each: column.remarks for each, column in columns.items() if column.values.dtype.kind in "if"}
    layout, other = cells.layout, other_mark(conventions.decimal)
    settings = msgspec.structs.replace(
        given or ReadingSettings(),
        missing=conventions.missing,
        # Where numbers are stored as numbers, the file says nothing about how its owner writes them.
        decimal=conventions.decimal if any(column.decimal for column in columns.values()) else None,
        other_decimal=tuple(each for each, column in columns.items() if column.decimal == other),
        strict=conventions.strict and any(column.contrary for column in columns.values()),
        separator=layout.separator,
        identifier=identifier,
        units=tuple((each, column.unit) for each, column in columns.items() if column.unit),
        date_orders=tuple((each, column.date_order) for each, column in columns.items() if column.date_order),
        missing_words=tuple((each, words) for each in remarks if (words := _missing_words(columns[each]))),
    )
    return Table(frame, notes, name, layout, left_out, cells.target, conventions, identifier, settings, cells, remarks)


def _missing_words(column: TypedColumn) -> tuple[str, ...]:
    """The words for a missing value in a column, but for markers such as -999."""
    return tuple(sorted(word for word in words_of("missing", column) if not looks_numeric(word)))


def guess_decimal(cells: Cells) -> tuple[str, list[str]]:
    """The decimal mark of a text file, with a note if none of its numbers settles it."""
    if cells.layout.separator is None:
        return ".", []
    sample = text_sample(cells, list(cells.columns))
    if evident := evident_decimal(sample):
        return evident, []
    doubtful = sample.filter(fit_pattern(sample, AMBIGUOUS))
    if not len(doubtful):
        return ".", []
    example = doubtful[0].as_py()
    mark = "," if "," in example else "."
    if any(_counts_thousands(text_sample(cells, [name])) for name in list(cells.columns)[:MOST_COLUMNS_TRIED]):
        mark, reading = other_mark(mark), "is read as thousands; if it is a decimal"
    elif cells.layout.separator == ";":  # Spreadsheets write semicolons where the decimal mark is a comma.
        reading = "is read as a decimal; if it means thousands"
    else:
        return ".", []
    is_usual = mark == "." and cells.layout.separator != ";"
    return mark, [] if is_usual else [Note(f"{quoted(example)} {reading}, set the decimal mark.", "doubt")]


def _counts_thousands(texts: Texts) -> bool:
    """Whether a column is like 640, 950 and 1.200: a mark stands wherever a number passes three digits."""
    n_hundreds = len(texts.filter(fit_pattern(texts, r"\D*[1-9]\d\d\D*")).unique())
    is_marked = fit_pattern(texts, AMBIGUOUS).any() and not fit_pattern(texts, r"\D*\d{4,}\D*").any()
    return bool(is_marked and n_hundreds > 1)


def text_sample(cells: Cells, names: list[str]) -> Texts:
    """Some of the cells that were written as text, from all over each of these columns."""
    if len(names) * 200 <= SAMPLE_CELLS:
        samples = [sampled(cells.typed_texts(name), 200) for name in names]
    else:
        samples = [chunk for name in names for chunk in cells.typed_texts(name)[: SAMPLE_CELLS // len(names)].chunks]
    return tidied(trimmed(pa.chunked_array(samples, pa.string()).combine_chunks()))


def check_options(
    decimal: str | None, header_row: int | None, kinds: Mapping[str, Kind], odd_rows: str | None, dates: str | None
) -> None:
    if header_row is not None and (not isinstance(header_row, int) or header_row < 0):
        raise InputError(f"The header row must be a line number from 1, or 0 for no header, not {quoted(header_row)}.")
    choices = [
        ("The decimal mark", decimal, (".", ",")),
        ("dates", dates, ("auto", *get_args(DateOrder))),
        ("odd_rows", odd_rows, get_args(OddRows)),
        *((f"The kind of {quoted(column)}", kind, get_args(Kind)) for column, kind in kinds.items()),
    ]
    for subject, value, allowed in choices:
        if value is not None and value not in allowed:
            raise InputError(f"{subject} must be {' or '.join(map(quoted, allowed))}, not {quoted(value)}.")
