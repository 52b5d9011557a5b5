"""The one place where CSV and workbooks are written. Text that a spreadsheet would run as a formula stays text."""

import codecs
import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import IO, Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import xlsxwriter

from ..arrays import Array
from ..reading import Table
from ..wording import quoted

# Spreadsheets skip leading space, and some take the full-width signs for the ordinary ones.
_FORMULA = r"^\s*[-+=@＝＋－＠]"
# A signed number as people write it, such as -1,234.5, -2e-3, -$5 or +4%; or a bare dash, which stands for "none".
_HARMLESS = r"^\s*(?:-+|[-+]|[-+] ?[$£€¥]?[.,]?\d[\d.,' ]*(?:[eE][-+]?\d+)?[%$£€¥]?)\s*$"

SHEET_ROWS, SHEET_COLUMNS, CELL_CHARACTERS = 1_048_576, 16_384, 32_767  # Excel's limits
MOST_WORKBOOK_CELLS = 5_000_000  # a workbook is put together in memory


@dataclass(frozen=True)
class CsvStyle:
    """What parts a CSV file's cells, and the decimal mark of the numbers that are added to it."""

    separator: str = ","
    decimal: str = "."

    @classmethod
    def of(cls, table: Table) -> "CsvStyle":
        """The style of the file that a table came from. Runs of spaces cannot hold an empty cell, so tabs stand in."""
        separator = table.layout.separator
        if separator is None:
            return cls()
        return cls("\t" if separator == " " else separator, table.conventions.decimal)


PLAIN_CSV = CsvStyle()


def to_csv(frame: pd.DataFrame) -> bytes:
    """A file to download. The index is written only if it has a name."""
    frame = frame.reset_index(allow_duplicates=True) if any(frame.index.names) else frame
    content = csv_block(as_block(frame), header=True)
    # Excel takes a file for UTF-8 only if it has a byte order mark.
    return content if content.isascii() else codecs.BOM_UTF8 + content


def as_block(frame: pd.DataFrame) -> pa.Table:
    """A frame as the writers take it: numbers and booleans as they are, and all else as text."""
    columns = [column if column.dtype.kind in "biuf" else column.astype("str") for _, column in frame.items()]
    return pa.table([pa.array(column) for column in columns], names=[str(name) for name in frame.columns])


def csv_block(block: pa.Table, header: bool, style: CsvStyle = PLAIN_CSV) -> bytes:
    """Some of a file's rows, in UTF-8."""
    # All the text is looked at in one pass, so that a wide block costs no more than a tall one of as many cells.
    columns, n_rows = block.columns, block.num_rows
    texts = _harmless([chunk for column in columns if _is_text(column) for chunk in column.chunks])
    cells, start = [], 0
    for column in columns:
        if _is_text(column):
            cells.append(texts[start : start + n_rows])
            start += n_rows
        else:
            cells.append(_numbers(column, style.decimal))
    file = io.StringIO()
    writer = csv.writer(file, delimiter=style.separator, lineterminator="\n")
    if header:
        writer.writerow(_harmless([pa.array(block.column_names, pa.string())]))
    writer.writerows(zip(*cells, strict=True))
    return file.getvalue().encode()


def _is_text(column: pa.ChunkedArray) -> bool:
    return column.type in (pa.string(), pa.large_string())


def _harmless(chunks: list[pa.Array]) -> list[str | None]:
    """The texts of all the chunks, with an apostrophe before any that a spreadsheet would run."""
    wide = pa.large_string()
    joined = pa.chunked_array([each if each.type == wide else each.cast(wide) for each in chunks], wide)
    # The csv module quotes a line feed but not a lone carriage return, which would start a new row.
    texts = pc.replace_substring_regex(joined.combine_chunks(), r"\r\n?", "\n")
    runs = pc.and_not(pc.match_substring_regex(texts, _FORMULA), pc.match_substring_regex(texts, _HARMLESS))
    return pc.if_else(runs, pc.utf8_replace_slice(texts, 0, 0, "'"), texts).to_numpy(zero_copy_only=False).tolist()


def _numbers(column: pa.ChunkedArray, decimal: str) -> list[Any]:
    numbers = column.to_pylist()
    return numbers if decimal == "." else [None if n is None else repr(n).replace(".", decimal) for n in numbers]


def why_no_workbook(row_numbers: Array, names: Sequence[str], texts: Mapping[str, pa.ChunkedArray]) -> str:
    """The reason that a table cannot be a workbook, or nothing if it can. `texts` are its columns of text."""
    n_rows, n_columns = len(row_numbers), len(names)
    if n_rows >= SHEET_ROWS or n_columns > SHEET_COLUMNS:
        return f"A sheet holds {SHEET_ROWS:,} rows of {SHEET_COLUMNS:,} columns, and this needs more: write CSV."
    if n_rows * n_columns > MOST_WORKBOOK_CELLS:
        return f"A workbook may have {MOST_WORKBOOK_CELLS:,} cells, and this has {n_rows * n_columns:,}: write CSV."
    limit = f"A workbook's cell holds {CELL_CHARACTERS:,} characters"
    for name in filter(_is_too_long, names):
        return f"{limit}, and the heading {quoted(name)} has more: write CSV."
    for name, column in texts.items():
        # No text has more characters than bytes, so only these few need be counted.
        for row in pc.indices_nonzero(pc.greater(pc.binary_length(column), CELL_CHARACTERS)).to_pylist():
            if _is_too_long(column[row].as_py()):
                return f"{limit}, and {quoted(name)} has more in row {row_numbers[row]:,}: write CSV."
    return ""


def _is_too_long(text: str) -> bool:
    """Excel counts in UTF-16, where an emoji is two characters."""
    return len(text.encode("utf-16-le")) > 2 * CELL_CHARACTERS


def write_workbook(file: IO[bytes], names: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Write an .xlsx file of one sheet. Text is stored as text, so it needs no apostrophe.

    The table must be one that `why_no_workbook` lets pass.
    """
    content = io.BytesIO()
    book = xlsxwriter.Workbook(content, {"in_memory": True, "nan_inf_to_errors": True, "use_zip64": True})
    sheet, bold = book.add_worksheet("Predictions"), book.add_format({"bold": True})
    sheet.freeze_panes(1, 0)
    for index, name in enumerate(names):
        sheet.write_string(0, index, name, bold)
    for line, row in enumerate(rows, 1):
        for index, cell in enumerate(row):
            if isinstance(cell, str) and cell:
                sheet.write_string(line, index, cell)
            elif not isinstance(cell, str | None):
                sheet.write(line, index, cell)
    book.close()
    file.write(content.getbuffer())
