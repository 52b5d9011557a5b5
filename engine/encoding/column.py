"""The kinds of column, and how each reads its cells. A cell's code never depends on the other rows."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype, is_bool_dtype, is_numeric_dtype

from ..arrays import Array
from ..display import cell_text, readable
from ..errors import InputError
from ..reading import ReadingSettings, Spellings, match_frame, with_unit
from ..wording import category_text
from .float32 import widened

_NUMBERS = {"integer", "floating", "mixed-integer-float", "decimal", "empty"}
_TRUTHS = {"true": True, "false": False}
_FEW_ROWS = 16


def _plain(value: Any) -> Any:
    """Return a cell as text, a boolean or a number of Python's own."""
    if isinstance(value, np.number | np.bool_ | np.str_) and not isinstance(value, np.timedelta64):
        value = value.item()
    return value if isinstance(value, str | bool | int | float) else str(value)


def _holds_numbers(values: pd.Series) -> bool:
    if values.dtype == object:
        return infer_dtype(values) in _NUMBERS
    return is_numeric_dtype(values.dtype) and not is_bool_dtype(values.dtype)


def _is_mixed(values: pd.Series) -> bool:
    return values.dtype == object and infer_dtype(values) not in _NUMBERS | {"string", "boolean"}


def parse_number(text: str) -> int | float | None:
    """Return the finite number that some text spells, or None."""
    with suppress(ValueError):
        if "_" not in text and np.isfinite(number := float(text)):
            return int(text) if text.lstrip("+-").isdecimal() else number
    return None


@dataclass(frozen=True)
class Column(ABC):
    """One of a model's columns. Its class is its kind, which reads its cells and writes its thresholds."""

    kind: ClassVar[str]
    numeric: ClassVar[bool]  # whether a tree splits it at a threshold, rather than by category
    precision: ClassVar[float] = 1e-14  # how nearly its thresholds lie midway between two values, relative to them

    name: str
    categories: tuple[Any, ...] = ()  # in the order of their codes
    missing_words: tuple[str, ...] = ()  # the texts that mean "no value"
    missing_numbers: tuple[float, ...] = ()  # and the numbers that do
    reading: ReadingSettings = field(default_factory=ReadingSettings, compare=False, repr=False)  # for cells of text

    @abstractmethod
    def read(self, values: pd.Series) -> Array:
        """Return the cells as a tree reads them: float64 with NaN for the missing, or category codes."""

    @abstractmethod
    def with_missing(self, reading: ReadingSettings) -> Self:
        """Return the column, taking a table's words and numbers for missing as that table did."""

    @property
    def known(self) -> Sequence[Any] | None:
        """What the reader is to take the column's cells for: see `Known`."""
        return None if self.numeric else self.categories

    def _as_in_a_file(self, values: pd.Series) -> pd.Series:
        """Read cells that are not of the column's type. What a file would note, this warns of."""
        if not values.count():
            return pd.Series(np.full(len(values), None))
        table = match_frame(values.to_frame(self.name), self.reading, {self.name: self.known})
        for note in table.notes:
            if note.kind == "strays" and not table.frame[self.name].count():
                raise InputError(f"Column “{self.name}” should hold {self.kind}s, but it has “{note.words[0]}”.")
            if note.kind in ("strays", "doubt"):
                warnings.warn(note, stacklevel=2)
        return table.frame[self.name]

    def is_missing(self, cells: Array) -> Array:
        """Return which of the cells that `read` gave are missing."""
        return np.asarray(np.isnan(cells) if self.numeric else cells == len(self.categories))

    def category(self, code: int) -> Any:
        """Return the category with this code; None for a missing value."""
        return self.categories[code] if code < len(self.categories) else None

    @property
    def parts(self) -> "tuple[Column, ...]":
        """The columns that a model derives from this one."""
        return ()

    def derive(self, cells: Array) -> list[Array]:
        """Return the cells of each of `parts`, from this column's own."""
        return []

    # Cells and thresholds, as people know them

    def values(self, cells: Array) -> Array:
        """Return what some numeric cells stand for. It is the reverse of `read`."""
        return cells

    def cell_text(self, value: Any) -> str:
        """Return a value as it is shown, with any unit."""
        return cell_text(value)

    def typed(self, value: Any) -> float | str:
        """Return a value as the plain number or text that a form holds, and that `read` takes."""
        return float(value) if self.numeric else str(value)

    def takes(self, typed: float | str) -> bool:
        """Whether a form's cell fits, which may have been typed when the column was of another kind."""
        return not (self.numeric and isinstance(typed, str))

    def threshold_value(self, threshold: float) -> Any:
        """Return the value that a threshold is written with."""
        return threshold

    def threshold_of(self, value: Any) -> float:
        """The reverse of `threshold_value`."""
        return float(value)

    def threshold_text(self, threshold: float) -> str:
        """Return a threshold for a reader. One of more digits than anyone would type is rounded."""
        return self.cell_text(readable(self.threshold_value(float(threshold))))

    def side_text(self, threshold: float, above: bool) -> str:
        """Return one side of a threshold, to follow the column's name."""
        return f"{'>' if above else '≤'} {self.threshold_text(threshold)}"

    def span_text(self, low: float, high: float) -> str:
        """Return the condition of being above one threshold, and not above another."""
        text = self.cell_text if readable(low) == readable(high) else self.threshold_text
        return f"{text(low)} < {self.name} ≤ {text(high)}"

    def group_texts(self, values: tuple[Any, ...]) -> list[str]:
        """Return some categories as they are listed."""
        return list(map(category_text, values))

    def among_text(self, values: tuple[Any, ...]) -> str:
        """Return the condition of being one of some categories."""
        texts = ", ".join(self.group_texts(values))
        return f"{self.name} = {texts}" if len(values) == 1 else f"{self.name} in {{{texts}}}"


