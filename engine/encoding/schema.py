"""What a model remembers of its columns, and how it finds them in a new table."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from ..arrays import Array
from ..errors import MAX_COLUMNS, InputError
from ..reading import ReadingSettings
from ..wording import named, require_name
from .column import Column, NumberColumn, learn_plain, without_markers
from .dates import DateColumn, holds_dates
from .float32 import FLOAT32, widened, with_decimals
from .profiles import Profiles
from .ties import Ties

MANY_COLUMNS = 50  # with more than this, taking a table's columns one at a time is what takes the time
_PLAIN_NUMBERS = {type(np.dtype(code)) for code in np.typecodes["AllInteger"] + np.typecodes["Float"]}


def as_frame(X: Any) -> pd.DataFrame:
    """X as a DataFrame, without copying one that already is. scikit-learn's checks fix some of the wording."""
    if isinstance(X, pd.DataFrame):
        return X
    if hasattr(X, "to_pandas") and isinstance(frame := X.to_pandas(), pd.DataFrame):  # as Arrow's tables have
        return frame
    if sparse.issparse(X):
        raise InputError("Sparse input is not supported: pass X.toarray().")
    if isinstance(X, pd.Series):
        raise InputError("X must be a table, not a Series. X.iloc[[0]] is one row, and X[[name]] one column.")
    # Lists go through `object`, or one word among their numbers would turn them all into text.
    array = np.asarray(X, dtype=object if isinstance(X, list | tuple) else None)
    if array.ndim == 0:
        raise InputError(f"X must be a DataFrame, such as read_table(path).frame, not a {type(X).__name__}.")
    if array.ndim != 2:
        raise InputError(f"X must be a table of rows and columns, but its shape is {array.shape}. Reshape your data.")
    return pd.DataFrame(array, columns=getattr(X, "columns", None), copy=False)


def plain_numbers(frame: pd.DataFrame) -> Array:
    """Return whether each column holds NumPy's own numbers, which can be taken from the table together."""
    return np.fromiter(map(_PLAIN_NUMBERS.__contains__, map(type, frame.dtypes.tolist())), dtype=bool)


def learn_column(name: str, values: pd.Series) -> Column:
    return (DateColumn.learn if holds_dates(values) else learn_plain)(name, values)


