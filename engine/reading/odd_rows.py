"""Lines that are not rows of data: ragged rows, rules, units, totals, footnotes and repeated headers."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..wording import Note, on_lines
from .cells import Cells, as_mask, fit_pattern, sampled, trimmed
from .head import HEAD_ROWS, Evidence
from .numbers import COMMON_UNIT, CURRENCY, are_missing, looks_numeric, parse_numbers, parse_plain
from .settings import OddRows
from .spellings import tidied

LAST_ROWS = 5
MOST_FOOTNOTES = 500
LABEL_COLUMNS = 3
MOST_GROUPS = 50  # that one total may sum
TOTAL = (
    r"(?i)\s*((grand|sub)[ -]?)?(totals?|totale|totaal|sum|summe|gesamt|合计|合計|итого|average|mean)\s*(\(.*\)|:)?\s*"
)
MEAN = r"(?i)\s*(average|mean).*"
GROUP_TOTAL = r"(?i).* (sub-?)?totals?:?\s*|\s*(sub-?)?totals? .*"
BLANK = r"[-–—=_ ]*"
RULE = re.compile(r"(?=.*[-=_]{3})[-=_+:| ]+")
UNIT = re.compile(rf"[(\[].*[)\]]|%|years?|days?|{CURRENCY}|{COMMON_UNIT}")
FOOTNOTE = re.compile(r"[#*(].*|\S+:.*\s.*|\S+\s\S+\s.*", re.DOTALL)
TOO_FEW, TOO_MANY = "too few cells", "too many cells"


def settle_odd_rows(cells: Cells, odd_rows: OddRows | None, decimal: str) -> Cells:
    """Drop empty rows and name each odd one. By default short rows are kept and other odd ones left out."""
    cells = _without_empty_rows(cells)
    notes, dropped, odd = [], list[int](), dict[int, str]()
    for reason, rows in _odd_rows(cells, decimal).items():
        where = on_lines(cells.lines[rows], cells.line_word)
        if odd_rows == "keep" or (odd_rows is None and reason == TOO_FEW):
            mending = {TOO_FEW: ", so the last count as missing", TOO_MANY: ", so the last are cut off"}
            notes.append(Note(f"Kept {where}: {reason}{mending.get(reason, '')}.", "odd_rows", words=[reason]))
            odd |= dict.fromkeys(cells.lines[rows].tolist() if reason != TOO_FEW else (), reason)
        else:
            notes.append(Note(f"Left out {where}: {reason}.", "odd_rows"))
            dropped += rows.tolist()
    return replace(cells.without(np.array(dropped, int)), notes=(*cells.notes, *notes), odd=odd)


def _odd_rows(cells: Cells, decimal: str) -> dict[str, np.ndarray]:
    """The positions of the odd rows, by reason. Training leaves out the same rows that scoring leaves unanswered."""
    if not len(cells.lines):
        return {}
    footnotes = _footnotes(cells)
    suspects = {
        "the header again": _repeated_headers(cells),
        "a rule under the header": [0] * bool(RULE.fullmatch("|".join(cells.row(0)))),
        "a likely row of units": _units(cells),
        "a likely footnote": footnotes,
        "a likely row of totals": _totals(cells.without(np.array(footnotes, int)), decimal),
        TOO_MANY: _shifted(cells),
        TOO_FEW: np.flatnonzero(np.isin(cells.lines, list(cells.short))),
    }
    found, seen = {}, np.empty(0, int)
    for reason, suspected in suspects.items():
        if len(rows := np.setdiff1d(np.asarray(suspected, int), seen)):
            found[reason], seen = rows, np.union1d(seen, rows)
    return found


def _without_empty_rows(cells: Cells) -> Cells:
    rows = _rows_reading(cells, [""] * len(cells.columns))
    rows = rows[~np.isin(cells.lines[rows], _overflowing(cells))]
    kept = cells.without(rows)
    # Those after the last row are only the end of the file.
    return replace(kept, n_empty=int(np.count_nonzero(cells.lines[rows] < kept.lines.max(initial=0))))


def _overflowing(cells: Cells) -> list[int]:
    return [line for line, extra in cells.long.items() if "".join(extra).strip()]


def _shifted(cells: Cells) -> np.ndarray:
    """Rows with too many cells. If the extra ones are empty, a word must have moved into a column of numbers."""
    is_long, is_shifted = np.isin(cells.lines, list(cells.long)), np.isin(cells.lines, _overflowing(cells))
    for column in cells.columns.values() if (is_long & ~is_shifted).any() else ():
        if _holds_numbers(column.filter(~is_long)):
            is_shifted[is_long] |= _are_words(column.filter(is_long))
    return np.flatnonzero(is_shifted)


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
    """The first row, if it has words over the numbers, and either nothing else or mostly well-known units."""
    first = ["" if re.fullmatch(BLANK, cell) else cell for cell in cells.row(0)]
    if not cells.layout.header_row or any(looks_numeric(cell) for cell in first) or len(cells.lines) < 4:
        return []
    below = zip(*(trimmed(column[1:HEAD_ROWS]).to_pylist() for column in cells.columns.values()), strict=True)
    evidence = Evidence.of(first, [list(row) for row in below])
    n_known = sum(UNIT.fullmatch(cell) is not None for cell in first)
    is_units = evidence.words == sum(map(bool, first)) or 2 * n_known >= evidence.words
    return [0] if evidence.words and not evidence.repeats and is_units else []


def _footnotes(cells: Cells) -> list[int]:
    """The block of remarks under a table: from a rule or a remark alone in its first cell, with no full row after."""
    n_rows = start = len(cells.lines)
    labels = next(iter(cells.columns.values()))
    for position in reversed(range(max(1, n_rows - MOST_FOOTNOTES), n_rows)):
        first, *rest = cells.row(position)
        is_short = cells.lines[position] in cells.short
        is_alone = not any(rest) and (len(rest) > 1 or is_short)
        is_remark = is_alone and FOOTNOTE.fullmatch(first) and pc.sum(pc.equal(labels, labels[position])).as_py() == 1
        heads_remarks = start < n_rows and cells.lines[position] > cells.lines[position - 1] + 1
        is_rule = len(rest) > 0 and RULE.fullmatch("|".join([first, *rest]))
        if is_remark or is_rule or (is_alone and heads_remarks):
            start = position
        elif not is_alone and not (is_short and FOOTNOTE.fullmatch(first)):
            break
    return list(range(start, n_rows))


def _totals(cells: Cells, decimal: str) -> np.ndarray:
    """Rows whose numbers total other rows, and that have a total's label or are the last and leave a gap."""
    columns, n_rows = list(cells.columns.values()), len(cells.lines)
    is_plain, is_labelled, is_mean = np.zeros((3, n_rows), bool)
    for column in columns[:LABEL_COLUMNS]:
        sample = pa.chunked_array([sampled(column), *column[-LAST_ROWS:].chunks])
        if fit_pattern(sample, f"{TOTAL}|{GROUP_TOTAL}").any():
            is_plain |= fit_pattern(column, TOTAL)
            is_mean |= fit_pattern(column, MEAN)
            is_labelled |= is_plain | fit_pattern(column, GROUP_TOTAL)
    last = [n_rows - 1] if n_rows > 1 and not is_labelled[-1] and _sums_the_rest(cells, decimal) else []
    if not is_labelled.any() or is_labelled.all():
        return np.array(last, int)
    rows = np.flatnonzero(is_labelled)
    n_words, n_numbers, n_totals, n_gaps, n_text_gaps = np.zeros((5, len(rows)), int)
    for column in columns:
        written = column.take(rows)
        is_gap, is_word = fit_pattern(written, BLANK), _are_words(written)
        n_words += is_word
        n_gaps += is_gap
        if not _holds_numbers(column.filter(~is_labelled)):
            n_text_gaps += is_gap
        elif not (is_gap | is_word).all():
            numbers = _numbers(column, decimal)
            n_numbers += np.isfinite(numbers[rows])
            n_totals += _are_totals(numbers, rows, is_plain[rows], is_mean[rows])
    # A category that is called Total, or a product called Bright Total, fills its row as the others do.
    stands_out = (n_gaps > 0) | (is_plain[rows] & (len(rows) - is_mean[rows].sum() <= 1))
    has_shape = np.where(n_words > 1, n_text_gaps > 0, stands_out)
    adds_up = np.where(n_numbers > 0, 2 * n_totals >= n_numbers, is_plain[rows] & (n_words == 1) & (n_gaps > 0))
    return np.union1d(rows[has_shape & adds_up], last).astype(int)