@dataclass(frozen=True)
class NumberColumn(Column):
    kind, numeric = "number", True

    def read(self, values: pd.Series) -> Array:
        numbers = without_markers(self._numbers(values), self.missing_numbers)
        infinite = np.isinf(numbers)
        return np.where(infinite, np.nan, numbers) if infinite.any() else numbers

    def _numbers(self, values: pd.Series) -> Array:
        if (dtype := values.dtype).kind == "f" and dtype.itemsize == 4:
            return widened(values.to_numpy(np.float32, na_value=np.nan))
        if isinstance(dtype, np.dtype) and dtype.kind in "iufb":
            return np.asarray(values.values, dtype=np.float64)
        if dtype.kind not in "iufb" and infer_dtype(values) not in _NUMBERS | {"boolean"}:
            values = self._as_in_a_file(values)
        return np.asarray(values.to_numpy(np.float64, na_value=np.nan))

    def with_missing(self, reading: ReadingSettings) -> Self:
        return replace(self, missing_numbers=reading.missing_numbers)

    @cached_property
    def unit(self) -> str | None:
        return self.reading.unit_of(self.name)

    def cell_text(self, value: Any) -> str:
        return cell_text(value) if pd.isna(value) or isinstance(value, str) else with_unit(value, self.unit)


@dataclass(frozen=True)
class Float32Column(NumberColumn):
    """A number that is compared as a float32, as scikit-learn does it. Its thresholds are written as float32 too."""

    precision = 3e-7

    @staticmethod
    def widest(thresholds: Array) -> Array:
        """Return the greatest float64 that, once rounded to a float32, is not above each threshold."""
        nearest = thresholds.astype(np.float32)
        below = np.where(nearest > thresholds, np.nextafter(nearest, -np.inf), nearest)
        midway = (below.astype(np.float64) + np.nextafter(below, np.inf)) / 2
        return np.where(midway.astype(np.float32) == below, midway, np.nextafter(midway, -np.inf))

    def threshold_value(self, threshold: float) -> Any:
        return float(str(np.float32(threshold)))

    def _bound(self, threshold: float) -> tuple[str, str, str]:
        """Return a threshold's text, and the signs of being under and over it: `< 2.45`, rather than `≤ 2.4499998`."""
        at_most, under = (
            self.threshold_text(each) for each in (threshold, np.nextafter(np.float32(threshold), np.inf))
        )
        return (under, "<", "≥") if len(under) < len(at_most) else (at_most, "≤", ">")

    def side_text(self, threshold: float, above: bool) -> str:
        text, under, over = self._bound(threshold)
        return f"{over if above else under} {text}"

    def span_text(self, low: float, high: float) -> str:
        (low_text, _, over), (high_text, under, _) = self._bound(low), self._bound(high)
        return f"{low_text} {'<' if over == '>' else '≤'} {self.name} {under} {high_text}"


def without_markers(numbers: Array, markers: tuple[float, ...]) -> Array:
    return np.where(np.isin(numbers, markers), np.nan, numbers) if markers else numbers


