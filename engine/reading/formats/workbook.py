"""Excel and OpenDocument spreadsheets."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice

import numpy as np
import pyarrow as pa
from python_calamine import CalamineSheet, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from ...errors import InputError
from ...wording import quoted, require_name
from ..cells import BYTES_A_CELL, Cells, Layout, check_unpacked, check_width
from ..header import HEAD_ROWS, Record, find_header, named_columns

ZIP_SIGNATURE = b"PK\x03\x04"
WORKBOOK_SIGNATURES = (ZIP_SIGNATURE, b"\xd0\xcf\x11\xe0")


def read_workbook(data: bytes, sheet: str | None, header_row: int | None, decimal: str, limited: bool) -> Cells:
    with _damage_reported():
        if data.startswith(ZIP_SIGNATURE):
            _check_archive(data, limited)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = tuple(each.name for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet)
        if sheet is not None:
            require_name(sheet, sheets, "sheet")
        chosen = _main_sheet(book, sheets) if sheet is None else book.get_sheet_by_name(sheet)
        check_width(chosen.width)
        check_unpacked(chosen.height * chosen.width * BYTES_A_CELL)
        rows = [[_written(cell, decimal) for cell in row] for row in chosen.to_python()]
    if not rows:
        raise InputError(f"The sheet {quoted(chosen.name)} is empty.")

    top = (chosen.start or (0, 0))[0] + 1
    records = (Record.of(line, row, line + 1) for line, row in enumerate(rows, top) if line >= (header_row or 0))
    header = find_header(list(islice((record for record in records if record.filled), HEAD_ROWS)), header_row, "row")
    body = rows[header.first_data_line - top :]
    columns = [pa.chunked_array([[row[position] for row in body]], pa.string()) for position in range(chosen.width)]
    named, notes = named_columns(header, columns)
    if sheet is None and len(sheets) > 1:
        notes.insert(0, f"Read the sheet {quoted(chosen.name)}, one of {len(sheets)}.")
    layout = Layout(header_row=header.line, sheet=chosen.name, sheets=sheets)
    return Cells(named, header.first_data_line + np.arange(len(body)), layout, tuple(notes))


def _check_archive(data: bytes, limited: bool) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
    if not any(member.filename.startswith(("xl/", "content.xml")) for member in members):
        raise InputError("The file is a zip archive or a document, not a workbook: take the table out of it first.")
    if limited:
        check_unpacked(sum(member.file_size for member in members))


def _main_sheet(book: CalamineWorkbook, sheets: tuple[str, ...]) -> CalamineSheet:
    """The first sheet on show that is not small beside the largest, as a cover or a page of notes is."""
    hidden = {each.name for each in book.sheets_metadata if each.visible != SheetVisibleEnum.Visible}
    shown = [name for name in sheets if name not in hidden] or list(sheets)
    if len(shown) > 1:
        sizes = {sheet.name: sheet.height * (sheet.width - 1) for sheet in map(book.get_sheet_by_name, shown)}
        shown = [name for name in shown if 3 * sizes[name] >= max(sizes.values())]
    return book.get_sheet_by_name(shown[0])


def _written(cell: object, decimal: str) -> str:
    if isinstance(cell, float):
        # Spreadsheets show 15 digits; beyond them lies only rounding error, as in 0.1 + 0.2.
        return f"{cell:.0f}" if cell.is_integer() and abs(cell) < 1e18 else f"{cell:.15g}".replace(".", decimal)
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
