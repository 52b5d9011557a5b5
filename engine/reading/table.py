"""What reading a file gives."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from ..display import Displayable, Displayed, cell_text
from ..errors import InputError
from ..wording import Note, as_note, counted, listed, quoted
from .cells import Cells, Layout, as_text, trimmed
from .dates import DateOrder
from .names import present_columns
from .numbers import marker_numbers, other_mark
from .roles import IDENTIFIER, may_name_rows
from .settings import DEFAULT_MISSING, ReadingSettings

Kind = Literal["numeric", "categorical", "date"]
MOST_BLOCKS = 100  # pandas slows down on a frame of more


@dataclass(frozen=True)
class Conventions:
    """What one file's cells mean.

    `decimal` is the mark that settles a number such as 1,234, outside the `other_decimal` columns. If `strict`, a
    number written with another mark is no number. If `learns_missing`, a word that marks missing numbers is added to
    `missing`. `dates` is the order of day and month for all columns. `units` and `date_orders` are what training found,
    by this file's names. The rest are as in `ReadingSettings`.
    """

    decimal: str = "."
    strict: bool = False
    missing: tuple[str, ...] = DEFAULT_MISSING
    merge_spellings: bool = True
    kinds: Mapping[str, Kind] = field(default_factory=dict)
    other_decimal: tuple[str, ...] = ()
    missing_by_value: bool = True
    learns_missing: bool = False
    whole_per_cents: bool = False
    dates: DateOrder | None = None
    units: Mapping[str, str] = field(default_factory=dict)
    date_orders: Mapping[str, DateOrder] = field(default_factory=dict)

    @property
    def missing_numbers(self) -> tuple[float, ...]:
        return marker_numbers(self.missing, self.decimal)

    def decimal_of(self, column: str) -> str:
        return other_mark(self.decimal) if column in self.other_decimal else self.decimal

    def with_missing(self, words: Iterable[str]) -> "Conventions":
        """These conventions with other words for "missing". Only the default, and not a user's list, is added to."""
        missing = (words,) if isinstance(words, str) else tuple(map(str, words))
        return replace(self, missing=missing, learns_missing=words is DEFAULT_MISSING)


@dataclass(frozen=True)
class UnreadableRow:
    """A row that was kept but is not data: its position in the frame, its line, the reason, and all of its cells."""

    index: int
    line: int
    reason: str
    cells: list[str]


@dataclass(frozen=True, eq=False, repr=False)
class Table(Displayed):
    """A typed table, and everything that was skipped, merged or assumed on the way to it.

    frame: numbers, categories and dates, each in their own dtype. Identifiers and free text are plain text.
    left_out: the reason for each column that a model should start without.
    target: the column to predict, where the source names one.
    identifier: the column that names each row.
    settings: what later files inherit from this one.
    number_remarks: the remarks on each column that was read as numbers, so that matching need not read it again.
    match: this table's names for those of a model's columns that were matched by hand.
    """

    frame: pd.DataFrame
    notes: list[Note] = field(default_factory=list)
    name: str = "table"
    layout: Layout = field(default_factory=Layout)
    left_out: dict[str, str] = field(default_factory=dict)
    target: str | None = None
    conventions: Conventions = field(default_factory=Conventions)
    identifier: str | None = None
    settings: ReadingSettings = field(default_factory=ReadingSettings)
    _cells: Cells | None = field(default=None, repr=False)
    number_remarks: dict[str, list[str]] = field(default_factory=dict, repr=False)
    match: Mapping[str, str] = field(default_factory=dict)

    def present(self, wanted: Iterable[str]) -> dict[str, str]:
        """The column here for each of the wanted names that has one."""
        return present_columns(wanted, list(self.frame), self.match)

    @property
    def cells(self) -> Cells:
        """The rows of `frame` before their kinds were decided. `cells.as_typed()` gives them as text."""
        return self._cells or Cells.from_frame(self.frame)

    @property
    def units(self) -> dict[str, str]:
        """The unit of each numeric column that has one. Under "%", 0.45 is shown as 45%."""
        return dict(self.settings.units)

    @property
    def unreadable(self) -> list[UnreadableRow]:
        """The rows that `odd_rows="keep"` kept, though no model should answer them."""
        cells = self._cells
        if cells is None or not cells.odd:
            return []
        indices = np.flatnonzero(np.isin(cells.lines, list(cells.odd)))
        lines, rows = cells.lines[indices].tolist(), cells.texts().take(indices).to_pylist()
        return [
            UnreadableRow(index, line, cells.odd[line], [*row.values(), *cells.long.get(line, ())])
            for index, line, row in zip(indices.tolist(), lines, rows, strict=True)
        ]

    def readable(self) -> "Table":
        """The table without its unreadable rows, or the notes on keeping them. The others keep their index."""
        if not (indices := [row.index for row in self.unreadable]):
            return self
        if len(indices) == len(self.frame):
            raise InputError(f"No row of {self.name} can be read: {self.unreadable[0].reason}.")
        reasons = set(self.cells.odd.values())
        notes = tuple(note for note in self.cells.notes if reasons.isdisjoint(as_note(note, "layout").words))
        cells = replace(self.cells.without(np.array(indices)), notes=notes)
        return replace(self, frame=self.frame.drop(index=indices), _cells=cells, number_remarks={})

    @property
    def identifiers(self) -> pd.Series | None:
        """Each row's identifier, as the file writes it."""
        return None if self.identifier is None else self.written(self.identifier)

    @property
    def identifying_columns(self) -> list[str]:
        """The identifier, and then any other column that may name a row or its subject."""
        others = (name for name in self.frame if self.left_out.get(name) == IDENTIFIER or may_name_rows(name))
        return list(dict.fromkeys(filter(None, [self.identifier, *others])))

    def written(self, name: str) -> pd.Series:
        """A column's cells, as the file writes them."""
        return trimmed(as_text(self.cells.columns[name])).to_pandas().rename(name)

    def _parts(self) -> list[Displayable]:
        """Return the size, what the reader decided, and its first rows."""
        n_rows, n_columns = self.frame.shape
        parts = [f"{self.name}: {counted(n_rows, 'row')} by {counted(n_columns, 'column')}, in .frame."]
        parts += [note for note in self.notes if note.kind != "left_out"]  # the frame has them all
        if self.left_out:
            parts.append(f"Best dropped before fitting: {listed(map(quoted, self.left_out))}. See .left_out.")
        return [*parts, self.frame.head().astype(object).map(cell_text)]


def kind_of(column: pd.Series) -> Kind:
    return _kind(column.dtype)


def kinds_of(frame: pd.DataFrame) -> dict[str, Kind]:
    """Each column's kind, without the cost of taking each out of a wide frame."""
    return {name: _kind(dtype) for name, dtype in frame.dtypes.items()}


def _kind(dtype: Any) -> Kind:
    return "categorical" if dtype.kind == "O" else "date" if dtype.kind == "M" else "numeric"


def distinct_counts(frame: pd.DataFrame) -> pd.Series:
    """`frame.nunique()`, but quick on thousands of columns of numbers."""
    if frame.shape[1] <= MOST_BLOCKS:
        return frame.nunique()
    floats = frame.select_dtypes("float")
    ordered = np.sort(floats.to_numpy().T)
    counts = np.count_nonzero(ordered[:, 1:] > ordered[:, :-1], axis=1) + ~np.isnan(ordered[:, 0])
    others = frame.drop(columns=floats.columns).nunique()
    return pd.concat([pd.Series(counts, floats.columns), others]).astype(int)[frame.columns]
