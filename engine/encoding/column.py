"""One of a model's columns, and how its cells are read. A cell's code never depends on the other rows."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype, is_bool_dtype, is_numeric_dtype

from ..arrays import Array
from ..errors import InputError

MISSING = "(missing)"

_NUMBERS = {"integer", "floating", "mixed-integer-float", "decimal", "empty"}
_TRUTHS = {"true": True, "false": False}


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
class Column:
    """A numeric column, or a categorical one with its categories in order.

    A category's code is its place. The next code stands for a missing value, and the one after that for any unseen.
    """

    name: str
    categories: tuple[Any, ...] | None = None

    @classmethod
    def learn(cls, name: str, values: pd.Series) -> "Column":
        dtype = values.dtype
        if dtype.kind == "c":
            raise InputError(f"Complex data not supported: column “{name}” holds complex numbers.")
        if dtype.kind in "mM":
            raise InputError(f"Column “{name}” holds dates or times: leave it out, or turn it into numbers.")
        if isinstance(dtype, pd.CategoricalDtype):
            used = np.zeros(len(dtype.categories) + 1, dtype=bool)
            used[values.array.codes] = True
            return cls(name, tuple(dict.fromkeys(map(_plain, dtype.categories[used[:-1]].tolist()))))
        if _holds_numbers(values):
            return cls(name)
        if _is_mixed(values):
            return cls(name, tuple(sorted({str(_plain(value)) for value in values.dropna()})))
        return cls(name, tuple(sorted(set(map(_plain, pd.factorize(values)[1].tolist())))))

    @property
    def numeric(self) -> bool:
        return self.categories is None

    def category(self, code: int) -> Any:
        """Return the category with this code; None for a missing value."""
        categories = self.categories or ()
        return categories[code] if code < len(categories) else None

    def read(self, values: pd.Series) -> Array:
        """Return numbers as float64, with NaN for the missing and the infinite, or categories as codes."""
        if self.categories is None:
            numbers = self.read_numbers(values)
            infinite = np.isinf(numbers)
            return np.where(infinite, np.nan, numbers) if infinite.any() else numbers
        if isinstance(values.dtype, pd.CategoricalDtype):
            places, distinct = values.array.codes, values.dtype.categories
            if len(distinct) > 2 * len(values) + 50:
                used, places = np.unique(places, return_inverse=True)
                places, distinct = places - np.count_nonzero(used < 0), distinct.take(used[used >= 0])
        elif _is_mixed(values):  # factorising would take True for 1
            places, distinct = np.where(values.isna(), -1, np.arange(len(values))), values
        else:
            places, distinct = pd.factorize(values)
        return self._codes(distinct.tolist()).take(places)

    def read_numbers(self, values: pd.Series) -> Array:
        """Return a numeric column as float64, with NaN for the missing."""
        if isinstance(dtype := values.dtype, np.dtype) and dtype.kind in "iufb":
            return np.asarray(values.values, dtype=np.float64)
        if values.dtype.kind not in "iufb":
            parsed = pd.to_numeric(values.astype(object), errors="coerce")
            if len(words := values[parsed.isna().to_numpy() & values.notna().to_numpy()]):
                raise InputError(f"Column “{self.name}” should hold numbers, but it has “{words.iloc[0]}”.")
            values = parsed
        return np.asarray(values.to_numpy(np.float64, na_value=np.nan))

    def _codes(self, cells: list[Any]) -> Array:
        """Return the cells' codes, and after them the code of a missing value."""
        spelled, missing = self._spelled, len(self.categories or ())
        codes = [spelled[cell] if type(cell) is str and cell in spelled else self._match(cell) for cell in cells]
        codes.append(missing)
        return np.array(codes, dtype=np.uint8 if missing < 255 else np.uint32)

    def _match(self, cell: Any) -> int:
        """Return a cell's code by its meaning, since a gap or a word in another row can change its type.

        So 4, 4.0 and "4" are one category, as are True and "TRUE". Two pieces of text match only if they are equal.
        """
        unseen = len(self.categories or ()) + 1
        value = _plain(cell)
        if isinstance(value, str):
            if value in self._spelled:
                return self._spelled[value]
            if not isinstance(cell, Decimal):
                return self._values.get(_TRUTHS.get(value.lower(), parse_number(value)), unseen)
            value = parse_number(value)
        if value in self._values:
            return self._values[value]
        return self._meanings.get((isinstance(value, bool), value), self._spelled.get(str(value), unseen))

    def _enumerated(self) -> Iterable[tuple[int, Any]]:
        return enumerate(self.categories or ())

    @cached_property
    def _spelled(self) -> dict[str, int]:
        """Each category by its spelling. Text comes last, so that it is never displaced by a number."""
        text = {value: code for code, value in self._enumerated() if isinstance(value, str)}
        return {str(value): code for code, value in self._enumerated()} | text

    @cached_property
    def _values(self) -> dict[Any, int]:
        """The categories that are numbers or booleans."""
        return {value: code for code, value in self._enumerated() if not isinstance(value, str)}

    @cached_property
    def _meanings(self) -> dict[tuple[bool, Any], int]:
        """The text categories that spell a boolean or a number. Of "4" and "04", the usual spelling has the 4."""
        meanings: dict[tuple[bool, Any], int] = {}
        for code, text in sorted(self._enumerated(), key=lambda pair: len(str(pair[1]))):
            if isinstance(text, str) and (value := _TRUTHS.get(text.lower(), parse_number(text))) is not None:
                key = isinstance(value, bool), value
                if key not in meanings or (text == str(value) and not isinstance(value, float)):
                    meanings[key] = code
        return meanings
