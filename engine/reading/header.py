"""Which row names the columns, and what they end up being called."""

from dataclasses import dataclass
from statistics import median_high

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..errors import InputError
from ..wording import Note, on_lines, quoted
from .cells import Cells, Layout, StoredColumn, check_width, trimmed
from .head import HEAD_ROWS, Declarations, Evidence, HeadRow, header_rows, joined_names, orange_declarations
from .names import unique_names
from .numbers import looks_numeric
from .roles import IGNORED

MOST_TITLE_ROWS = 30


@dataclass(frozen=True)
class Header:
    """`line` is 0, and there are no `names`, where the table has no header."""

    line: int
    names: list[str]
    first_data_line: int
    notes: tuple[str, ...] = ()
    declarations: Declarations | None = None

    @property
    def extent(self) -> int:
        """The number of columns up to the last one named."""
        return max((position for position, name in enumerate(self.names, 1) if name), default=0)


def find_header(head: list[HeadRow], header_row: int | None, line_word: str) -> Header:
    """The header among a table's first non-empty rows: on line `header_row`, none for 0, or wherever it seems to be."""
    if header_row and (not head or head[0].line != header_row):
        raise InputError(f"{line_word.title()} {header_row:,} is empty or past the end: choose another header row.")
    if not head:
        raise InputError("The file is empty.")
    if header_row != 0 and (declarations := orange_declarations(head)):
        note = f"The two {line_word}s under the header give the columns' kinds and roles, as Orange writes them."
        return Header(head[0].line, head[0].cells, head[1].next_line + 1, (note,), declarations)
    if header_row:
        return Header(header_row, head[0].cells, head[0].next_line)

    top = _top_of_table(head)
    has_header = header_row is None and not _evidence(head, top).says_data(len(head[top].filled))
    rows = [head[position] for position in (header_rows(head, top) if has_header else [top])]
    notes = []
    if titles := [record.line for record in head if record.line < rows[0].line]:
        notes.append(f"Skipped {on_lines(titles, line_word)} above the table, starting {quoted(head[0].filled[0])}.")
    if not has_header:
        if header_row is None:
            outcome = "the table is read without a header and its columns are numbered"
            notes.append(Note(f"The first row looks like data, so {outcome}.", "doubt"))
        return Header(0, [], rows[0].line, tuple(notes))
    names = rows[0].cells
    if len(rows) > 1:
        names = joined_names(names, rows[1].cells)
        where = on_lines([record.line for record in rows], line_word)
        notes.append(Note(f"The header takes up {where}; if it is only one, set the header row.", "doubt"))
    return Header(rows[0].line, names, rows[-1].next_line, tuple(notes))


def _top_of_table(head: list[HeadRow]) -> int:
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


def _evidence(head: list[HeadRow], position: int) -> Evidence:
    cells = head[position].cells
    return Evidence.of(cells, [record.cells for record in head[position + 1 :] if record.cells != cells])


def headed_cells(header: Header, columns: list[StoredColumn], lines: np.ndarray, layout: Layout) -> Cells:
    """The columns under their names, less any with neither a name nor a value."""
    names, notes = list(header.names), list(header.notes)
    if names and len(names) == len(columns) - 1 and not _is_blank(columns[-1].cells):
        is_first = _labels_rows(columns[0].cells)
        names.insert(0 if is_first else len(names), "")
        guess = "first, as R writes row labels" if is_first else "last"
        advice = "if it is another, add its name to the header"
        notes.append(Note(f"The header is one name short, so the unnamed column is the {guess}; {advice}.", "doubt"))
    names += [""] * (len(columns) - len(names))
    kept = [position for position, column in enumerate(columns) if names[position] or not _is_blank(column.cells)]
    check_width(len(kept))
    unique, renamings = unique_names([names[position] for position in kept])
    if header.line:
        notes += renamings
    name_at = dict(zip(kept, unique, strict=True))
    declarations = header.declarations or Declarations()
    kinds = declarations.kinds
    labels = {position for position, kind in kinds.items() if kind == "categorical"}
    columns = [each._replace(categories=[]) if position in labels else each for position, each in enumerate(columns)]
    return Cells.of(
        {name: columns[position] for position, name in name_at.items()},
        lines=lines,
        layout=layout,
        notes=tuple(notes),
        numeric=frozenset(name for position, name in name_at.items() if kinds.get(position) == "numeric"),
        left_out={name: IGNORED for position, name in name_at.items() if position in declarations.ignored},
        target=None if declarations.target is None else name_at.get(declarations.target),
    )


def _is_blank(column: pa.ChunkedArray) -> bool:
    return not pc.any(pc.not_equal(trimmed(column), "")).as_py()


def _labels_rows(column: pa.ChunkedArray) -> bool:
    """Whether a column holds words, or never repeats a value."""
    labels = column.filter(pc.not_equal(column, ""))
    has_numbers = any(map(looks_numeric, trimmed(labels[:HEAD_ROWS]).to_pylist()))
    return not has_numbers or pc.count_distinct(labels).as_py() == len(labels)