def _are_totals(numbers: np.ndarray, rows: np.ndarray, is_plain: np.ndarray, is_mean: np.ndarray) -> np.ndarray:
    """Whether each of the labelled rows holds the sum of the groups above it, or the sum or mean of all other rows."""
    claimed, others = numbers[rows], np.delete(numbers, rows)
    sums = np.cumsum(np.nan_to_num(np.where(np.isin(np.arange(len(numbers)), rows), 0, numbers)))
    ends = np.concatenate([np.zeros(MOST_GROUPS), sums[rows]])
    groups = [sums[rows] - ends[start : start + len(rows)] for start in range(MOST_GROUPS)]
    below = np.append(sums[rows[1:]], sums[-1]) - sums[rows]
    found = np.isclose([*groups, below, np.full(len(rows), sums[-1])], claimed, rtol=0.005).any(axis=0)
    # A plain "Total" may also count rows that the file leaves out.
    found |= is_plain & (claimed > groups[-1]) & (groups[-1] > 0)
    found |= is_plain & (claimed > np.nanmax(others))
    return found | (is_mean & np.isclose(np.nanmean(others), claimed, rtol=0.05))


def _sums_the_rest(cells: Cells, decimal: str) -> bool:
    """Whether the last row has a gap and at most one word, and each of its numbers is the sum of several above it."""

    def is_sum(column: pa.ChunkedArray) -> bool:
        numbers = _numbers(column, decimal)
        above = np.nan_to_num(numbers[:-1])
        return bool(np.count_nonzero(above) > 2 and numbers[-1] > above.max() and np.isclose(above.sum(), numbers[-1]))

    last = cells.row(len(cells.lines) - 1)
    filled = [cell for cell in last if cell.strip("-–—")]
    if len(filled) == len(last):
        return False
    numeric = [column for column, cell in zip(cells.columns.values(), last, strict=True) if looks_numeric(cell)]
    return len(numeric) >= max(1, len(filled) - 1) and all(map(is_sum, numeric))


def _numbers(column: pa.ChunkedArray, decimal: str) -> np.ndarray:
    texts = tidied(trimmed(column).combine_chunks())
    plain = parse_plain(texts, decimal)
    return parse_numbers(texts, decimal).values if plain is None else plain


def _are_words(column: pa.ChunkedArray) -> np.ndarray:
    return np.isnan(_numbers(column, ".")) & ~are_missing(trimmed(column), ()) & ~fit_pattern(column, BLANK)


def _holds_numbers(column: pa.ChunkedArray) -> bool:
    sample = pa.chunked_array([sampled(column)])
    return bool(np.isfinite(_numbers(sample, ".")).sum() > _are_words(sample).sum())