@dataclass(frozen=True)
class Schema:
    """A model's columns. If they were `named`, a new table's are found by name, and otherwise by position.

    Every row reaches a tree through `read`, so a forest, its trees and their SQL all take a cell alike.
    """

    columns: tuple[Column, ...]
    named: bool
    profiles: Profiles | None = field(default=None, compare=False)  # None in a model of format 1
    reading: ReadingSettings = field(default_factory=ReadingSettings)  # what a new file inherits from training's
    marks_missing: bool = False  # whether its words for "no value" also hold in a DataFrame and in SQL
    ties: Ties = field(default_factory=Ties, compare=False)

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
        names = given or [f"x{index}" for index in range(n_columns)]
        _refuse_repeats(pd.Index(names))
        columns: list[Column] = [NumberColumn(name) for name in names]
        for index, values in _series(frame, np.flatnonzero(~plain_numbers(frame))):
            columns[index] = learn_column(names[index], values)
        schema = cls(tuple(columns), bool(given))
        _refuse_repeats(pd.Index(schema.feature_names))
        return schema

    def reading_like(self, reading: ReadingSettings, marks_missing: bool = True) -> "Schema":
        columns = tuple(replace(column, reading=reading) for column in self.columns)
        if marks_missing:
            columns = tuple(column.with_missing(reading) for column in columns)
        return replace(self, columns=columns, reading=reading, marks_missing=marks_missing)

    def index(self, column: Any) -> int:
        """Return the index of a column, given by name or, where the training columns had no names, by position."""
        names = self.names
        if not self.named and column not in names and column in range(len(names)):
            return int(column)
        require_name(str(column), names)
        return names.index(str(column))

    def cell_text(self, name: str, value: Any) -> str:
        """Return a value of the named column as it is shown, with any unit."""
        return self.columns[self.index(name)].cell_text(value)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @cached_property
    def features(self) -> tuple[Column, ...]:
        """What a tree can split on: the columns, and after them the parts that are derived from each in turn."""
        return self.columns + tuple(part for column in self.columns for part in column.parts)

    @property
    def feature_names(self) -> list[str]:
        return [feature.name for feature in self.features]

    @cached_property
    def sources(self) -> Array:
        """The column that each feature comes from."""
        indices = np.arange(len(self.columns))
        return np.r_[indices, np.repeat(indices, [len(column.parts) for column in self.columns])]

    @cached_property
    def with_parts(self) -> list[int]:
        """The columns from which parts are derived."""
        return [index for index, column in enumerate(self.columns) if column.parts]

    @cached_property
    def _holds_numbers(self) -> Array:
        return np.array([isinstance(column, NumberColumn) for column in self.columns], dtype=bool)

    @cached_property
    def numeric(self) -> Array:
        """Whether each column is split at thresholds."""
        return np.array([column.numeric for column in self.columns], dtype=bool)

    @cached_property
    def _index(self) -> pd.Index:
        return pd.Index(self.names)

    def _positions(self, frame: pd.DataFrame) -> Array | None:
        """Return where a table has each of the model's columns; None if it has just those, in the same order."""
        if self.named and frame.columns.equals(self._index):
            return None
        if not self.named and frame.columns.equals(pd.RangeIndex(len(self.columns))):
            return None
        names = self.names if self.named else list(map(str, range(len(self.columns))))
        given = list(map(str, labels := frame.columns.tolist()))
        position_of = {name: position for position, name in enumerate(given)}
        absent = [name for name in names if name not in position_of]
        if self.named and _names_of(frame):
            is_by_label = len(absent) < len(names) or any(isinstance(label, str) for label in labels)
        else:  # a bare array's labels may be the same numbers in another order
            is_by_label = not absent and len(given) == len(names)
        if is_by_label:
            if absent:
                raise InputError(
                    f"The table lacks {'columns' if absent[1:] else 'a column'} that the model needs: {named(absent)}."
                )
            if len(position_of) < len(given):
                _refuse_repeats(pd.Index(given)[pd.Index(given).isin(names)])
            return np.array([position_of[name] for name in names])
        if frame.shape[1] != len(self.columns):
            raise InputError(
                f"X has {frame.shape[1]} features, but Glasswood is expecting {len(self.columns)} features as input."
            )
        return None

    def select(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Return the model's columns of a table, in the model's order."""
        positions = self._positions(frame)
        return frame if positions is None else frame.take(positions, axis=1)

    def read(self, frame: pd.DataFrame, only: Array | None = None) -> list[tuple[Any, Array]]:
        """Return a table in parts: a column's index and its cells, or many indices and their rows by columns of cells.

        Categories come as codes, and numbers as float64 that may be infinite. Columns not in `only` may be left out.
        """
        positions, indices = self._positions(frame), np.arange(len(self.columns))
        if only is not None and 10 * len(only) < len(indices):  # taking more columns out costs more than it saves
            indices, positions = only, only if positions is None else positions[only]
        if positions is not None:
            frame = frame.take(positions, axis=1)
        parts: list[tuple[Any, Array]] = []
        together = np.zeros(len(indices), dtype=bool)
        if len(indices) > MANY_COLUMNS or self._holds_numbers.all():
            types = list(map(type, frame.dtypes.tolist()))
            together = np.fromiter(map(_PLAIN_NUMBERS.__contains__, types), dtype=bool) & self._holds_numbers[indices]
            if FLOAT32 in types and len(set(types)) > 1:  # taken out with other numbers, they would be widened plainly
                frame = with_decimals(frame)
        if together.any():
            numbers = (frame if together.all() else frame.iloc[:, together]).to_numpy()
            numbers = widened(numbers) if numbers.dtype == np.float32 else np.require(numbers, np.float64, "A")
            markers = self.columns[indices[together.argmax()]].missing_numbers
            parts.append((indices[together], without_markers(numbers, markers)))
        singly = np.flatnonzero(~together)
        if only is not None and len(singly):
            singly = singly[np.isin(indices[singly], only)]
        for position, values in _series(frame, singly):
            parts.append((indices[position], self.columns[indices[position]].read(values)))
        return parts

    def with_derived(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Return a table of just the model's columns, followed by their parts as a person would write them."""
        derived = {}
        for part, source in list(zip(self.features, self.sources, strict=True))[len(self.columns) :]:
            cells = part.read(frame.iloc[:, source])
            derived[part.name] = cells if part.numeric else list(map(part.category, cells))
        return frame.assign(**derived)

    def with_numbers_for_dates(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Return a table of just the model's columns, with each date or duration as the number that a tree reads."""
        frame = frame.copy(deep=False)
        for index in np.flatnonzero(self.numeric & ~plain_numbers(frame)).tolist():
            frame.isetitem(index, self.columns[index].read(frame.iloc[:, index]))
        return frame


def _series(frame: pd.DataFrame, positions: Array) -> Iterator[tuple[int, pd.Series]]:
    """Yield the columns at these ascending positions."""
    if len(positions) == frame.shape[1]:
        return enumerate(values for _, values in frame.items())
    return ((position, frame.iloc[:, position]) for position in positions.tolist())


def _names_of(frame: pd.DataFrame) -> list[str]:
    """Return a table's labels as text; or none if they only count its columns from 0, as a bare array's do."""
    labels = frame.columns.tolist()
    return [] if labels == list(range(len(labels))) else list(map(str, labels))


def _refuse_repeats(names: pd.Index) -> None:
    if names.has_duplicates:
        raise InputError(f"Two columns are both named “{names[names.duplicated()][0]}”: rename one.")
