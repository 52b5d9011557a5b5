"""What a sheet shows that its bare values do not: per cent signs, leading zeros and, in ODS, merged cells."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TypeAlias
from xml.etree.ElementTree import Element, iterparse

from .stored import number_text

Place: TypeAlias = tuple[int, int]  # a row and a column, from 0

PER_CENT = "0%"
XLSX_HAS_FORMATS = re.compile(rb'numFmtId="(9|10)"|formatCode="([^"]*%|00+[";])')
ODS_HAS_FORMATS = re.compile(rb'"percentage"|<text:p>0\d|-spanned=')
LITERAL = re.compile(r'"[^"]*"|[\\_*].')
ZEROS = re.compile(r"00+(?=;|$)")
TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"


@dataclass(frozen=True)
class SheetFormats:
    """`numbers` holds PER_CENT, or a run of zeros, for each cell shown so. `merged` holds first and last places."""

    numbers: dict[Place, str] = field(default_factory=dict)
    merged: list[tuple[Place, Place]] = field(default_factory=list)


def as_shown(number: float, number_format: str) -> str:
    """The number in full, however few decimals the sheet shows."""
    if number_format == PER_CENT:
        return f"{number * 100:.15g}%"
    return number_text(number).zfill(len(number_format)) if number.is_integer() else number_text(number)


def sheet_formats(data: bytes, sheet: str, last: Place) -> SheetFormats:
    """The formats up to the `last` cell of an xlsx or ODS sheet. Looking is slow, so first see if there are any."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.namelist()
        if "xl/styles.xml" in parts and XLSX_HAS_FORMATS.search(archive.read("xl/styles.xml")):
            return SheetFormats(dict(_xlsx_formats(data, sheet, last)))
        if "content.xml" in parts and ODS_HAS_FORMATS.search(content := archive.read("content.xml")):
            return _ods_formats(content, sheet, last)
    return SheetFormats()


def _xlsx_formats(data: bytes, sheet: str, last: Place) -> Iterator[tuple[Place, str]]:
    import openpyxl  # It takes a while to import, and most workbooks do not need it.

    with warnings.catch_warnings(action="ignore"):  # about features of Excel that it does not keep
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
        for row in book[sheet].iter_rows(max_row=last[0] + 1, max_col=last[1] + 1):
            for cell in row:
                if cell.value is not None and cell.number_format != "General":
                    if "%" in LITERAL.sub("", cell.number_format):
                        yield (cell.row - 1, cell.column - 1), PER_CENT
                    elif zeros := ZEROS.match(cell.number_format):
                        yield (cell.row - 1, cell.column - 1), zeros[0]


def _ods_formats(content: bytes, sheet: str, last: Place) -> SheetFormats:
    formats = SheetFormats()
    for (row, column), cell in _ods_cells(content, sheet, last):
        shown = "".join(cell.itertext())
        if cell.get(VALUE_TYPE) == "percentage":
            formats.numbers[row, column] = PER_CENT
        elif re.fullmatch(r"0\d+", shown):
            formats.numbers[row, column] = "0" * len(shown)
        down, across = (int(cell.get(f"{TABLE}number-{way}-spanned", 1)) for way in ("rows", "columns"))
        if down * across > 1:
            formats.merged.append(((row, column), (row + down - 1, column + across - 1)))
    return formats


def _ods_cells(content: bytes, sheet: str, last: Place) -> Iterator[tuple[Place, Element]]:
    """Each cell that has a value, in its place. The format writes a run of like rows or cells only once."""
    current, top = None, 0
    for event, element in iterparse(io.BytesIO(content), ("start", "end")):
        if (event, element.tag) == ("start", f"{TABLE}table"):
            current, top = element.get(f"{TABLE}name"), 0
        elif (event, element.tag) == ("end", f"{TABLE}table-row"):
            bottom, left = top + int(element.get(f"{TABLE}number-rows-repeated", 1)), 0
            for cell in element if current == sheet else ():
                right = left + int(cell.get(f"{TABLE}number-columns-repeated", 1))
                if cell.get(VALUE_TYPE):
                    for row in range(top, min(bottom, last[0] + 1)):
                        yield from (((row, column), cell) for column in range(left, min(right, last[1] + 1)))
                left = right
            top = bottom
            element.clear()
