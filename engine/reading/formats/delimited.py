"""CSV and its relatives."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from ...errors import InputError
from ...wording import on_lines
from ..cells import BYTES_A_CELL, Cells, Layout, StoredColumn, check_unpacked, check_width
from ..head import HeadRow, first_rows
from ..header import Header, find_header, headed_cells
from .separators import DECLARATION, check_separator, close_up, doubled_quotes, fixed_width_as_tabs, sniff_separator
from .text import excerpt

HEAD_BYTES = 2_000_000
BLOCK_BYTES_A_COLUMN = 4_000
LONGEST_ROW = 16 * 1024**2
MOST_RAGGED_ROWS = 200_000


def read_delimited(text: bytes, encoding: str | None, separator: str | None, header_row: int | None) -> Cells:
    if declaration := DECLARATION.match(text):
        separator = separator or declaration[1].decode()
        text = text[declaration.end() - 1 :]
    notes = []
    if (doubled := doubled_quotes(text)) is not None:
        text = doubled
        notes.append("Inside quoted cells, a backslash before a quotation mark is read as escaping it.")
    if separator in (None, " ") and (tabbed := fixed_width_as_tabs(text)):
        cells = read_delimited(tabbed, encoding, "\t", header_row)
        return replace(cells, layout=replace(cells.layout, separator=" "))
    if separator is None:
        separator = sniff_separator(text)
    check_separator(separator)
    text = close_up(text, separator)

    head = first_rows(_rows_from(header_row or 1, text, separator))
    if not head and len(text) > csv.field_size_limit() and text[:HEAD_BYTES].strip() and header_row in (None, 0, 1):
        raise InputError("The file does not start like a table: check its separator and quotation marks.")
    header = find_header(head, header_row, "line")
    widths = Counter(len(record.cells) for record in head if record.line >= header.first_data_line)
    width = max(_usual_width(widths, header), header.extent)
    check_width(width)

    start = _start_of_line(text, header.first_data_line)
    n_lines = _count_lines(text, start)
    # Short and empty lines are filled out, so a small file can stand for a great many cells.
    if n_lines * width > len(text):
        check_unpacked(n_lines * width * BYTES_A_CELL)
    columns, ragged = _parse(pa.py_buffer(text)[start:], separator, width, n_lines)
    lines, spanning = _line_numbers(columns, header.first_data_line, n_lines)
    if len(spanning) and spanning[-1] == lines[-1] and text.count(b'"', _start_of_line(text, lines[-1])) % 2:
        raise InputError(f"A quotation mark on line {lines[-1]:,} is never closed: remove it or close it.")

    cells = headed_cells(header, list(map(StoredColumn, columns)), lines, Layout(separator, encoding, header.line))
    if len(spanning):
        notes.append(f"A quoted cell runs over several lines, starting on {on_lines(spanning, 'line')}.")
    return replace(
        cells,
        notes=(*cells.notes, *notes),
        short=frozenset(int(lines[row]) for row, texts in ragged.items() if len(texts) < (header.extent or width)),
        long={int(lines[row]): texts[width:] for row, texts in ragged.items() if len(texts) > width},
    )


def _rows_from(start: int, text: bytes, separator: str) -> Iterator[HeadRow]:
    reader = csv.reader(io.StringIO(excerpt(text, HEAD_BYTES, _start_of_line(text, start))), delimiter=separator)
    line = start
    # A cell too long for the csv module ends the head early; the main parser reports it if it is a fault.
    with suppress(csv.Error):
        for cells in reader:
            yield HeadRow.of(line, cells, start + reader.line_num)
            line = start + reader.line_num


def _usual_width(widths: Counter[int], header: Header) -> int:
    """The commonest number of cells in a row; the header's own wins a tie."""
    widths[len(header.names)] += 1 if header.names else 0
    return max(widths, key=lambda width: (widths[width], width == len(header.names), width))


def _start_of_line(text: bytes, line: int) -> int:
    start = 0
    for _ in range(line - 1):
        start = text.find(b"\n", start) + 1
        if not start:
            return len(text)
    return start


def _count_lines(text: bytes, start: int) -> int:
    """Four times as quick as `bytes.count`."""
    octets = np.frombuffer(text, np.uint8)[start:]
    return sum(int(np.count_nonzero(part == ord("\n"))) for part in np.array_split(octets, len(octets) // 2**18 + 1))


def _parse(
    body: pa.Buffer, separator: str, width: int, n_lines: int
) -> tuple[list[pa.ChunkedArray], dict[int, list[str]]]:
    """Every row, cut or filled to `width` cells, and by position the cells of the rows that needed it."""
    names = [str(position) for position in range(width)]
    set_aside: dict[int, str] = {}
    # Each block costs something in every column, so a wide table gets few of them.
    block_size = max(1024**2, width * BLOCK_BYTES_A_COLUMN)

    def set_row_aside(row: arrow_csv.InvalidRow) -> str:
        set_aside[row.number - 1] = row.text
        return "skip" if len(set_aside) <= MOST_RAGGED_ROWS else "error"

    def parse(careful: bool) -> list[pa.ChunkedArray]:
        return arrow_csv.read_csv(
            pa.BufferReader(body if body.size else b"\n"),
            # Ragged rows are numbered only when one thread reads them.
            arrow_csv.ReadOptions(
                column_names=names, use_threads=not careful, block_size=LONGEST_ROW if careful else block_size
            ),
            arrow_csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=careful,
                ignore_empty_lines=False,
                invalid_row_handler=set_row_aside if careful else None,
            ),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        ).columns

    # Most files have one full row a line, and can be cut at any line end and read in parallel.
    with suppress(pa.ArrowInvalid):
        columns = parse(careful=False)
        if len(columns[0]) == n_lines:
            return columns, {}
    try:
        columns = parse(careful=True)
        ragged = {row: next(csv.reader([text], delimiter=separator)) for row, text in set_aside.items()}
    except (pa.ArrowInvalid, csv.Error):
        if len(set_aside) > MOST_RAGGED_ROWS:
            raise InputError(
                f"Over {MOST_RAGGED_ROWS:,} rows do not have the {width:,} cells that the first rows have: "
                "check the separator and the header row."
            ) from None
        raise InputError("A cell runs on and on, as after a quotation mark that is never closed: close it.") from None
    return _with_ragged_rows(columns, ragged), ragged


def _with_ragged_rows(columns: list[pa.ChunkedArray], ragged: dict[int, list[str]]) -> list[pa.ChunkedArray]:
    if not ragged:
        return columns
    is_ragged = np.zeros(len(columns[0]) + len(ragged), bool)
    is_ragged[list(ragged)] = True
    file_order = np.argsort(np.argsort(is_ragged, kind="stable"))
    merged = []
    for position, column in enumerate(columns):
        added = pa.array([cells[position] if position < len(cells) else "" for cells in ragged.values()], pa.string())
        merged.append(pa.chunked_array([*column.chunks, added]).take(file_order))
    return merged


def _line_numbers(columns: list[pa.ChunkedArray], first: int, n_lines: int) -> tuple[np.ndarray, np.ndarray]:
    """The line on which each row starts, and those of the rows that take up more than one."""
    breaks = np.zeros(len(columns[0]), np.int64)
    if n_lines != len(breaks):
        for column in columns:
            breaks += pc.count_substring(column, "\n").to_numpy()
    lines = first + np.arange(len(breaks)) + np.cumsum(breaks) - breaks
    return lines, lines[breaks > 0]
