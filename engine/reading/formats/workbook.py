"""Excel and OpenDocument spreadsheets."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
from python_calamine import CalamineSheet, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from ...errors import InputError
from ...wording import Note, counted, quoted, require_name
from ..cells import BYTES_A_CELL, Cells, Layout, check_unpacked, check_width
from ..header import find_header, headed_cells
from ..records import HeadRow, is_enough
from .cell_formats import Place, SheetFormats, as_shown, sheet_formats
from .packed import ZIP_SIGNATURE
from .stored import number_text

WORKBOOK_SIGNATURES = (ZIP_SIGNATURE, b"\xd0\xcf\x11\xe0")


class ShownNumber(str):
    """A stored number, written as its cell's format shows it."""


def read_workbook(data: bytes, sheet: str | None, header_row: int | None, limited: bool, formatted: bool) -> Cells:
    """One sheet's cells. If `formatted`, per cents and zero-padded codes are read as they are shown."""
    with _damage_reported():
        if limited and data.startswith(ZIP_SIGNATURE):
            check_unpacked(sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist()))
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = tuple(each.name for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet)
        if sheet is not None:
            require_name(sheet, sheets, "sheet")
        chosen = _main_sheet(book, sheets) if sheet is None else book.get_sheet_by_name(sheet)
        check_width(chosen.width)
        check_unpacked(chosen.height * chosen.width * BYTES_A_CELL)
        rows: list[list[Any]] = chosen.to_python()
        merged = chosen.merged_cell_ranges or []
    if not rows:
        raise InputError(f"The sheet {quoted(chosen.name)} is empty.")

    notes = [f"Read the sheet {quoted(chosen.name)}, one of {len(sheets)}."] if sheet is None and sheets[1:] else []
    origin = chosen.start or (0, 0)
    formats = _formats(data, chosen, notes)
    if formatted:
        _apply_formats(rows, origin, formats.numbers)
    if n_filled := sum(_fill(rows, origin, first, last) for first, last in [*merged, *formats.merged]):
        notes.append(f"Filled {counted(n_filled, 'cell')} with the value of the merged cell that covers each.")

    top = origin[0] + 1
    header = find_header(_head(rows, top, header_row), header_row, "row")
    body = rows[header.first_data_line - top :]
    columns, stored = [], {}
    for position in range(chosen.width):
        values = [row[position] for row in body]
        columns.append(pa.chunked_array([list(map(_written, values))], pa.string()))
        stored[position] = np.array([type(value) in (float, int, ShownNumber) for value in values], bool)
    layout = Layout(header_row=header.line, sheet=chosen.name, sheets=sheets)
    cells = headed_cells(header, columns, header.first_data_line + np.arange(len(body)), layout, stored)
    return replace(cells, notes=(*notes, *cells.notes))


def _head(rows: list[list[Any]], top: int, header_row: int | None) -> list[HeadRow]:
    head: list[HeadRow] = []
    for line, row in enumerate(rows, top):
        if line >= (header_row or 0) and (record := HeadRow.of(line, list(map(_written, row)), line + 1)).filled:
            head.append(record)
            if is_enough(head):
                break
    return head


def _formats(data: bytes, sheet: CalamineSheet, notes: list[str]) -> SheetFormats:
    """A fault in the styles, which calamine passes over, costs only the formats, and adds a note."""
    try:
        return (
            sheet_formats(data, sheet.name, sheet.end or (0, 0)) if data.startswith(ZIP_SIGNATURE) else SheetFormats()
        )
    except Exception:  # openpyxl has no error type of its own for this
        notes.append(Note("The cells' formats cannot be read, so a cell shown as 45% is 0.45.", "doubt"))
        return SheetFormats()


def _apply_formats(rows: list[list[Any]], origin: Place, formats: dict[Place, str]) -> None:
    for (row, column), number_format in formats.items():
        row, column = row - origin[0], column - origin[1]
        if min(row, column) >= 0 and type(value := rows[row][column]) in (float, int):
            rows[row][column] = ShownNumber(as_shown(float(value), number_format))


def _fill(rows: list[list[Any]], origin: Place, first: Place, last: Place) -> int:
    """Copy a merged cell's value to the cells that it covers, and return their number."""
    top, left = first[0] - origin[0], first[1] - origin[1]
    bottom, right = min(last[0] - origin[0] + 1, len(rows)), min(last[1] - origin[1] + 1, len(rows[0]))
    if not (0 <= top < bottom and 0 <= left < right) or (value := rows[top][left]) == "":
        return 0
    # Text across the start or the top of a table is a title, a group's name, a total's label or a footnote.
    if right - left > 1 and (left == 0 or top == 0):
        return 0
    for row in rows[top:bottom]:
        row[left:right] = [value] * (right - left)
    return (bottom - top) * (right - left) - 1


def _main_sheet(book: CalamineWorkbook, sheets: tuple[str, ...]) -> CalamineSheet:
    """The first sheet on show that is not small beside the largest, as a cover or a page of notes is."""
    hidden = {each.name for each in book.sheets_metadata if each.visible != SheetVisibleEnum.Visible}
    shown = [name for name in sheets if name not in hidden] or list(sheets)
    if len(shown) > 1:
        sizes = {sheet.name: sheet.height * (sheet.width - 1) for sheet in map(book.get_sheet_by_name, shown)}
        shown = [name for name in shown if 3 * sizes[name] >= max(sizes.values())]
    return book.get_sheet_by_name(shown[0])


def _written(cell: object) -> str:
    if isinstance(cell, float):
        return number_text(cell)
    return str(cell).upper() if isinstance(cell, bool) else str(cell)


@contextmanager
def _damage_reported() -> Iterator[None]:
    try:
        yield
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except PasswordError:
        raise InputError("The workbook has a password: save a copy without one.") from None
    # A fault inside calamine arrives as a Rust panic, which is not an Exception.
    except BaseException as error:
        if "limit exceeded" in str(error):
            raise InputError(
                "A sheet spans more cells than the limit of 100 million: delete any stray cells far from the table."
            ) from None
        raise InputError("The workbook is damaged or cut short: save or download it again.") from error
