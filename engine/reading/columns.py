"""Deciding whether a column holds numbers, dates or categories, and reading it as that."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..errors import InputError
from ..threads import in_threads
from ..wording import Note, named, quoted
from .cells import Cells, as_mask, fit_pattern, trimmed
from .dates import DATE, DATE_DTYPE, dates_of_numbers, look_like_dates, parse_dates, possible_dates
from .numbers import are_missing, marker_numbers, parse_numbers, parse_plain, written_style
from .numeric import quick_numbers, written_numbers
from .roles import IDENTIFIER, MANY_VALUES, UNSETTLED_DATES, reason_to_leave_out
from .settings import DEFAULT_MISSING
from .spellings import merged_spellings, tidied, without_point_zero
from .table import MOST_BLOCKS, Conventions, Kind
from .typed_column import MOST_SORTED, Declined, Distinct, TypedColumn, among, missing_remarks, stray_remark

NULL_WORDS = ("na", "n/a", "#n/a", "nan", "null", "none")
TICKED = r"([1-9]\d?(,[1-9]\d?)*|0)?"
FEWEST_ROWS_FOR_THREADS = 5_000  # short columns are read mostly in Python, where threads get in each other's way
DATE_SHARE = 0.8


def frame_of(columns: dict[str, TypedColumn], index: pd.Index | None = None) -> pd.DataFrame:
    """A wide table's numbers are copied into a few blocks, since pandas works on each block in turn."""
    return pd.DataFrame(
        {name: column.values for name, column in columns.items()}, index, copy=len(columns) > MOST_BLOCKS
    )


def n_jobs_for(cells: Cells) -> int:
    return -1 if len(cells.lines) > FEWEST_ROWS_FOR_THREADS else 1


def read_columns(cells: Cells, conventions: Conventions) -> tuple[dict[str, TypedColumn], Conventions]:
    """Every column, and the conventions with any word for "missing" that was learned on the way."""

    def read(names: list[str], conventions: Conventions) -> dict[str, TypedColumn]:
        kinds, n_jobs = conventions.kinds, n_jobs_for(cells)
        typed = in_threads(lambda name: read_column(cells, name, kinds.get(name), conventions), names, n_jobs)
        return dict(zip(names, typed, strict=True))

    columns = read(list(cells.columns), conventions)
    if conventions.learns_missing:
        # A word such as NA that marks this file's missing numbers marks its missing categories too.
        marks = words_of("missing", *columns.values())
        if words := sorted(marks & words_of("null_words", *columns.values())):
            names = [name for name, column in columns.items() if marks & words_of("null_words", column)]
            conventions = replace(conventions, missing=(*conventions.missing, *words))
            columns |= read(names, conventions)
    columns |= _whole_identifiers(cells, columns, conventions)
    return _with_tick_lists(cells, columns, conventions), conventions


def _whole_identifiers(
    cells: Cells, columns: dict[str, TypedColumn], conventions: Conventions
) -> dict[str, TypedColumn]:
    """Read any identifier again that lost a positive number to "missing". Customer 999 is a customer."""
    codes = {word for word in conventions.missing if re.fullmatch("[1-9][0-9]*", word)}
    others = replace(conventions, missing=tuple(word for word in conventions.missing if word not in codes))
    names = [name for name, column in columns.items() if codes and column.values.dtype.kind == "f"]
    again = {name: read_column(cells, name, "numeric", others) for name in names if words_of("missing", columns[name])}
    return {name: column for name, column in again.items() if reason_to_leave_out(name, column.values) == IDENTIFIER}


def read_column(cells: Cells, name: str, kind: Kind | None, conventions: Conventions) -> TypedColumn:
    """Read a column as `kind`, or as the file declares it, or as whichever kind it seems to be."""
    if kind is None:
        kind = "categorical" if name in cells.declared else "numeric" if name in cells.numeric else None
    column = cells.columns[name]
    if kind in (None, "date") and (pa.types.is_timestamp(column.type) or pa.types.is_date(column.type)):
        return _stored_dates(column)
    if kind in (None, "numeric") and (numbers := quick_numbers(cells, name, kind, conventions)):
        return numbers
    distinct = Distinct.of(column)
    read: TypedColumn | Declined = Declined()
    if kind in (None, "numeric"):
        read = written_numbers(distinct, cells, name, kind, conventions)
    if kind == "date" or (kind is None and isinstance(read, Declined) and look_like_dates(distinct.texts)):
        read = _written_dates(distinct, cells, name, kind, conventions)
    if isinstance(read, TypedColumn):
        return read
    categories = _categories(distinct, cells.declared.get(name, []), conventions, [read.remark] if read.remark else [])
    return replace(categories, left_out=read.left_out)


