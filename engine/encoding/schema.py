"""What a model remembers of its columns, and how it finds them in a new table."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array
from ..errors import MAX_COLUMNS, InputError
from ..wording import named
from .column import Column, parse_number
from .profiles import Profiles

MANY_COLUMNS = 50  # with more than this, taking a table's columns one at a time is what takes the time
_PLAIN_NUMBERS = {type(np.dtype(code)) for code in np.typecodes["AllInteger"] + np.typecodes["Float"]}
_NEARLY_ALL, _FEWEST_DOUBTED = 0.9, 10


def plain_numbers(frame: pd.DataFrame) -> Array:
    """Return whether each column holds NumPy's own numbers, which can be taken from the table together."""
    return np.fromiter(map(_PLAIN_NUMBERS.__contains__, map(type, frame.dtypes.tolist())), dtype=bool)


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
        given = _names_of(frame)
        names = given or [f"x{place}" for place in range(n_columns)]
        _refuse_repeats(pd.Index(names))
        columns, others = [Column(name) for name in names], np.flatnonzero(~plain_numbers(frame))
        for place, values in _series(frame, others):
            columns[place] = Column.learn(names[place], values)
        return cls(tuple(columns), bool(given))

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @cached_property
    def numeric(self) -> Array:
        """Whether each column is numeric."""
        return np.array([column.numeric for column in self.columns], dtype=bool)

    @cached_property
    def _index(self) -> pd.Index:
        return pd.Index(self.names)

    def _positions(self, frame: pd.DataFrame, model: str) -> Array | None:
        """Return where a table has each of the model's columns; None if it has just those, in the same order."""
        if self.named and frame.columns.equals(self._index):
            return None
        if self.named and (given := _names_of(frame)):
            position_of = {name: position for position, name in enumerate(given)}
            if absent := [name for name in self.names if name not in position_of]:
                raise InputError(
                    f"The table lacks {'columns' if absent[1:] else 'a column'} that the model needs: {named(absent)}."
                )
            if len(position_of) < len(given):
                _refuse_repeats(pd.Index(given)[pd.Index(given).isin(self._index)])
            return np.array([position_of[name] for name in self.names])
        if frame.shape[1] != len(self.columns):
            raise InputError(
                f"X has {frame.shape[1]} features, but {model} is expecting {len(self.columns)} features as input."
            )
        return None

    def select(self, frame: pd.DataFrame, model: str = "the model") -> pd.DataFrame:
        """Return the model's columns of a table, in the model's order."""
        positions = self._positions(frame, model)
        return frame if positions is None else frame.take(positions, axis=1)

    def read(self, frame: pd.DataFrame, model: str = "the model", only: Array | None = None) -> list[tuple[Any, Array]]:
        """Return a table in parts: a column's place and its cells, or many places and their rows by columns of cells.

        Categories come as codes, and numbers as float64 that may be infinite. Columns not in `only` may be left out.
        """
        positions, places = self._positions(frame, model), np.arange(len(self.columns))
        if only is not None and 10 * len(only) < len(places):  # taking more columns out costs more than it saves
            places, positions = only, only if positions is None else positions[only]
        if positions is not None:
            frame = frame.take(positions, axis=1)
        parts: list[tuple[Any, Array]] = []
        together = np.zeros(len(places), dtype=bool)
        if len(places) > MANY_COLUMNS or self.numeric.all():
            together = plain_numbers(frame) & self.numeric[places]
        if together.any():
            numbers = frame if together.all() else frame.iloc[:, together]
            parts.append((places[together], np.require(numbers.to_numpy(), np.float64, "A")))
        singly = np.flatnonzero(~together)
        if only is not None and len(singly):
            singly = singly[np.isin(places[singly], only)]
        for position, values in _series(frame, singly):
            column = self.columns[places[position]]
            parts.append((places[position], column.read_numbers(values) if column.numeric else column.read(values)))
        return parts

    def warn_of_doubtful_text(self, frame: pd.DataFrame, stacklevel: int) -> None:
        """Warn of text columns in the training table that are probably not meant as categories."""
        doubts: dict[str, list[str]] = {}
        for place, values in _series(frame, np.flatnonzero(~self.numeric)):
            if not isinstance(values.dtype, pd.CategoricalDtype) and (doubt := _doubt(self.columns[place], values)):
                doubts.setdefault(doubt, []).append(self.columns[place].name)
        for doubt, names in doubts.items():
            warnings.warn(doubt.format(named(names)), UserWarning, stacklevel=stacklevel)


def _doubt(column: Column, values: pd.Series) -> str | None:
    categories = column.categories or ()
    if len(categories) < _FEWEST_DOUBTED:
        return None
    if sum(parse_number(str(text)) is not None for text in categories) >= _NEARLY_ALL * len(categories):
        return (
            "The text in {} is nearly all numbers, but each is learned as a category. "
            'Convert it with pd.to_numeric(errors="coerce"), or with astype("category") if that is meant.'
        )
    if len(categories) >= _NEARLY_ALL * values.count():
        return (
            "The text in {} is nearly all distinct, like an identifier, so it says little about new rows. "
            'Leave it out, or convert it with astype("category") if it is meant.'
        )
    return None


def _series(frame: pd.DataFrame, positions: Array) -> Iterator[tuple[int, pd.Series]]:
    """Yield the columns at these ascending positions."""
    if len(positions) == frame.shape[1]:
        return enumerate(values for _, values in frame.items())
    return ((position, frame.iloc[:, position]) for position in positions.tolist())


def _names_of(frame: pd.DataFrame) -> list[str]:
    """Return a table's column names as text; or none if no name is text, as with a bare array."""
    labels = frame.columns.tolist()
    return [str(label) for label in labels] if any(isinstance(label, str) for label in labels) else []


def _refuse_repeats(names: pd.Index) -> None:
    if names.has_duplicates:
        raise InputError(f"Two columns are both named “{names[names.duplicated()][0]}”: rename one.")
