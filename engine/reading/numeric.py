"""Reading a column as numbers, if that is what it holds."""

from collections import Counter
from dataclasses import replace
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..wording import MOST_LISTED, Note, listed, quoted
from .cells import LARGEST_EXACT, Cells, Texts, as_mask, as_text, fit_pattern, sampled, trimmed
from .numbers import (
    DECIMAL_COMMAS,
    PER_CENT,
    SECONDS,
    ParsedNumbers,
    Style,
    are_missing,
    parse_numbers,
    parse_plain,
    unit_key,
    written_style,
)
from .table import Conventions, Kind
from .typed_column import Declined, Distinct, TypedColumn, among, cells_named, missing_remarks, stray_remark

MANY_NUMBERS = 10
FIRST_CELLS = 20
MOST_SHORT_ROWS = 20_000
USUAL_GAPS = ("", "?", ".", "NA", "NaN")
NO_TEXT = pa.scalar(None, pa.string())
UNIT_REMARKS = {PER_CENT: "per cents are read as shares, so 45% is 0.45", SECONDS: "times are read as seconds"}
BARE_PER_CENTS = Note("training had per cents, so 45 is read as 4,500%; for 45%, write that or 0.45", "doubt")


def quick_numbers(cells: Cells, name: str, kind: Kind | None, conventions: Conventions) -> TypedColumn | None:
    """A column of stored or bare numbers, read without finding its distinct values; None if it needs a closer look."""
    column = cells.columns[name]
    if name in cells.stored:
        if pc.any(pc.not_equal(cells.typed_texts(name), "")).as_py():
            return None
        column = pa.chunked_array([cells.stored[name]])
    if pa.types.is_integer(column.type) or pa.types.is_floating(column.type):
        return _with_unit(_stored_numbers(column, conventions), cells.units.get(name), name, conventions)
    plain = _plain_numbers(column, kind, conventions.decimal_of(name), conventions)
    return plain and _with_unit(plain, None, name, conventions)


def written_numbers(
    distinct: Distinct, cells: Cells, name: str, kind: Kind | None, conventions: Conventions
) -> TypedColumn | Declined:
    """A column of numbers in any style, among which there may be stored numbers and stray words."""
    stored = cells.stored.get(name, np.empty(0))
    texts = distinct.texts
    if (is_stored := ~np.isnan(stored)).any():
        distinct = Distinct.of_each(cells.columns[name])
        texts = pc.if_else(is_stored, "", distinct.texts)
    elif kind is None and not any(map(written_style, sampled(texts).to_pylist())):
        return Declined()
    parsed = parse_numbers(texts, conventions.decimal_of(name), conventions.strict, conventions.whole_per_cents)
    values, decimal = parsed.values, parsed.decimal if np.isfinite(parsed.values).any() or not is_stored.any() else None
    if is_stored.any():
        values = np.where(is_stored, stored, values)
    if kind == "numeric" and np.isnan(values).all():  # scikit-learn takes a column of booleans for numbers
        values = pc.index_in(pc.ascii_lower(texts), pa.array(["false", "true"])).cast(pa.float64()).to_numpy(False)
    missing = are_missing(distinct.texts, conventions.missing) | _are_markers(values, conventions)
    values = np.where(missing, np.nan, values)
    if kind is None and _are_codes(distinct.texts, values):
        return Declined(f"kept as text, because of codes such as {quoted(_coded(distinct.texts, values)[0].as_py())}")

    styles, units = _units(parsed, values, distinct.counts)
    unit = conventions.units.get(name)
    if kind is None and (declined := _not_one_scale(styles, [] if unit else units, values, distinct.counts)):
        return declined
    unit = unit or next(iter(units), cells.units.get(name))
    is_other = [bool(style.unit) and unit_key(style.unit) != unit_key(unit or "") for style in parsed.styles]
    values[np.array(is_other, bool)[parsed.style_codes]] = np.nan
    stray = np.isnan(values) & ~missing
    if kind is None and not _mostly_numbers(values, stray, distinct):
        if np.isfinite(values).sum() <= max(MANY_NUMBERS, stray.sum()):
            return Declined()
        return Declined(f"mostly numbers, but read as categories because {cells_named(distinct, stray, cells)} not")
    remarks = parsed.remarks + missing_remarks(distinct.where(missing))
    if stray.any():
        remarks.append(stray_remark(f"numbers in {unit}" if unit else "numbers", distinct, stray, cells))
    column = TypedColumn(_narrowed(values[distinct.codes]), remarks, decimal, parsed.contrary)
    return _with_unit(column, unit if units else cells.units.get(name), name, conventions)


def _units(parsed: ParsedNumbers, values: np.ndarray, counts: np.ndarray) -> tuple[list[Style], list[str]]:
    """The styles that the numbers have, and their units, the commonest first."""
    totals = np.bincount(parsed.style_codes, counts * np.isfinite(values), len(parsed.styles))
    used = sorted(((n, style) for n, style in zip(totals, parsed.styles, strict=True) if n), reverse=True)
    # A word after a few of the numbers is a remark, and not their unit.
    if 2 * sum(n for n, style in used if style.is_word) < totals.sum():
        used = [(n, style) for n, style in used if not style.is_word]
    spellings, sizes = dict[str, str](), Counter[str]()
    for n, style in used:
        sizes[spellings.setdefault(unit_key(style.unit), style.unit)] += n
    units = [unit for unit, _ in sizes.most_common() if unit]
    if PER_CENT in units:  # Beside 45%, a bare 0.5 is a share, but a bare 50 could be either.
        is_bare = np.array([not style.unit for style in parsed.styles])[parsed.style_codes]
        if (np.abs(values[is_bare]) > max(1, np.nanmax(np.abs(values[~is_bare])))).any():
            units.append("none")
    return [style for _, style in used], units


