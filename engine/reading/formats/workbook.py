"""Excel and OpenDocument spreadsheets."""

import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any
from zipfile import BadZipFile

import numpy as np
from python_calamine import CalamineSheet, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from ...errors import InputError
from ...wording import Note, counted, quoted, require_name
from ..cells import (
    BYTES_A_CELL,
    LARGEST_EXACT,
    Cells,
    Layout,
    StoredColumn,
    check_expansion,
    check_unpacked,
    check_width,
)
from ..head import HeadRow, first_rows
from ..header import find_header, headed_cells
from ..numbers import PER_CENT
from ..settings import ReadingSettings
from .packed import ZIP_SIGNATURE
from .sheet_details import STRAY_CELLS, Address, Package, SheetDetails, as_shown
from .stored import mixed_column, stored_number_text

WORKBOOK_SIGNATURES = (ZIP_SIGNATURE, b"\xd0\xcf\x11\xe0")
MOST_SHEETS_COMPARED = 200


class ShownNumber(float):
    """A stored number, with the text that its cell's format shows."""

    text: str


def read_workbook(
    data: bytes, sheet: str | None, header_row: int | None, limited: bool, settings: ReadingSettings
) -> Cells:
    """One sheet's cells. `settings` are those of the training table, if there is one."""
    with _damage_reported():
        package = Package(data)
        if limited:
            check_unpacked(package.size)
        package.check_opening()
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = tuple(each.name for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet)
        hidden = {each.name for each in book.sheets_metadata if each.visible != SheetVisibleEnum.Visible}
        visible = (tuple(name for name in sheets if name not in hidden) or sheets)[:MOST_SHEETS_COMPARED]
        if sheet is not None:
            require_name(sheet, sheets, "sheet")
        chosen = _load(book, package, _main_sheet(book, package, visible) if sheet is None else sheet)
        package.check_calculated(chosen.name)
        check_width(chosen.width)
        check_expansion(chosen.height * chosen.width * BYTES_A_CELL, package.size, STRAY_CELLS)
        rows: list[list[Any]] = chosen.to_python()
        merged = [] if package.is_ods else chosen.merged_cell_ranges  # `_details` finds an ODS sheet's
    if not rows:
        raise InputError(f"The sheet {quoted(chosen.name)} is empty.")

    notes = [f"Read the sheet {quoted(chosen.name)}, one of {len(sheets):,}."] if sheets[1:] else []
    origin = chosen.start or (0, 0)
    details = _details(package, chosen, notes)
    if settings.formatted:
        _apply_formats(rows, origin, details.formats, settings.whole_per_cents)
    if n_filled := sum(_fill(rows, origin, first, last) for first, last in [*merged, *details.merged]):
        notes.append(f"Filled {counted(n_filled, 'cell')} with the value of the merged cell that covers each.")
    if details.n_hidden_rows:
        notes.append(Note(f"Read all rows, though the sheet hides or filters out {details.n_hidden_rows:,}.", "doubt"))

    top = origin[0] + 1
    numbered = ((line, row) for line, row in enumerate(rows, top) if line >= (header_row or 0))
    head = first_rows(HeadRow.of(line, list(map(_written, row)), line + 1) for line, row in numbered)
    header = find_header(head, header_row, "row")
    body = rows[header.first_data_line - top :]
    columns = [_column([row[position] for row in body]) for position in range(chosen.width)]
    layout = Layout(header_row=header.line, sheet=chosen.name, sheets=sheets, visible_sheets=visible)
    cells = headed_cells(header, columns, header.first_data_line + np.arange(len(body)), layout)
    return replace(cells, notes=(*notes, *cells.notes))


def _column(values: list[Any]) -> StoredColumn:
    types = set(map(type, values))
    if types <= {str}:
        return mixed_column(values, ())
    column = mixed_column(list(map(_written, values)), list(map(_rounded, values)))
    shown = [value for value in values if type(value) is ShownNumber] if ShownNumber in types else []
    if any(value.text.endswith("%") for value in shown):
        return column._replace(unit=PER_CENT)
    is_code = any(value.text != stored_number_text(value) for value in shown)
    is_code |= column.numbers is not None and bool(np.any((column.numbers >= LARGEST_EXACT) & (column.numbers < 1e18)))
    return column._replace(categories=[]) if is_code else column


def _load(book: CalamineWorkbook, package: Package, name: str) -> CalamineSheet:
    package.check_cost(name)
    return book.get_sheet_by_name(name, load_merged_cells=not package.is_ods)


def _details(package: Package, sheet: CalamineSheet, notes: list[str]) -> SheetDetails:
    """A fault in the styles, which calamine passes over, costs only the details, and adds a note."""
    try:
        return package.details(sheet.name)
    except (SyntaxError, ValueError, LookupError, BadZipFile, zlib.error):
        notes.append(Note("The cells' formats cannot be read, so codes may have lost their leading zeros.", "doubt"))
        return SheetDetails()


def _apply_formats(rows: list[list[Any]], origin: Address, formats: dict[Address, str], whole_per_cents: bool) -> None:
    for (row, column), number_format in formats.items():
        row, column = row - origin[0], column - origin[1]
        if 0 <= row < len(rows) and 0 <= column < len(rows[0]) and type(value := rows[row][column]) in (float, int):
            shown = ShownNumber(value * 100 if whole_per_cents and number_format == PER_CENT else value)
            shown.text = as_shown(float(value), number_format)
            rows[row][column] = shown


def _fill(rows: list[list[Any]], origin: Address, first: Address, last: Address) -> int:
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


def _main_sheet(book: CalamineWorkbook, package: Package, names: tuple[str, ...]) -> str:
    """The first sheet that is not small beside the largest, as a cover or a page of notes is."""
    if len(names) == 1:
        return names[0]
    sizes = [sheet.height * (sheet.width - 1) for sheet in (_load(book, package, name) for name in names)]
    return next(name for name, size in zip(names, sizes, strict=True) if 3 * size >= max(sizes))


def _written(cell: object) -> str:
    if isinstance(cell, float):
        return cell.text if isinstance(cell, ShownNumber) else stored_number_text(cell)
    return str(cell).upper() if isinstance(cell, bool) else str(cell)


def _rounded(cell: object) -> object:
    """A number to the 15 digits that a spreadsheet keeps."""
    if not isinstance(cell, float):
        return cell
    return float(cell) if cell.is_integer() else float(f"{cell:.15g}")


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
            raise InputError(f"A sheet spans more cells than the limit of 100 million: {STRAY_CELLS}.") from None
        raise InputError("The workbook is damaged or cut short: save or download it again.") from error
