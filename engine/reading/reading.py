"""From a file to a `Table`."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import IO, get_args

import pandas as pd
import pyarrow as pa

from ..errors import InputError
from ..threads import in_threads
from ..wording import by_column, quoted
from .cells import Cells, matching, spread, trimmed
from .columns import read_column
from .formats.delimited import read_delimited
from .formats.parquet import is_parquet, read_parquet
from .formats.text import code_page_notes, tidy_text, to_utf8
from .formats.weka import is_arff, read_arff
from .formats.workbook import WORKBOOK_SIGNATURES, read_workbook
from .matching import find_columns
from .numbers import AMBIGUOUS, evident_decimal
from .odd_rows import OddRows, settle_odd_rows
from .roles import reason_to_leave_out
from .table import DEFAULT_MISSING, Conventions, Kind, Table


def read_table(
    source: str | os.PathLike | IO,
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
    """Read delimited text, a workbook, Parquet or ARFF from a path or an open file.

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
    _check_options(decimal, header_row, kinds, odd_rows)
    is_path = isinstance(source, str | os.PathLike)
    content, file_name = _content(source)
    name = name or file_name
    if not content:
        raise InputError("The file is empty.")

    if isinstance(content, bytes) and content.startswith(WORKBOOK_SIGNATURES):
        cells = read_workbook(content, sheet, header_row, decimal or ".", limited=not is_path)
    elif isinstance(content, bytes) and is_parquet(content):
        cells = read_parquet(content, limited=not is_path)
    else:
        cells = _read_text(content, encoding, separator, header_row)

    mark, doubts = (decimal, []) if decimal else _guess_decimal(cells)
    if cells.layout.header_row is not None:
        cells = settle_odd_rows(cells, odd_rows, mark)
    if not len(cells.lines) or not cells.columns:
        left_out = [note for note in cells.notes if note.startswith("Left out")]
        raise InputError(" ".join(["The table has column names but no rows of data.", *left_out[:1]]))
    words = (missing,) if isinstance(missing, str) else tuple(map(str, missing))
    chosen = {found: kinds[given] for given, found in find_columns(kinds, list(cells.columns), name).items()}
    conventions = Conventions(mark, decimal is not None, words, merge_spellings, chosen)
    return _typed(replace(cells, notes=(*cells.notes, *doubts)), conventions, name)


def with_kinds(table: Table, kinds: Mapping[str, Kind]) -> Table:
    """The table with some columns switched between numeric and categorical, without opening its file again."""
    conventions = replace(table.conventions, kinds={**table.conventions.kinds, **kinds})
    switched = _typed(table.cells, conventions, table.name)
    for name in kinds:
        if table.frame[name].count() and not switched.frame[name].count():
            raise InputError(f"{quoted(name)} holds no numbers, so it stays categorical.")
    return replace(switched, target=table.target)


def _read_text(content: bytes | str, given: str | None, separator: str | None, header_row: int | None) -> Cells:
    text, encoding = to_utf8(content, given) if isinstance(content, bytes) else (content.encode(errors="replace"), None)
    text = tidy_text(text)
    cells = read_arff(text, encoding) if is_arff(text) else read_delimited(text, encoding, separator, header_row)
    guesses = code_page_notes(text, encoding) if encoding and not given else []
    return replace(cells, notes=(*guesses, *cells.notes))


def _typed(cells: Cells, conventions: Conventions, name: str) -> Table:
    names = list(cells.columns)
    read = in_threads(lambda each: read_column(cells, each, conventions.kinds.get(each), conventions), names, n_jobs=-1)
    columns = dict(zip(names, read, strict=True))
    frame = pd.DataFrame({each: column.values for each, column in columns.items()}, copy=False)
    reasons = in_threads(reason_to_leave_out, [column for _, column in frame.items()], n_jobs=-1)
    left_out = {each: reason for each, reason in zip(names, reasons, strict=True) if reason}
    notes = [*cells.notes, *by_column({each: column.remarks for each, column in columns.items()})]
    notes += by_column({each: [f"left out of the model to begin with ({reason})"] for each, reason in left_out.items()})
    return Table(frame, notes, name, cells.layout, left_out, conventions=conventions, _cells=cells)


def _guess_decimal(cells: Cells) -> tuple[str, list[str]]:
    """The decimal mark of a text file, with a note if none of its numbers settles it."""
    if cells.layout.separator is None or not cells.columns:
        return ".", []
    samples = [spread(column, 200) for column in cells.columns.values()]
    sample = trimmed(pa.chunked_array(samples, pa.string()))
    if evident := evident_decimal(sample):
        return evident, []
    doubtful = sample.filter(pa.array(matching(sample, AMBIGUOUS)))
    if cells.layout.separator != ";" or not len(doubtful):
        return ".", []
    # Semicolons are what spreadsheets write where the comma is the decimal mark, but they prove nothing.
    example = doubtful[0].as_py()
    mark = "," if "," in example else "."
    return mark, [f"{quoted(example)} is read as a decimal; if it means thousands, set the decimal mark."]


def _content(source: str | os.PathLike | IO) -> tuple[bytes | str, str]:
    """What a path or an open file holds, and its name."""
    if isinstance(source, str | os.PathLike):
        path = Path(source).expanduser()
        try:
            return path.read_bytes(), path.name
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or "not a usable path"
            raise InputError(f"Cannot open “{source}”: {cause.lower()}.") from None
    if not hasattr(source, "read"):
        raise InputError(f"Give a path or an open file to read, not {type(source).__name__}.")
    try:
        return source.read(), Path(str(getattr(source, "name", "table"))).name
    except UnicodeDecodeError:
        raise InputError("The file was opened with the wrong encoding: open it in binary mode.") from None


def _check_options(
    decimal: str | None, header_row: int | None, kinds: Mapping[str, Kind], odd_rows: str | None
) -> None:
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
