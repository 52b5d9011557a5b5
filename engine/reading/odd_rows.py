"""Rows that are not data: empty and ragged rows, units, totals, footnotes and repeated headers."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..wording import Note, on_lines
from .cells import Cells, as_mask, fit_pattern, sampled, trimmed
from .header import tidy_name
from .numbers import looks_numeric, parse_numbers
from .records import HEAD_ROWS, Evidence
from .settings import OddRows

LAST_ROWS = 5
MOST_FOOTNOTES = 500
LABEL_COLUMNS = 3
TOTAL = re.compile(
    r"((grand|sub)[ -]?)?(totals?|totale|totaal|sum|summe|gesamt|average|mean|合计|合計|итого)\s*(\(.*\)|:)?",
    re.IGNORECASE,
)
SUBTOTAL = r"(?i)\s*(.* )?(sub-?)?totals?:?\s*"
RULE = re.compile(r":?[-=_]{3,}:?")
FOOTNOTE = re.compile(r"[#*(].*|\S+:.* .*|\S+ \S+ .*", re.DOTALL)
TOO_FEW = "too few cells"


def settle_odd_rows(cells: Cells, odd_rows: OddRows | None, decimal: str) -> Cells:
    """Drop empty rows and name each odd one. By default short rows are kept and other odd ones left out."""
    cells = _without_empty_rows(cells)
    if not len(cells.lines):
        return cells
    footnotes = _footnotes(cells)
    above = cells.without(np.array(footnotes, int))
    suspects = {
        "the header again": _repeated_headers(cells),
        "a likely row of units": _units(cells),
        "a likely footnote": footnotes,
        "a likely row of totals": [*_totals(above, decimal), *_subtotals(above)],
        "too many cells": np.flatnonzero(np.isin(cells.lines, cells.long)),
        TOO_FEW: np.flatnonzero(np.isin(cells.lines, cells.short)),
    }
    notes = []
    seen = dropped = np.empty(0, int)
    for fault, found in suspects.items():
        rows = np.setdiff1d(np.asarray(found, int), seen)
        seen = np.union1d(seen, rows)
        keep = odd_rows == "keep" or (odd_rows is None and fault == TOO_FEW)
        if len(rows):
            mending = {TOO_FEW: ", so the last count as missing", "too many cells": ", so the last are cut off"}
            where = on_lines(cells.lines[rows], cells.line_word)
            outcome = f"Kept {where}: {fault}{mending.get(fault, '')}." if keep else f"Left out {where}: {fault}."
            notes.append(Note(outcome, "odd_rows"))
        if not keep:
            dropped = np.union1d(dropped, rows)
    return replace(cells.without(dropped), notes=(*cells.notes, *notes))


def _without_empty_rows(cells: Cells) -> Cells:
    rows = _rows_reading(cells, [""] * len(cells.columns))
    rows = rows[~np.isin(cells.lines[rows], cells.long)]
    kept = cells.without(rows)
    # Those after the last row are only the end of the file.
    return replace(kept, n_empty=int(np.count_nonzero(cells.lines[rows] < kept.lines.max(initial=0))))


def _repeated_headers(cells: Cells) -> np.ndarray:
    """Files joined end to end bring their headers with them."""
    names = list(cells.columns)
    return np.empty(0, int) if len(names) < 2 or any(map(looks_numeric, names)) else _rows_reading(cells, names)


def _rows_reading(cells: Cells, texts: list[str]) -> np.ndarray:
    """The rows whose cells are these texts, but for padding."""
    alike = np.ones(len(cells.lines), bool)
    for column, text in zip(cells.columns.values(), texts, strict=True):
        if alike.any():
            alike[alike] = as_mask(pc.equal(trimmed(column if alike.all() else column.filter(alike)), text))
    return np.flatnonzero(alike)


def _units(cells: Cells) -> list[int]:
    first = cells.row(0)
    if all(RULE.fullmatch(cell) for cell in first if cell):
        return [0]
    if not cells.layout.header_row or any(looks_numeric(cell) for cell in first) or len(cells.lines) < 4:
        return []
    below = zip(*(trimmed(column[1:HEAD_ROWS]).to_pylist() for column in cells.columns.values()), strict=True)
    evidence = Evidence.of(first, [list(row) for row in below])
    # One word over numbers, among cells that could be data, is more likely a slip in an ordinary row.
    all_odd = evidence.words + evidence.strangers == sum(map(bool, first))
    return [0] if not evidence.repeats and (evidence.words > 1 or (evidence.words and all_odd)) else []


def _footnotes(cells: Cells) -> list[int]:
    """The block of remarks under a table: from a rule or a remark alone in its first cell, with no full row after."""
    n_rows = start = len(cells.lines)
    for position in reversed(range(max(1, n_rows - MOST_FOOTNOTES), n_rows)):
        first, *rest = cells.row(position)
        is_short = cells.lines[position] in cells.short
        is_alone = not any(rest) and (len(rest) > 1 or is_short)
        is_remark = FOOTNOTE.fullmatch(first) and is_alone and _occurs_once(cells, 0, position)
        heads_remarks = start < n_rows and cells.lines[position] > cells.lines[position - 1] + 1
        if is_remark or (is_alone and (heads_remarks or RULE.fullmatch(first))):
            start = position
        elif not is_alone and not (is_short and FOOTNOTE.fullmatch(first)):
            break
    return list(range(start, n_rows))


def _subtotals(cells: Cells) -> list[int]:
    """Rows anywhere that are labelled as totals, and leave empty a column that every other row fills."""
    columns = list(cells.columns.values())
    labelled = np.zeros(len(cells.lines), bool)
    for column in columns[:LABEL_COLUMNS]:
        if fit_pattern(sampled(column), SUBTOTAL).any():
            labelled |= fit_pattern(column, SUBTOTAL)
    if not labelled.any() or labelled.all():
        return []
    has_gap = np.zeros_like(labelled)
    for column in columns:
        empty = as_mask(pc.equal(trimmed(column), ""))
        if not empty[~labelled].any():
            has_gap |= empty
    return np.flatnonzero(has_gap).tolist()


def _totals(cells: Cells, decimal: str) -> list[int]:
    found = []
    for position in _last_rows(cells):
        row = cells.row(position)
        words = [place for place, cell in enumerate(row) if cell and not looks_numeric(cell)]
        if len(words) == 1 and TOTAL.fullmatch(tidy_name(row[words[0]])):
            is_total = not any(row[: words[0]]) and _occurs_once(cells, words[0], position)
        else:
            is_total = len(words) <= 1 and position == len(cells.lines) - 1 and _sums_the_rest(cells, row, decimal)
        if is_total:
            found.append(position)
    return found


def _sums_the_rest(cells: Cells, last: list[str], decimal: str) -> bool:
    """Whether the last row has a gap, and each of its numbers is the sum of several above it."""

    def is_sum(column: pa.ChunkedArray) -> bool:
        numbers = parse_numbers(trimmed(column), decimal).values
        above = np.nan_to_num(numbers[:-1])
        return bool(np.count_nonzero(above) > 2 and numbers[-1] > above.max() and np.isclose(above.sum(), numbers[-1]))

    numeric = [column for column, cell in zip(cells.columns.values(), last, strict=True) if looks_numeric(cell)]
    return not all(last) and bool(numeric) and all(map(is_sum, numeric))


def _last_rows(cells: Cells) -> range:
    return range(max(1, len(cells.lines) - LAST_ROWS), len(cells.lines))


def _occurs_once(cells: Cells, place: int, position: int) -> bool:
    column = list(cells.columns.values())[place]
    return pc.sum(pc.equal(column, column[position])).as_py() == 1
