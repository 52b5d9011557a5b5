"""A file's first rows: how one compares with those below it, and headers of two or three rows."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise, zip_longest

from .cells import PADDING, check_width
from .numbers import looks_missing, looks_numeric
from .spellings import unguarded

HEAD_ROWS = 100
FEWEST_HEAD_ROWS = 12
HEAD_CELLS = 50_000
MOST_HEADER_ROWS = 3
# What SurveyMonkey and Qualtrics write under a question that has no parts.
PLACEHOLDER = re.compile(r'(Open-Ended )?Response|\{"ImportId":.*')
ORANGE_TYPES = {
    **dict.fromkeys(["c", "continuous"], "numeric"),
    **dict.fromkeys(["d", "discrete", "s", "string", "text"], "categorical"),
    **dict.fromkeys(["t", "time"], "date"),
}
ORANGE_FLAGS = re.compile(r"((class|meta|ignore|weight|[cmiw]|\S+=\S*|-dc \S+)( +|$))*")


@dataclass(frozen=True)
class HeadRow:
    """One of a file's first rows."""

    line: int
    cells: list[str]
    next_line: int

    @classmethod
    def of(cls, line: int, cells: list[str], next_line: int) -> "HeadRow":
        check_width(len(cells) - 1)  # One over may be a separator at the end of the line.
        return cls(line, [unguarded(cell.strip(PADDING)) for cell in cells], next_line)

    @cached_property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


def first_rows(rows: Iterable[HeadRow]) -> list[HeadRow]:
    """As many of the rows that hold anything as finding the header needs. A wide table tells as much in fewer."""
    head: list[HeadRow] = []
    for row in rows:
        if row.filled:
            head.append(row)
            is_wide = sum(len(each.filled) for each in head) > HEAD_CELLS
            if len(head) >= (FEWEST_HEAD_ROWS if is_wide else HEAD_ROWS):
                break
    return head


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


@dataclass(frozen=True)
class Declarations:
    """What Orange's second and third rows say of each column, by position."""

    kinds: dict[int, str] = field(default_factory=dict)
    target: int | None = None
    ignored: tuple[int, ...] = ()


def orange_declarations(head: list[HeadRow]) -> Declarations | None:
    """None unless the first row is followed by Orange's row of types and its row of flags, which may be empty."""
    if len(head) < 3 or head[1].line != head[0].next_line:
        return None
    types = head[1].cells
    flags = head[2].cells if head[2].line == head[1].next_line else []
    # A column's type may also be given as the list of its values.
    are_lists = [" " in cell for cell in types if cell and cell not in ORANGE_TYPES]
    if not all(are_lists) or not all(map(ORANGE_FLAGS.fullmatch, flags)):
        return None
    # Rows of single letters could be data, unless the flags leave gaps.
    if not {"class", "meta"}.intersection(flags) and (are_lists or len(list(filter(None, flags))) == len(types)):
        return None
    words = [set(cell.split()) for cell in flags]
    return Declarations(
        {position: ORANGE_TYPES.get(cell, "categorical") for position, cell in enumerate(types) if cell},
        next((position for position, each in enumerate(words) if each & {"class", "c"}), None),
        tuple(position for position, each in enumerate(words) if each & {"meta", "m", "ignore", "i", "weight", "w"}),
    )


def header_rows(head: list[HeadRow], top: int) -> range:
    """The positions of the header's rows, given the one that seems to name the columns."""
    if top and _names_placeholders(head[top - 1], head[top]):
        return range(top - 1, top + 1)
    for last in reversed(range(top + 1, min(top + MOST_HEADER_ROWS, len(head) - 1))):
        are_labels = all(_could_be_labels(head, top, position, last) for position in range(top + 1, last + 1))
        if are_labels and _is_subheader(head[top], head[last], head[last + 1 :]):
            return range(top, last + 1)
    return range(top, top + 1)


def joined_names(upper: list[str], lower: list[str]) -> list[str]:
    """The upper names, except where one stands over several columns: those take the lower ones."""
    pairs = list(zip_longest(upper, ["" if PLACEHOLDER.fullmatch(cell) else cell for cell in lower], fillvalue=""))
    repeats = Counter(lower)
    names, group = [], ""
    for (above, below), (next_above, next_below) in zip_longest(pairs, pairs[1:], fillvalue=("", "")):
        group = above or group
        if below and (not above or (next_below and not next_above)):
            names.append(f"{group}: {below}" if group and repeats[below] > 1 else below)
        else:
            names.append(above)
    return names


def _names_placeholders(upper: HeadRow, lower: HeadRow) -> bool:
    if upper.next_line != lower.line or len(upper.cells) != len(lower.cells) or all(upper.cells):
        return False
    over = [above for above, below in zip(upper.cells, lower.cells, strict=True) if PLACEHOLDER.fullmatch(below)]
    return len(upper.filled) > 1 and bool(over) and all(name and not name[0].isdigit() for name in over)


def _could_be_labels(head: list[HeadRow], top: int, position: int, last: int) -> bool:
    record = head[position]
    if record.line != head[position - 1].next_line or any(map(looks_numeric, record.filled)):
        return False
    cells = record.cells
    if any(map(PLACEHOLDER.fullmatch, cells)):
        # Under a question that spans several columns, a ticked box repeats its own label.
        names = [*head[top].cells, "end"]
        cells = [cell if all(names[index : index + 2]) else "" for index, cell in enumerate(cells)]
    return not Evidence.of(cells, [row.cells for row in head[last + 1 :]]).repeats


def _is_subheader(names: HeadRow, record: HeadRow, below: list[HeadRow]) -> bool:
    """Whether a row of words unlike those below also bears a mark of a header. Units alone are an odd row."""
    if any(map(PLACEHOLDER.fullmatch, record.filled)):
        return True
    evidence = Evidence.of(record.cells, [row.cells for row in below])
    columns = list(zip_longest(names.cells, record.cells, *(row.cells for row in below), fillvalue=""))
    names_a_gap = any(label and not name for name, label, *_ in columns[1:])
    if evidence.words and names_a_gap:
        return True
    questions = [label for _, label, *values in columns if " " in label and len(label) > 2 * max(map(len, values))]
    return evidence.strangers > 1 and 2 * len(questions) > len(record.filled)
