"""Which row names the columns, and what they end up being called."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, pairwise
from statistics import median_high

import pyarrow as pa
import pyarrow.compute as pc

from ..errors import InputError
from ..wording import named, on_lines, quoted
from .cells import PADDING, check_width, trimmed
from .numbers import looks_missing, looks_numeric

HEAD_ROWS = 100
MOST_TITLE_ROWS = 30


@dataclass(frozen=True)
class Record:
    """One of a file's first rows."""

    line: int
    cells: list[str]
    next_line: int

    @classmethod
    def of(cls, line: int, cells: list[str], next_line: int) -> "Record":
        check_width(len(cells) - 1)  # One over may be a separator at the end of the line.
        return cls(line, [cell.strip(PADDING) for cell in cells], next_line)

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


@dataclass(frozen=True)
class Header:
    """`line` is 0, and there are no `names`, where the table has no header."""

    line: int
    names: list[str]
    first_data_line: int
    notes: tuple[str, ...] = ()

    @property
    def extent(self) -> int:
        """The number of columns up to the last one named."""
        return max((position for position, name in enumerate(self.names, 1) if name), default=0)


@dataclass(frozen=True)
class Evidence:
    """How the cells of a row compare with the columns below them."""

    numbers: list[str]  # Numbers over columns of numbers.
    words: int  # Text over columns of numbers.
    repeats: int  # Text that comes again in its column.
    strangers: int  # Text that never comes again, in a column whose other values do.

    @classmethod
    def of(cls, cells: list[str], below: list[list[str]]) -> "Evidence":
        numbers, words, repeats, strangers = [], 0, 0, 0
        for position, cell in enumerate(cells):
            column = [row[position] for row in below if position < len(row) and row[position]]
            values = [value for value in column if not looks_missing(value)]
            if looks_missing(cell) or not values:
                continue
            if sum(n for value, n in Counter(values).items() if looks_numeric(value)) <= 0.7 * len(values):
                repeats += cell in column
                strangers += cell not in column and len(set(column)) <= 0.6 * len(column)
            elif looks_numeric(cell):
                numbers.append(cell)
            elif cell in column:
                repeats += 1
            else:
                words += 1
        return cls(numbers, words, repeats, strangers)

    @property
    def says_names(self) -> bool:
        return not self.numbers and not self.repeats and (self.words > 0 or self.strangers > 1)

    def says_data(self, n_cells: int) -> bool:
        if self.words:
            return False
        if not self.numbers:
            return 2 * self.repeats > n_cells
        # Columns are often named 0, 1, 2 or by year.
        whole = [int(number) for number in self.numbers if number.isdecimal() and len(number) < 10]
        counts_up = len(whole) == len(self.numbers) and all(b == a + 1 for a, b in pairwise(whole))
        named_by_number = counts_up and not self.repeats and (self.strangers > 0 or len(whole) > 2)
        return not named_by_number and self.strangers <= len(self.numbers) + self.repeats


def find_header(head: list[Record], header_row: int | None, line_word: str) -> Header:
    """The header among a table's first non-empty rows: on line `header_row`, none for 0, or wherever it seems to be."""
    if header_row and (not head or head[0].line != header_row):
        raise InputError(f"{line_word.title()} {header_row:,} is empty or past the end: choose another header row.")
    if not head:
        raise InputError("The file is empty.")
    if header_row:
        return Header(header_row, head[0].cells, head[0].next_line)

    top = _top_of_table(head)
    first, notes = head[top], []
    if top:
        titles = on_lines([record.line for record in head[:top]], line_word)
        notes.append(f"Skipped {titles} above the table, starting {quoted(head[0].filled[0])}.")
    if header_row is None:
        if not _evidence(head, top).says_data(len(first.filled)):
            return Header(first.line, first.cells, first.next_line, tuple(notes))
        notes.append(
            "The first row looks like data, so the table is read without a header and its columns are numbered."
        )
    return Header(0, [], first.line, tuple(notes))


def _top_of_table(head: list[Record]) -> int:
    """The position of the first row that is not a title, export details or a row of group names."""
    usual = median_high(len(record.filled) for record in head)
    top = next(position for position, record in enumerate(head) if 2 * len(record.filled) > usual)

    def fullness(position: int) -> tuple[int, bool]:
        after_gap = position > top and head[position].line > head[position - 1].next_line
        return len(set(head[position].filled)), after_gap

    fullest = max(range(top, min(top + MOST_TITLE_ROWS, len(head))), key=fullness)
    if fullest > top and _evidence(head, fullest).says_names and not _evidence(head, fullest - 1).numbers[1:]:
        return fullest
    return top


def _evidence(head: list[Record], position: int) -> Evidence:
    return Evidence.of(
        head[position].cells, [record.cells for record in head[position + 1 :] if record.cells != head[position].cells]
    )


def named_columns(header: Header, columns: list[pa.ChunkedArray]) -> tuple[dict[str, pa.ChunkedArray], list[str]]:
    """The columns under their names, less any with neither a name nor a value, and notes on what was assumed."""
    names, notes = list(header.names), list(header.notes)
    if names and len(names) == len(columns) - 1 and _labels_rows(columns[0]) and not _is_blank(columns[-1]):
        names.insert(0, "")
        notes.append("The header is one name short, so the first column is taken to be row labels, as R writes them.")
    names += [""] * (len(columns) - len(names))
    kept = [(name, column) for name, column in zip(names, columns, strict=False) if name or not _is_blank(column)]
    check_width(len(kept))
    unique, renamings = unique_names([name for name, _ in kept])
    if header.line:
        notes += renamings
    return dict(zip(unique, (column for _, column in kept), strict=True)), notes


def unique_names(written: list[str]) -> tuple[list[str], list[str]]:
    """Tidy names, with "column 3" for an empty one and "age (2)" for a repeat, and notes that say so."""
    tidy = [tidy_name(name) for name in written]
    written_names = set(tidy)
    numbers: dict[str, Iterator[int]] = defaultdict(lambda: count(2))
    names: dict[str, str] = {}
    for position, given in enumerate(tidy, 1):
        name = stem = given or f"column {position}"
        while name in names or (name != given and name in written_names):
            name = f"{stem} ({next(numbers[stem])})"
        names[name] = given
    notes = []
    if invented := [name for name, given in names.items() if not given]:
        notes.append(f"Columns without a name are called {named(invented)}.")
    if repeated := [name for name, given in names.items() if given and name != given]:
        notes.append(f"Repeated column names are numbered: {named(repeated)}.")
    return list(names), notes


def tidy_name(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).strip(PADDING).split())


def _is_blank(column: pa.ChunkedArray) -> bool:
    return not pc.any(pc.not_equal(trimmed(column), "")).as_py()


def _labels_rows(column: pa.ChunkedArray) -> bool:
    labels = column.filter(pc.not_equal(column, ""))
    return pc.count_distinct(labels).as_py() == len(labels)
