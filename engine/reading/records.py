"""A file's first rows, and how one of them compares with those below it."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from .cells import PADDING, check_width
from .numbers import looks_missing, looks_numeric

HEAD_ROWS = 100
FEWEST_HEAD_ROWS = 12
HEAD_CELLS = 50_000


def is_enough(head: list["HeadRow"]) -> bool:
    """Whether these rows are all that is needed to find the header. A wide table tells as much in fewer."""
    return len(head) >= HEAD_ROWS or (
        len(head) >= FEWEST_HEAD_ROWS and sum(len(row.filled) for row in head) > HEAD_CELLS
    )


@dataclass(frozen=True)
class HeadRow:
    """One of a file's first rows."""

    line: int
    cells: list[str]
    next_line: int

    @classmethod
    def of(cls, line: int, cells: list[str], next_line: int) -> "HeadRow":
        check_width(len(cells) - 1)  # One over may be a separator at the end of the line.
        return cls(line, [cell.strip(PADDING) for cell in cells], next_line)

    @cached_property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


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