def _not_one_scale(styles: list[Style], units: list[str], values: np.ndarray, counts: np.ndarray) -> Declined | None:
    """Decline numbers in several units, and a few labels that only look like numbers: <5 and >5, or 2, 2+ and 2-."""
    is_number = np.isfinite(values)
    numbers = np.unique(values[is_number])
    are_labels = len(numbers) <= MANY_NUMBERS and counts[is_number].sum() >= 2 * len(numbers)
    if len(units) > 1:
        are_words = any(style.is_word for style in styles)
        is_text = are_words and (are_labels or len(units) > min(2 * MOST_LISTED, len(numbers) - 1))
        is_text |= 2 * counts[is_number].sum() < counts.sum() and 2 * is_number.sum() < len(values)
        return Declined(left_out=None if is_text else f"mixed units: {listed(units)}")
    marks = {style.bound or "-" * (style.sign == "#-") for style in styles}
    is_whole = np.allclose(numbers, np.rint(numbers), rtol=1e-5)
    return Declined() if are_labels and len(marks) > 1 and (is_whole or "" not in marks) else None


def _with_unit(column: TypedColumn, unit: str | None, name: str, conventions: Conventions) -> TypedColumn:
    if unit == PER_CENT and conventions.whole_per_cents:
        return column
    if unit:
        return replace(column, unit=unit, remarks=[UNIT_REMARKS.get(unit, f"numbers in {unit}"), *column.remarks])
    if conventions.units.get(name) == PER_CENT and 2 * np.sum(column.values > 1) > len(column.values):
        return replace(column, remarks=[BARE_PER_CENTS, *column.remarks])
    return column


def _plain_numbers(
    column: pa.ChunkedArray, kind: Kind | None, decimal: str, conventions: Conventions
) -> TypedColumn | None:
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
        words.update(texts.filter(markers).unique().to_pylist())
        values = np.where(markers, np.nan, values)
    remarks = missing_remarks(sorted(words - {""}))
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
    if gaps.all() or parse_plain(sample.filter(~gaps), decimal) is None:
        return None
    texts = column if sample.equals(written) else trimmed(column)
    words = {*sample.filter(gaps).to_pylist()}
    absent = among(texts, words.union(["", *conventions.missing]))
    if not pc.any(absent).as_py():
        return texts, words
    return pc.if_else(absent, None, texts), {*texts.filter(absent).unique().to_pylist()}


def _stored_numbers(column: pa.ChunkedArray, conventions: Conventions) -> TypedColumn:
    if pa.types.is_signed_integer(column.type) and not column.null_count and not conventions.missing_numbers:
        return TypedColumn(column.to_numpy().astype(np.int64), [])
    values = column.cast(pa.float64(), safe=False).to_numpy()
    absent = _are_markers(values, conventions, is_stored=True)
    words = [f"{value:g}" for value in np.unique(values[absent])]
    return TypedColumn(_narrowed(np.where(absent, np.nan, values)), missing_remarks(words))


def _are_markers(values: np.ndarray, conventions: Conventions, is_stored: bool = False) -> np.ndarray:
    """Which numbers stand for no value."""
    markers = np.isinf(values)
    for number in conventions.missing_numbers if is_stored or conventions.missing_by_value else ():
        markers |= values == number
    return markers


def _are_codes(texts: Texts, values: np.ndarray) -> bool:
    """Whether whole numbers have leading zeros, as 007 has, or more digits than a number can keep."""
    if values[0] % 1 > 0 or not len(coded := _coded(texts, values)) or np.any(np.floor(values) < values):
        return False
    # One 07 among hundreds of ordinary numbers is a slip, unless all are as long, as postcodes are.
    lengths = pc.binary_length(texts.filter(np.isfinite(values)))
    return 50 * len(coded) > len(lengths) or pc.count_distinct(lengths).as_py() == 1


def _coded(texts: Texts, values: np.ndarray) -> Texts:
    suspect = (as_mask(pc.starts_with(texts, "0")) & (values >= 1)) | (values >= LARGEST_EXACT)
    if not suspect.any():
        return texts[:0]
    suspects = texts.filter(suspect)
    return suspects.filter(fit_pattern(suspects, r"\d+"))


def _mostly_numbers(values: np.ndarray, stray: np.ndarray, distinct: Distinct) -> bool:
    """Words among a few distinct numbers are a category of their own (2, 3, 4, more); among many they are slips."""
    is_number = np.isfinite(values)
    n_numbers, n_strays = distinct.counts[is_number].sum(), distinct.counts[stray].sum()
    variety = len(np.unique(values[is_number]))
    if not n_numbers or 100 * n_strays <= n_numbers:
        return bool(n_numbers)
    if variety > MANY_NUMBERS:
        n_words = len(distinct.texts.filter(stray).unique())
        return 5 * n_strays <= n_numbers or (n_words <= 3 and variety > 2 * MANY_NUMBERS)
    return n_strays == 1 and variety >= 5


def _narrowed(values: np.ndarray) -> np.ndarray:
    """Whole numbers without gaps become integers."""
    is_whole = values[0] % 1 == 0 and (values == np.rint(values)).all() and np.abs(values).max() <= LARGEST_EXACT
    return values.astype(np.int64) if is_whole else values