def is_plain_text(distinct: Sequence, n_rows: int) -> bool:
    """A quick test that a column with these distinct values holds ordinary categories, so needs no closer look."""
    sample = [text.strip() for text in distinct[:: len(distinct) // 50 + 1] if isinstance(text, str)]
    is_varied = 10 * len(distinct) > n_rows or (len(distinct) > MANY_VALUES and any(" " in text for text in sample))
    has_digits = (text for text in sample if re.search(r"\d", text))
    return not sample or not (is_varied or any(written_style(text) or DATE.match(text) for text in has_digits))


def _stored_dates(column: pa.ChunkedArray) -> TypedColumn:
    if getattr(column.type, "tz", None):
        column = pc.local_timestamp(column)
    return TypedColumn(possible_dates(column.to_numpy().astype(DATE_DTYPE)), [])


def _written_dates(
    distinct: Distinct, cells: Cells, name: str, kind: Kind | None, conventions: Conventions
) -> TypedColumn | Declined:
    missing = are_missing(distinct.texts, conventions.missing)
    texts = pc.if_else(missing, None, distinct.texts)
    parsed = parse_dates(texts, conventions.dates or conventions.date_orders.get(name))
    values = parsed.values
    if kind == "date" and np.isnat(values[~missing]).any():
        numbers = parse_numbers(texts.fill_null(""), conventions.decimal_of(name)).values
        values = np.where(np.isnat(values), dates_of_numbers(numbers), values)
    stray = np.isnat(values) & ~missing
    is_date = ~np.isnat(values[~missing])
    share = max(is_date.mean(), np.average(is_date, weights=distinct.counts[~missing])) if is_date.any() else 0
    if kind is None and share < DATE_SHARE:
        return Declined()
    if parsed.unsettled:
        cause = f"dates such as {quoted(parsed.unsettled)} could have the day or the month first"
        if kind == "date":
            raise InputError(f"In {quoted(name)}, {cause}: set the order of dates to day_first or month_first.")
        return Declined(Note(f"{cause}; to use them, set the order of dates", "doubt"), UNSETTLED_DATES)
    remarks = parsed.remarks + missing_remarks(distinct.where(missing))
    if stray.any():
        remarks.append(stray_remark("dates", distinct, stray, cells))
    return TypedColumn(values[distinct.codes], remarks, date_order=parsed.order)


def _categories(distinct: Distinct, declared: list[str], conventions: Conventions, remarks: list[str]) -> TypedColumn:
    missing = as_mask(among(distinct.texts, ["", *conventions.missing]))
    if conventions.missing_numbers:
        numbers = parse_numbers(distinct.texts, conventions.decimal).values
        missing = missing | np.isin(numbers, conventions.missing_numbers)
    remarks = remarks + missing_remarks(distinct.where(missing))
    texts = pc.if_else(missing, None, distinct.texts) if missing.any() else distinct.texts
    if not declared and (kept := distinct.where(as_mask(among(pc.ascii_lower(texts), NULL_WORDS)))):
        outcome = "stays a category" if len(kept) == 1 else "stay categories"
        remarks.append(Note(f"{named(kept)} {outcome}, not missing", "null_words", words=kept))
    if conventions.merge_spellings and not declared:
        texts, merges = merged_spellings(without_point_zero(texts), distinct.counts)
        remarks += merges
    if len(texts) > MOST_SORTED and not declared:
        encoded = texts.dictionary_encode()
        categories, indices = encoded.dictionary, encoded.indices
    else:
        categories = _in_order(texts.drop_null().unique(), declared)
        indices = pc.index_in(texts, categories)
    codes = indices.fill_null(-1).to_numpy().astype(np.min_scalar_type(-1 - len(categories)))
    dtype = pd.CategoricalDtype(pd.Index(categories.to_pandas(), dtype="str"))
    return TypedColumn(pd.Categorical.from_codes(codes.take(distinct.codes), dtype=dtype, validate=False), remarks)


def _in_order(categories: pa.Array, declared: list[str]) -> pa.Array:
    """The declared order if there is one; else by value if all are numbers, so that 2 comes before 10; else sorted."""
    categories = categories.sort()
    if declared:
        return categories.take(pc.sort_indices(pc.index_in(categories, tidied(trimmed(pa.array(declared))))))
    values = parse_plain(categories, ".")
    return categories if values is None else categories.take(np.argsort(values, kind="stable"))


def unmatched_missing_notes(columns: dict[str, TypedColumn], conventions: Conventions) -> list[Note]:
    """A note on the words that were said to mean missing, but that no cell holds."""

    def meaning(word: str) -> object:
        return marker_numbers((word,), conventions.decimal) or word.lower()

    found = set(map(meaning, words_of("missing", *columns.values())))
    added = [word for word in conventions.missing if word.strip() and word not in DEFAULT_MISSING]
    if not (words := [word for word in added if meaning(word) not in found]):
        return []
    return [Note(f"No cell holds {named(words)}, so calling that missing changes nothing.", "doubt", words=words)]


def words_of(kind: str, *columns: TypedColumn) -> set[str]:
    """The words that the columns' remarks of this kind are about."""
    notes = (remark for column in columns for remark in column.remarks if isinstance(remark, Note))
    return {word for note in notes if note.kind == kind for word in note.words}


def _with_tick_lists(cells: Cells, columns: dict[str, TypedColumn], conventions: Conventions) -> dict[str, TypedColumn]:
    """Make categories of lists of ticked boxes: "1,2,4", or just "1,2" where other columns have decimal points."""
    suspects = [name for name, column in columns.items() if column.decimal == "," and name not in conventions.kinds]
    if conventions.strict or not suspects:
        return columns
    has_points = any(np.any(np.asarray(each.values) % 1 > 0) for each in columns.values() if each.decimal == ".")
    columns = dict(columns)
    for name in suspects:
        example = _tick_list(cells, name, conventions)
        if example and (has_points or example.count(",") > 1):
            column = read_column(cells, name, "categorical", conventions)
            cause = f"{quoted(example)} looks like a list of ticked boxes"
            remark = Note(f"read as categories, since {cause}; if these are decimals, make the kind numeric", "doubt")
            columns[name] = replace(column, remarks=[remark, *column.remarks])
    return columns


def _tick_list(cells: Cells, name: str, conventions: Conventions) -> str | None:
    """The longest list, if every cell with a comma lists small whole numbers in rising order."""
    texts = trimmed(cells.columns[name]).unique()
    if not (fit_pattern(texts, TICKED) | are_missing(texts, conventions.missing)).all():
        return None
    lists = [text for text in texts.to_pylist() if "," in text and text.replace(",", "").isdecimal()]
    is_rising = all(int(a) < int(b) for text in lists for a, b in pairwise(text.split(",")))
    return max(lists, key=len) if lists and is_rising else None
