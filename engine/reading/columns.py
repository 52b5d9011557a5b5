"""Deciding whether a column holds numbers or categories, and reading it as that."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache, reduce

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..wording import MOST_LISTED, Note, listed, named, quoted
from .cells import LARGEST_EXACT, Cells, Texts, as_mask, as_text, fit_pattern, sampled, trimmed
from .numbers import DECIMAL_COMMAS, are_missing, evident_decimal, parse_numbers, parse_plain
from .spellings import lookalike_remarks, merge_cases, tidied, without_point_zero
from .table import MOST_BLOCKS, Conventions, Kind

MANY_NUMBERS = 10
FIRST_CELLS = 20
MOST_SHORT_ROWS = 20_000
USUAL_GAPS = ("", "?", ".", "NA", "NaN")
NO_TEXT = pa.scalar(None, pa.string())
LEADING_DIGIT = re.compile(r"\W*\d")
# Only identifiers have more values than this, and sorting them would take longer than reading the file.
MOST_SORTED = 100_000
NULL_WORDS = ("na", "n/a", "#n/a", "nan", "null", "none")


@dataclass(frozen=True)
class TypedColumn:
    """A column's numbers or categories. `decimal` and `contrary` are as in `ParsedNumbers`, if text was parsed."""

    values: np.ndarray | pd.Categorical
    remarks: list[str]
    decimal: str | None = None
    contrary: bool = False


@dataclass(frozen=True)
class Distinct:
    """A column as its distinct texts, so that each is looked at once. `texts[codes]` is the column."""

    texts: pa.Array
    codes: np.ndarray
    counts: np.ndarray

    @classmethod
    def of(cls, cells: pa.ChunkedArray) -> "Distinct":
        cells = as_text(cells)
        sample = sampled(cells)
        texts = sample.unique()
        if len(cells) > MOST_SORTED and len(texts) == len(sample):
            # Hardly any text comes twice, so looking for repeats would save nothing.
            return cls(tidied(trimmed(cells).combine_chunks()), np.arange(len(cells)), np.ones(len(cells), int))
        # Looking cells up among a few known texts is twice as quick as collecting the texts on the way.
        if 10 * len(texts) > len(sample) or (places := pc.index_in(cells, texts)).null_count:
            encoded = cells.dictionary_encode().combine_chunks()
            texts, places = encoded.dictionary, encoded.indices
        codes = places.to_numpy()
        return cls(tidied(trimmed(texts)), codes, np.bincount(codes))

    def where(self, chosen: np.ndarray) -> list[str]:
        return sorted(set(self.texts.filter(pa.array(chosen)).to_pylist()) - {""})


def frame_of(columns: dict[str, TypedColumn]) -> pd.DataFrame:
    """A wide table's numbers are copied into a few blocks, since pandas works on each block in turn."""
    return pd.DataFrame({name: column.values for name, column in columns.items()}, copy=len(columns) > MOST_BLOCKS)


def read_column(cells: Cells, name: str, kind: Kind | None, conventions: Conventions) -> TypedColumn:
    """Read a column as `kind`, or as the file declares it, or as whichever kind it seems to be."""
    if kind is None:
        kind = "categorical" if name in cells.declared else "numeric" if name in cells.numeric else None
    column, decimal = cells.columns[name], conventions.decimal_of(name)
    if kind == "categorical" or name not in cells.stored:
        return _read(column, cells, name, kind, decimal, conventions)
    # Stored numbers are respelled to suit the typed ones, so that no choice of mark can change them.
    typed = trimmed(cells.typed_texts(name)).unique()
    if not _has_digits(typed):
        return replace(_read(column, cells, name, kind, ".", conventions), decimal=None)
    if not conventions.strict:
        decimal = evident_decimal(typed) or decimal
    column = pc.if_else(pa.array(cells.stored[name]), pc.replace_substring(column, ".", decimal), column)
    return _read(column, cells, name, kind, decimal, conventions)


def _read(
    column: pa.ChunkedArray, cells: Cells, name: str, kind: Kind | None, decimal: str, conventions: Conventions
) -> TypedColumn:
    if kind != "categorical" and (plain := _plain_numbers(column, kind, decimal, conventions)):
        return plain
    distinct = Distinct.of(column)
    remarks = []
    if kind == "numeric" or (kind is None and _has_digits(distinct.texts)):
        numbers = parse_numbers(distinct.texts, decimal, conventions.strict)
        missing = are_missing(distinct.texts, conventions.missing) | _are_markers(numbers.values, conventions)
        values = np.where(missing, np.nan, numbers.values)
        stray = np.isnan(values) & ~missing
        if kind is None and _are_codes(distinct.texts, values):
            remarks = [_codes_remark(distinct.texts, values)]
        elif kind == "numeric" or _mostly_numbers(values, stray, distinct.counts):
            remarks = numbers.remarks + _missing_remarks(distinct.where(missing))
            if stray.any():
                remarks.append(f"read as numbers, so {_cells_named(distinct, stray, cells)} counted as missing")
            return TypedColumn(_narrowed(values[distinct.codes]), remarks, numbers.decimal, numbers.contrary)
        elif np.isfinite(values).sum() > max(MANY_NUMBERS, stray.sum()):
            remarks = [f"mostly numbers, but read as categories because {_cells_named(distinct, stray, cells)} not"]
    if column is not cells.columns[name]:
        distinct = Distinct.of(cells.columns[name])
    return _categories(distinct, cells.declared.get(name, []), conventions, remarks)