@dataclass(frozen=True)
class CategoryColumn(Column):
    """A category's code is its index. The next code stands for a missing value, and the one after for any unseen."""

    kind, numeric = "category", False

    def read(self, values: pd.Series) -> Array:
        if not self.categories:  # it was left out, or was empty
            return np.zeros(len(values), np.uint8)
        if isinstance(values.dtype, pd.CategoricalDtype):
            indices, distinct = values.array.codes, values.dtype.categories
            if len(distinct) > 2 * len(values) + 50:
                used, indices = np.unique(indices, return_inverse=True)
                indices, distinct = indices - np.count_nonzero(used < 0), distinct.take(used[used >= 0])
        elif len(values) <= _FEW_ROWS or _is_mixed(values):  # factorising would be slower, or take True for 1
            distinct = values.array
            indices = np.where(distinct.isna(), -1, np.arange(len(values)))
        else:
            indices, distinct = pd.factorize(values)
        return self._codes(distinct.tolist()).take(indices)

    def with_missing(self, reading: ReadingSettings) -> Self:
        if not all(isinstance(each, str) for each in self.categories[:1]):
            return self
        return replace(self, missing_words=tuple(word for word in reading.missing if word not in self.categories))

    def _codes(self, cells: list[Any]) -> Array:
        """Return the cells' codes, and after them the code of a missing value."""
        spelled, missing = self._spelled, len(self.categories)
        codes = [spelled[cell] if type(cell) is str and cell in spelled else self._match(cell) for cell in cells]
        codes.append(missing)
        return np.array(codes, dtype=np.uint8 if missing < 255 else np.uint32)

    def _match(self, cell: Any) -> int:
        """Return a cell's code by its meaning, since a gap or a word in another row can change its type.

        So 4, 4.0 and "4" are one category, as are True and "TRUE". Text matches text as it does in a file.
        """
        unseen = len(self.categories) + 1
        value = _plain(cell)
        if isinstance(value, str):
            if value in self._spelled:
                return self._spelled[value]
            if not value.strip() or value.strip() in self.missing_words:
                return len(self.categories)
            if spelling := self._spellings.known_as(value):
                return self._spelled[spelling]
            if not isinstance(cell, Decimal):
                return self._values.get(_TRUTHS.get(value.lower(), parse_number(value)), unseen)
            value = parse_number(value)
        if value in self._values:
            return self._values[value]
        return self._meanings.get((isinstance(value, bool), value), self._spelled.get(str(value), unseen))

    @cached_property
    def _spelled(self) -> dict[str, int]:
        """Each category by its spelling. Text comes last, so that it is never displaced by a number."""
        text = {value: code for code, value in enumerate(self.categories) if isinstance(value, str)}
        return {str(value): code for code, value in enumerate(self.categories)} | text

    @cached_property
    def _spellings(self) -> Spellings:
        return Spellings(self._spelled)

    @cached_property
    def _values(self) -> dict[Any, int]:
        """The categories that are numbers or booleans."""
        return {value: code for code, value in enumerate(self.categories) if not isinstance(value, str)}

    @cached_property
    def _meanings(self) -> dict[tuple[bool, Any], int]:
        """The text categories that spell a boolean or a number. Of "4" and "04", the usual spelling has the 4."""
        meanings: dict[tuple[bool, Any], int] = {}
        for code, text in sorted(enumerate(self.categories), key=lambda pair: len(str(pair[1]))):
            if isinstance(text, str) and (value := _TRUTHS.get(text.lower(), parse_number(text))) is not None:
                key = isinstance(value, bool), value
                if key not in meanings or (text == str(value) and not isinstance(value, float)):
                    meanings[key] = code
        return meanings


def learn_plain(name: str, values: pd.Series) -> Column:
    """Return a column of numbers or of categories, by the values' type."""
    dtype = values.dtype
    if dtype.kind == "c":
        raise InputError(f"Complex data not supported: column “{name}” holds complex numbers.")
    if isinstance(dtype, pd.CategoricalDtype):
        used = np.zeros(len(dtype.categories) + 1, dtype=bool)
        used[values.array.codes] = True
        return CategoryColumn(name, tuple(dict.fromkeys(map(_plain, dtype.categories[used[:-1]].tolist()))))
    if _holds_numbers(values) or dtype.kind == "m":
        return NumberColumn(name)
    if _is_mixed(values):
        return CategoryColumn(name, tuple(sorted({str(_plain(value)) for value in values.dropna()})))
    return CategoryColumn(name, tuple(sorted(set(map(_plain, pd.factorize(values)[1].tolist())))))
