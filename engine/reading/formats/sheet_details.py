"""What a sheet's XML tells that calamine does not: number formats, hidden rows, formulas, and the cost of loading."""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, reduce
from itertools import product
from typing import TypeAlias
from xml.etree.ElementTree import Element, fromstring, iterparse

from ...errors import InputError
from ...wording import quoted
from ..cells import BYTES_A_CELL, check_expansion
from ..numbers import PER_CENT
from .packed import ZIP_SIGNATURE
from .stored import number_text

Address: TypeAlias = tuple[int, int]  # a row and a column, from 0

STRAY_CELLS = "delete any stray cells far from the table"
SMALL_SHEET_BYTES = 2_000_000
LONG_STRING = 500
LITERAL = re.compile(r'"[^"]*"|[\\_*].')
CODE = re.compile(r"\(?00+(?:[-/) ]+0+)*")  # as in 00000-0000
CONDITION = re.compile(r"\[<=(\d+)\](.*?);(.*)")
ODS_HAS_DETAILS = re.compile(rb'"percentage"|<text:p>0\d|-spanned=|table:visibility')
TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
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
        return number_text(number)
    digits = list(number_text(number).zfill(number_format.count("0")))
    shown = [digits.pop() if mark == "0" else mark for mark in reversed(number_format)]
    return "".join([*digits, *reversed(shown)])


class Package:
    """The zip archive of an xlsx or ODS workbook. Other workbooks have no parts, and so no details."""

    def __init__(self, data: bytes) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(data)) if data.startswith(ZIP_SIGNATURE) else None
        self.size = sum(member.file_size for member in self._archive.infolist()) if self._archive else len(data)
        self._last_read = "", b""

    def check_cost(self, sheet: str) -> None:
        """Refuse an xlsx sheet that calamine would fill memory with: it spells out every cell of the range."""
        xml = self._sheet(sheet)
        if len(xml) < SMALL_SHEET_BYTES and (cells := re.findall(rb'\br="([A-Z]+)(\d+)"[^>/]*>(?!</)', xml)):
            rows, columns = [int(row) for _, row in cells], [_column_index(letters) for letters, _ in cells]
            n_cells = (max(rows) - min(rows) + 1) * (max(columns) - min(columns) + 1)
            check_expansion(n_cells * BYTES_A_CELL, self.size, f"on the sheet {quoted(sheet)}, {STRAY_CELLS}")
        if self._long_strings:
            used = re.findall(rb'\bt="s"[^>]*>\s*<(?:\w+:)?v>(\d+)', xml)
            n_bytes = sum(self._long_strings.get(int(index), 0) for index in used)
            check_expansion(n_bytes, self.size, "shorten the long texts that it repeats")

    def check_calculated(self, sheet: str) -> None:
        """Refuse a sheet whose formulas all hold what a program writes when it leaves calculating to a spreadsheet."""
        xml = self._sheet(sheet)
        results = set(re.findall(rb"</(?:\w+:)?f>\s*(?:<(?:\w+:)?v>([^<]*))?", xml)) if b"f>" in xml else set()
        is_put_off = re.search(rb'fullCalcOnLoad="(1|true)', self._part("xl/workbook.xml"))
        if is_put_off and results and results <= {b"", b"0"}:
            raise InputError("The workbook's formulas were never calculated: open it in a spreadsheet, and save it.")

    def details(self, sheet: str, last: Address) -> SheetDetails:
        """The details of a sheet whose last cell is `last`."""
        if ODS_HAS_DETAILS.search(content := self._part("content.xml")):
            return _ods_details(content, sheet, last)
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


def _ods_details(content: bytes, sheet: str, last: Address) -> SheetDetails:
    details = SheetDetails()
    for rows, element in _ods_rows(content, sheet, last[0]):
        details.n_hidden_rows += len(rows) * (element.get(f"{TABLE}visibility", "visible") != "visible")
        right = 0
        for cell in element:  # The format writes a run of like cells only once.
            left, right = right, right + int(cell.get(f"{TABLE}number-columns-repeated", 1))
            shown, kind = "".join(cell.itertext()), cell.get(VALUE_TYPE)
            down, across = (int(cell.get(f"{TABLE}number-{axis}-spanned", 1)) for axis in ("rows", "columns"))
            for row, column in product(rows, range(left, min(right, last[1] + 1))) if kind else ():
                if kind == "percentage" or re.fullmatch(r"0\d[-\d]*", shown):
                    details.formats[row, column] = PER_CENT if kind == "percentage" else re.sub(r"\d", "0", shown)
                if down * across > 1:
                    details.merged.append(((row, column), (row + down - 1, column + across - 1)))
    return details


def _ods_rows(content: bytes, sheet: str, last_row: int) -> Iterator[tuple[range, Element]]:
    """Each run of like rows in a sheet."""
    current, bottom = None, 0
    for event, element in iterparse(io.BytesIO(content), ("start", "end")):
        if (event, element.tag) == ("start", f"{TABLE}table"):
            current, bottom = element.get(f"{TABLE}name"), 0
        elif (event, element.tag) == ("end", f"{TABLE}table-row"):
            top, bottom = bottom, bottom + int(element.get(f"{TABLE}number-rows-repeated", 1))
            if current == sheet:
                yield range(top, min(bottom, last_row + 1)), element
            element.clear()