def _plain_numbers(
    column: pa.ChunkedArray, kind: Kind | None, decimal: str, conventions: Conventions
) -> TypedColumn | None:
    """The usual column of numbers, read without finding its distinct values; None if it needs a closer look."""
    if pa.types.is_integer(column.type) or pa.types.is_floating(column.type):
        return _stored_numbers(column, conventions)
    for find_gaps in (_usual_gaps, _sampled_gaps):
        if (found := find_gaps(as_text(column), decimal, conventions)) is not None:
            texts, words = found
            values = parse_plain(texts, decimal)
            if values is not None and np.count_nonzero(np.isfinite(values)) == len(texts) - texts.null_count:
                break
    else:
        return None
    if kind is None and _are_codes(texts, values):
        return None
    if (markers := _are_markers(values, conventions)).any():
        words.update(texts.filter(pa.array(markers)).unique().to_pylist())
        values = np.where(markers, np.nan, values)
    remarks = _missing_remarks(sorted(words - {""}))
    if decimal == "," and pc.any(pc.match_substring(texts, ",")).as_py():
        remarks.insert(0, DECIMAL_COMMAS)
    return TypedColumn(_narrowed(values), remarks, decimal)


def _usual_gaps(column: pa.ChunkedArray, decimal: str, conventions: Conventions) -> tuple[Texts, set[str]] | None:
    """As `_sampled_gaps`, in the fewest calls to Arrow: those are most of what a short column costs."""
    if len(column) > MOST_SHORT_ROWS:
        return None
    texts, words = column.combine_chunks(), set[str]()
    absent = pc.is_in(texts, options=_gap_words(conventions.missing))
    if absent.true_count == len(texts):
        return None
    if absent.true_count:
        words = set(texts.filter(absent).unique().to_pylist())
        texts = pc.if_else(absent, NO_TEXT, texts)
    # Arrow is slow to give up on a column of words, so it is tried on a few cells first.
    return None if parse_plain(texts[:FIRST_CELLS], decimal) is None else (texts, words)


@lru_cache(maxsize=64)
def _gap_words(missing: tuple[str, ...]) -> pc.SetLookupOptions:
    return pc.SetLookupOptions(pa.array([*USUAL_GAPS, *missing], pa.string()))


def _sampled_gaps(column: pa.ChunkedArray, decimal: str, conventions: Conventions) -> tuple[Texts, set[str]] | None:
    """The column with nulls for its missing cells, and the words that those held; None if the rest are not numbers."""
    written = sampled(column)
    sample = trimmed(written)
    gaps = are_missing(sample, conventions.missing)
    if gaps.all() or parse_plain(sample.filter(pa.array(~gaps)), decimal) is None:
        return None
    texts = column if sample.equals(written) else trimmed(column)
    words = {*sample.filter(pa.array(gaps)).to_pylist()}
    absent = _among(texts, words.union(["", *conventions.missing]))
    if not pc.any(absent).as_py():
        return texts, words
    return pc.if_else(absent, None, texts), {*texts.filter(absent).unique().to_pylist()}


def _stored_numbers(column: pa.ChunkedArray, conventions: Conventions) -> TypedColumn:
    if pa.types.is_signed_integer(column.type) and not column.null_count and not conventions.missing_numbers:
        return TypedColumn(column.to_numpy().astype(np.int64), [])
    values = column.cast(pa.float64(), safe=False).to_numpy()
    absent = _are_markers(values, conventions, is_stored=True)
    words = [f"{value:g}" for value in np.unique(values[absent])]
    return TypedColumn(_narrowed(np.where(absent, np.nan, values)), _missing_remarks(words))


def _are_markers(values: np.ndarray, conventions: Conventions, is_stored: bool = False) -> np.ndarray:
    """Which numbers stand for no value."""
    markers = np.isinf(values)
    for number in conventions.missing_numbers if is_stored or conventions.missing_by_value else ():
        markers |= values == number
    return markers


def _among(texts: Texts, words: Iterable[str]) -> Texts:
    """For a few words this is quicker than `is_in`, which hashes every text."""
    return reduce(pc.or_, (pc.equal(texts, word) for word in words))


def _has_digits(texts: pa.Array) -> bool:
    return any(map(LEADING_DIGIT.match, sampled(texts).to_pylist()))


