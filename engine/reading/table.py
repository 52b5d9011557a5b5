"""What reading a file gives."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
import pandas as pd

from ..wording import Note
from .cells import Cells, Layout, as_text, trimmed
from .names import present_columns
from .numbers import marker_numbers, other_mark
from .settings import DEFAULT_MISSING, ReadingSettings

Kind = Literal["numeric", "categorical"]
MOST_BLOCKS = 100  # pandas slows down on a frame of more


@dataclass(frozen=True)
class Conventions:
    """What one file's cells mean.

    `decimal` is the mark that settles a number such as 1,234, outside the `other_decimal` columns. If `strict`, a
    number written with another mark is no number.
    """

    decimal: str = "."
    strict: bool = False
    missing: tuple[str, ...] = DEFAULT_MISSING
    merge_spellings: bool = True
    kinds: Mapping[str, Kind] = field(default_factory=dict)
    other_decimal: tuple[str, ...] = ()
    missing_by_value: bool = True

    @property
    def missing_numbers(self) -> tuple[float, ...]:
        return marker_numbers(self.missing, self.decimal)

    def decimal_of(self, column: str) -> str:
        return other_mark(self.decimal) if column in self.other_decimal else self.decimal

    def with_missing(self, words: Iterable[str]) -> "Conventions":
        return replace(self, missing=(words,) if isinstance(words, str) else tuple(map(str, words)))


@dataclass(frozen=True, eq=False)
class Table:
    """A typed table, and everything that was skipped, merged or assumed on the way to it.

    `frame` holds numeric columns as numbers and the others as categories. `left_out` gives the reason for each column
    that a model should start without, `target` names the column to predict where the source says so, and `identifier`
    the column that names each row. `settings` are what later files inherit from this one. `number_remarks` keeps
    what the notes say of each column that was read as numbers, so that matching need not read it again. `match`
    gives, for those of a model's columns that were matched by hand, their names here.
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
    def identifiers(self) -> pd.Series | None:
        """Each row's identifier, as the file writes it."""
        if self.identifier is None:
            return None
        return trimmed(as_text(self.cells.columns[self.identifier])).to_pandas().rename(self.identifier)

    def __repr__(self) -> str:
        from ..rendering.notebook import parts_text, table_parts

        return parts_text(*table_parts(self))

    def _repr_html_(self) -> str:
        from ..rendering.notebook import parts_html, table_parts

        return parts_html(*table_parts(self))


def kind_of(column: pd.Series) -> Kind:
    return "categorical" if isinstance(column.dtype, pd.CategoricalDtype) else "numeric"


def kinds_of(frame: pd.DataFrame) -> dict[str, Kind]:
    """Each column's kind, without the cost of taking each out of a wide frame."""
    return {
        name: "categorical" if isinstance(dtype, pd.CategoricalDtype) else "numeric"
        for name, dtype in frame.dtypes.items()
    }


def distinct_counts(frame: pd.DataFrame) -> pd.Series:
    """`frame.nunique()`, but quick on thousands of columns of numbers."""
    if frame.shape[1] <= MOST_BLOCKS:
        return frame.nunique()
    floats = frame.select_dtypes("float")
    ordered = np.sort(floats.to_numpy().T)
    counts = np.count_nonzero(ordered[:, 1:] > ordered[:, :-1], axis=1) + ~np.isnan(ordered[:, 0])
    others = frame.drop(columns=floats.columns).nunique()
    return pd.concat([pd.Series(counts, floats.columns), others]).astype(int)[frame.columns]
