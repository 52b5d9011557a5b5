"""What a sheet's XML tells that calamine does not: number formats, hidden rows, formulas, and the cost of loading."""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, reduce
from itertools import product
from typing import TypeAlias
from xml.etree.ElementTree import Element, ParseError, fromstring, iterparse

from ...errors import InputError
from ...wording import quoted
from ..cells import BYTES_A_CELL, check_expansion
from ..numbers import PER_CENT
from .packed import ZIP_SIGNATURE
from .stored import stored_number_text

Address: TypeAlias = tuple[int, int]  # a row and a column, from 0

STRAY_CELLS = "delete any stray cells far from the table"
LONG_TEXTS = "shorten the long texts that it repeats"
SMALL_SHEET_BYTES = 2_000_000
LONG_STRING = 500
LITERAL = re.compile(r'"[^"]*"|[\\_*].')
CODE = re.compile(r"\(?00+(?:[-/) ]+0+)*")  # as in 00000-0000
CONDITION = re.compile(r"\[<=(\d+)\](.*?);(.*)")
ODS_HAS_DETAILS = re.compile(rb'"percentage"|<text:p>0\d|-spanned=|table:visibility')
TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
SHEET, ROW, REPEATS = f"{TABLE}table", f"{TABLE}table-row", f"{TABLE}number-columns-repeated"
VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"


@dataclass
class SheetDetails:
    """`formats` holds PER_CENT, or a code's format, for each cell shown so. `merged` holds first and last cells."""

    formats: dict[Address, str] = field(default_factory=dict)
    merged: list[tuple[Address, Address]] = field(default_factory=list)
    n_hidden_rows: int = 0


def as_shown(number: float, number_format: str) -> str:
    """The number in full, however few decimals the sheet shows."""
    if number_format == PER_CENT:
        return f"{number * 100:.15g}%"
    if condition := CONDITION.fullmatch(number_format):
        number_format = condition[2 if number <= int(condition[1]) else 3]
    if not (number.is_integer() and number >= 0 and CODE.fullmatch(number_format)):
        return stored_number_text(number)
    digits = list(stored_number_text(number).zfill(number_format.count("0")))
    shown = [digits.pop() if mark == "0" else mark for mark in reversed(number_format)]
    return "".join([*digits, *reversed(shown)])