def _are_codes(texts: Texts, values: np.ndarray) -> bool:
    """Whether whole numbers have leading zeros, as 007 has, or more digits than a number can keep."""
    if values[0] % 1 > 0 or not len(coded := _coded(texts, values)) or np.any(np.floor(values) < values):
        return False
    # One 07 among hundreds of ordinary numbers is a slip, unless all are as long, as postcodes are.
    lengths = pc.binary_length(texts.filter(pa.array(np.isfinite(values))))
    return 50 * len(coded) > len(lengths) or pc.count_distinct(lengths).as_py() == 1


def _coded(texts: Texts, values: np.ndarray) -> Texts:
    suspect = (as_mask(pc.starts_with(texts, "0")) & (values >= 1)) | (values >= LARGEST_EXACT)
    if not suspect.any():
        return texts[:0]
    suspects = texts.filter(pa.array(suspect))
    return suspects.filter(pa.array(fit_pattern(suspects, r"\d+")))


def _codes_remark(texts: pa.Array, values: np.ndarray) -> str:
    return f"kept as text, because of codes such as {quoted(_coded(texts, values)[0].as_py())}"


def _mostly_numbers(values: np.ndarray, stray: np.ndarray, counts: np.ndarray) -> bool:
    """Words among a few distinct numbers are a category of their own (2, 3, 4, more); among many they are slips."""
    is_number = np.isfinite(values)
    n_numbers, n_strays = counts[is_number].sum(), counts[stray].sum()
    variety = len(np.unique(values[is_number]))
    if not n_numbers or 100 * n_strays <= n_numbers:
        return bool(n_numbers)
    if variety > MANY_NUMBERS:
        return 5 * n_strays <= n_numbers or (stray.sum() <= 3 and variety > 2 * MANY_NUMBERS)
    return n_strays == 1 and variety >= 5


def _narrowed(values: np.ndarray) -> np.ndarray:
    """Whole numbers without gaps become integers."""
    is_whole = values[0] % 1 == 0 and (values == np.rint(values)).all() and np.abs(values).max() <= LARGEST_EXACT
    return values.astype(np.int64) if is_whole else values


def _categories(distinct: Distinct, declared: list[str], conventions: Conventions, remarks: list[str]) -> TypedColumn:
    missing = as_mask(_among(distinct.texts, ["", *conventions.missing]))
    if conventions.missing_numbers:
        missing = missing | np.isin(
            parse_numbers(distinct.texts, conventions.decimal).values, conventions.missing_numbers
        )
    remarks = remarks + _missing_remarks(distinct.where(missing))
    texts = pc.if_else(pa.array(missing), None, distinct.texts) if missing.any() else distinct.texts
    if not declared and (kept := distinct.where(as_mask(_among(pc.ascii_lower(texts), NULL_WORDS)))):
        outcome = "stays a category" if len(kept) == 1 else "stay categories"
        remarks.append(Note(f"{named(kept)} {outcome}, not missing", "null_words", words=kept))
    if conventions.merge_spellings and not declared:
        texts, merges = merge_cases(without_point_zero(texts), distinct.counts)
        remarks += merges + lookalike_remarks(texts, distinct.counts)
    if len(texts) > MOST_SORTED and not declared:
        encoded = texts.dictionary_encode()
        categories, places = encoded.dictionary, encoded.indices
    else:
        categories = _in_order(texts.drop_null().unique(), declared)
        places = pc.index_in(texts, categories)
    codes = places.fill_null(-1).to_numpy().astype(np.min_scalar_type(-1 - len(categories)))
    dtype = pd.CategoricalDtype(pd.Index(categories.to_pandas(), dtype="str"))
    return TypedColumn(pd.Categorical.from_codes(codes.take(distinct.codes), dtype=dtype, validate=False), remarks)


def _in_order(categories: pa.Array, declared: list[str]) -> pa.Array:
    """The declared order if there is one; else by value if all are numbers, so that 2 comes before 10; else sorted."""
    categories = categories.sort()
    if declared:
        return categories.take(pc.sort_indices(pc.index_in(categories, tidied(trimmed(pa.array(declared))))))
    values = parse_plain(categories, ".")
    return categories if values is None else categories.take(np.argsort(values, kind="stable"))


def _missing_remarks(words: list[str]) -> list[str]:
    if not words:
        return []
    return [Note(f"{named(words)} {'is' if len(words) == 1 else 'are'} read as missing", "missing", words=words)]


def _cells_named(distinct: Distinct, chosen: np.ndarray, cells: Cells) -> str:
    """`“ten” (line 4) and “tbc” (line 9) are`."""
    rows = np.flatnonzero(chosen[distinct.codes])
    places = (
        f"{quoted(distinct.texts[distinct.codes[row]].as_py())} ({cells.line_word} {cells.lines[row]})"
        for row in rows[:MOST_LISTED]
    )
    return f"{listed(places, len(rows))} {'is' if len(rows) == 1 else 'are'}"
