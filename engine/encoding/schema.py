"""What a model remembers of its columns, and how it reads new rows."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.types import infer_dtype

from ..errors import MAX_COLUMNS, InputError
from .profiles import Profiles

MISSING = "(missing)"

_NUMBERS = {"integer", "floating", "mixed-integer-float", "decimal", "empty"}
_PLAIN = (str, bool, int, float)


def _distinct(values: pd.Series) -> tuple[NDArray[Any], list[Any]]:
    """Each row's place (-1 if missing) among the distinct values, which are made text, numbers or booleans."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        places, distinct = values.array.codes, values.dtype.categories
    elif values.dtype == object and infer_dtype(values) not in _NUMBERS | {"string", "boolean"}:
        places, distinct = pd.factorize(values.map(str, na_action="ignore"))
    else:
        places, distinct = pd.factorize(values)
    plain = (value.item() if isinstance(value, np.generic) else value for value in distinct.tolist())
    return places, [value if isinstance(value, _PLAIN) else str(value) for value in plain]


@dataclass(frozen=True)
class Column:
    """A numeric column, or a categorical one with its categories in order.

    A category's code is its place. The next code stands for a missing value, and the one after that for any unseen.
    """

    name: str
    categories: tuple[Any, ...] | None = None

    @classmethod
    def learn(cls, name: str, values: pd.Series) -> "Column":
        kind = values.dtype.kind
        if kind == "c":
            raise InputError(f"Complex data not supported: column “{name}” holds complex numbers.")
        if kind in "mM":
            raise InputError(f"Column “{name}” holds dates or times: leave it out, or turn it into numbers.")
        if kind in "iuf" or (values.dtype == object and infer_dtype(values) in _NUMBERS):
            return cls(name)
        places, distinct = _distinct(values)
        if isinstance(values.dtype, pd.CategoricalDtype):
            used = np.zeros(len(distinct) + 1, dtype=bool)
            used[places] = True
            return cls(name, tuple(dict.fromkeys(distinct[place] for place in np.flatnonzero(used[:-1]))))
        return cls(name, tuple(sorted(set(distinct))))

    @property
    def numeric(self) -> bool:
        return self.categories is None

    def category(self, code: int) -> Any:
        """The category with this code; None for a missing value."""
        categories = self.categories or ()
        return categories[code] if code < len(categories) else None

    @cached_property
    def _code_of(self) -> dict[Any, int]:
        """By value, or else by spelling, so that 12 finds a category that was learned as "12"."""
        places = list(enumerate(self.categories or ()))
        return {str(value): code for code, value in places} | {value: code for code, value in places}

    def read(self, values: pd.Series) -> NDArray[Any]:
        """Numbers as float64, with NaN for the missing and the infinite; categories as codes."""
        if self.categories is None:
            return self._numbers(values)
        missing, known = len(self.categories), self._code_of
        places, distinct = _distinct(values)
        codes = [known[value] if value in known else known.get(str(value), missing + 1) for value in distinct]
        return np.array([*codes, missing], dtype=np.min_scalar_type(missing + 1))[places]

    def _numbers(self, values: pd.Series) -> NDArray[np.float64]:
        if values.dtype.kind not in "iufb":
            parsed = pd.to_numeric(values.astype(object), errors="coerce")
            if len(words := values[parsed.isna().to_numpy() & values.notna().to_numpy()]):
                raise InputError(f"Column “{self.name}” should hold numbers, but it has “{words.iloc[0]}”.")
            values = parsed
        numbers = values.to_numpy() if values.dtype == np.float64 else values.to_numpy(np.float64, na_value=np.nan)
        infinite = np.isinf(numbers)
        return np.where(infinite, np.nan, numbers) if infinite.any() else numbers


@dataclass(frozen=True)
class Schema:
    """A model's columns. If they were `named`, a new table's are found by name, and otherwise by position."""

    columns: tuple[Column, ...]
    named: bool
    profiles: Profiles | None = field(default=None, compare=False)  # None in a model of format 1

    @classmethod
    def learn(cls, frame: pd.DataFrame) -> "Schema":
        n_rows, n_columns = frame.shape
        if n_columns == 0:
            raise InputError(
                f"No column to learn from: 0 feature(s) (shape={frame.shape}) while a minimum of 1 is required."
            )
        if n_rows == 0:
            raise InputError("There are no rows to learn from.")
        if n_columns > MAX_COLUMNS:
            raise InputError(f"The table has {n_columns:,} columns and the limit is {MAX_COLUMNS:,}.")
        named = all(isinstance(name, str) for name in frame.columns)
        names = list(frame.columns) if named else [f"x{place}" for place in range(n_columns)]
        if named:
            _refuse_repeats(frame.columns)
        pairs = zip(names, frame.items(), strict=True)
        return cls(tuple(Column.learn(str(name), values) for name, (_, values) in pairs), named)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def select(self, frame: pd.DataFrame, model: str = "the model") -> pd.DataFrame:
        """The model's columns of a table, in the model's order."""
        if self.named and any(isinstance(name, str) for name in frame.columns):
            if absent := [name for name in self.names if name not in frame.columns]:
                listed = ", ".join(f"“{name}”" for name in absent[:5]) + (" and more" if absent[5:] else "")
                raise InputError(
                    f"The table lacks {'columns' if absent[1:] else 'a column'} that the model needs: {listed}."
                )
            frame = frame[self.names]
            _refuse_repeats(frame.columns)
        elif frame.shape[1] != len(self.columns):
            raise InputError(
                f"X has {frame.shape[1]} features, but {model} is expecting {len(self.columns)} features as input."
            )
        return frame

    def pair(self, selected: pd.DataFrame) -> Iterator[tuple[Column, pd.Series]]:
        return zip(self.columns, (values for _, values in selected.items()), strict=True)


def _refuse_repeats(names: pd.Index) -> None:
    if names.has_duplicates:
        raise InputError(f"Two columns are both named “{names[names.duplicated()][0]}”: rename one.")