class Package:
    """The zip archive of an xlsx or ODS workbook. Other workbooks have no parts, and so no details."""

    def __init__(self, data: bytes) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(data)) if data.startswith(ZIP_SIGNATURE) else None
        self.size = sum(member.file_size for member in self._archive.infolist()) if self._archive else len(data)
        self.is_ods = self._archive is not None and "content.xml" in self._archive.NameToInfo
        self._last_read = "", b""

    def check_opening(self) -> None:
        """Refuse an ODS workbook that calamine would fill memory with: it spells out all sheets on opening it."""
        tops, widths, areas, n_characters = dict[str, int](), dict[str, int](), dict[str, int](), 0
        with suppress(ParseError):  # Other workbooks have no such part, and damage is for calamine to judge.
            for sheet, rows, _, cells in _ods_rows(self._part("content.xml")):
                if cells:
                    widths[sheet] = max(widths.get(sheet, 0), cells[-1][0].stop)
                    areas[sheet] = (rows.stop - tops.setdefault(sheet, rows.start)) * widths[sheet]
                    n_characters += len(rows) * sum(len(columns) * len(text) for columns, text, _ in cells)
        if areas:
            advice = f"on the sheet {quoted(max(areas, key=areas.__getitem__))}, {STRAY_CELLS}"
            check_expansion(sum(areas.values()) * BYTES_A_CELL, self.size, advice)
            check_expansion(n_characters, self.size, LONG_TEXTS)

    def check_cost(self, sheet: str) -> None:
        """Refuse an xlsx sheet that calamine would fill memory with: it spells out every cell of the range."""
        xml = self._sheet(sheet)
        # Looking at each cell is slow, so a large sheet gets that only if it declares no range, or a suspect one.
        declared = re.search(rb'dimension ref="\w+:([A-Z]+)(\d+)"', xml[:SMALL_SHEET_BYTES])
        n_declared = (_column_index(declared[1]) + 1) * int(declared[2]) if declared else 0
        is_suspect = len(xml) < SMALL_SHEET_BYTES or not 0 < n_declared <= len(xml)
        if is_suspect and (cells := re.findall(rb'\br="([A-Z]+)(\d+)"[^>/]*>(?!</)', xml)):
            rows, columns = [int(row) for _, row in cells], [_column_index(letters) for letters, _ in cells]
            n_cells = (max(rows) - min(rows) + 1) * (max(columns) - min(columns) + 1)
            check_expansion(n_cells * BYTES_A_CELL, self.size, f"on the sheet {quoted(sheet)}, {STRAY_CELLS}")
        if self._long_strings:
            used = re.findall(rb'\bt="s"[^>]*>\s*<(?:\w+:)?v>(\d+)', xml)
            n_bytes = sum(self._long_strings.get(int(index), 0) for index in used)
            check_expansion(n_bytes, self.size, LONG_TEXTS)

    def check_calculated(self, sheet: str) -> None:
        """Refuse a sheet whose formulas all hold what a program writes when it leaves calculating to a spreadsheet."""
        xml = self._sheet(sheet)
        results = set(re.findall(rb"</(?:\w+:)?f>\s*(?:<(?:\w+:)?v>([^<]*))?", xml)) if b"f>" in xml else set()
        is_put_off = re.search(rb'fullCalcOnLoad="(1|true)', self._part("xl/workbook.xml"))
        if is_put_off and results and results <= {b"", b"0"}:
            raise InputError("The workbook's formulas were never calculated: open it in a spreadsheet, and save it.")

    def details(self, sheet: str) -> SheetDetails:
        if ODS_HAS_DETAILS.search(content := self._part("content.xml")):
            return _ods_details(content, sheet)
        xml, formats = self._sheet(sheet), self._formats()
        hidden = re.findall(rb'row [^>]*hidden="(?:1|true)"', xml) if b"hidden=" in xml else []
        details = SheetDetails(n_hidden_rows=len(hidden))
        styled = rb'c (?=[^>]*\bs="(%b)")[^>]*\br="([A-Z]+)(\d+)"' % b"|".join(formats)
        for style, letters, row in re.findall(styled, xml) if formats else ():
            details.formats[int(row) - 1, _column_index(letters)] = formats[style]
        return details

    def _formats(self) -> dict[bytes, str]:
        """The number format of each style that shows a per cent or a code."""
        styles = fromstring(self._part("xl/styles.xml") or b"<none/>")
        codes = {"9": "0%", "10": "0%"}
        codes |= {each.attrib["numFmtId"]: each.attrib["formatCode"] for each in styles.iterfind("{*}numFmts/*")}
        formats = {}
        for index, style in enumerate(styles.iterfind("{*}cellXfs/*")):
            code = codes.get(style.get("numFmtId", ""), "")
            plain = re.sub(r'["\\]|\[\$-\w+\]', "", code)
            if "%" in LITERAL.sub("", code):
                formats[b"%d" % index] = PER_CENT
            elif CONDITION.fullmatch(plain) or CODE.fullmatch(plain := plain.partition(";")[0]):
                formats[b"%d" % index] = plain
        return formats

    @cached_property
    def _long_strings(self) -> dict[int, int]:
        strings = re.split(rb"<(?:\w+:)?si\b", self._part("xl/sharedStrings.xml"))[1:]
        return {index: len(string) for index, string in enumerate(strings) if len(string) > LONG_STRING}

    @cached_property
    def _sheet_paths(self) -> dict[str, str]:
        links = fromstring(self._part("xl/_rels/workbook.xml.rels") or b"<none/>")
        paths = {link.get("Id"): posixpath.join("/xl", link.get("Target", ""))[1:] for link in links}
        sheets = fromstring(self._part("xl/workbook.xml") or b"<none/>").iterfind("{*}sheets/*")
        return {
            sheet.attrib["name"]: paths.get(value, "")
            for sheet in sheets
            for key, value in sheet.items()
            if key.endswith("}id")
        }

    def _sheet(self, name: str) -> bytes:
        if self._last_read[0] != name:
            self._last_read = name, self._part(self._sheet_paths.get(name, ""))
        return self._last_read[1]

    def _part(self, path: str) -> bytes:
        return self._archive.read(path) if self._archive and path in self._archive.NameToInfo else b""


@lru_cache(maxsize=1024)
def _column_index(letters: bytes) -> int:
    return reduce(lambda number, letter: 26 * number + letter - ord("A") + 1, letters, 0) - 1


def _ods_details(content: bytes, sheet: str) -> SheetDetails:
    details, n_hidden = SheetDetails(), 0
    for name, rows, is_hidden, cells in _ods_rows(content):
        if name != sheet:
            continue
        n_hidden += len(rows) * is_hidden
        if cells:  # Hidden rows after the last value are no part of the table.
            details.n_hidden_rows = n_hidden
        for columns, shown, cell in cells:
            is_per_cent = cell.get(VALUE_TYPE) == "percentage"
            down, across = (int(cell.get(f"{TABLE}number-{axis}-spanned", 1)) for axis in ("rows", "columns"))
            for row, column in product(rows, columns):
                if is_per_cent or re.fullmatch(r"0\d[-\d]*", shown):
                    details.formats[row, column] = PER_CENT if is_per_cent else re.sub(r"\d", "0", shown)
                if down * across > 1:
                    details.merged.append(((row, column), (row + down - 1, column + across - 1)))
    return details


def _ods_rows(content: bytes) -> Iterator[tuple[str, range, bool, list[tuple[range, str, Element]]]]:
    """Each run of like rows: its sheet, whether it is hidden, and each run of like values in it, with their text."""
    sheet, bottom = "", 0
    for event, element in iterparse(io.BytesIO(content), ("start", "end")):
        if event == "start" and element.tag == SHEET:
            sheet, bottom = element.get(f"{TABLE}name", ""), 0
        elif event == "end" and element.tag == ROW:
            top, bottom = bottom, bottom + int(element.get(f"{TABLE}number-rows-repeated", 1))
            cells, right = [], 0
            for cell in element:
                left, right = right, right + int(cell.get(REPEATS, 1))
                if cell.get(VALUE_TYPE):
                    cells.append((range(left, right), "".join(cell.itertext()), cell))
            yield sheet, range(top, bottom), element.get(f"{TABLE}visibility", "visible") != "visible", cells
            element.clear()
