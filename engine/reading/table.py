"""What reading a file gives."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

import pandas as pd

from .cells import Cells, Layout

Kind = Literal["numeric", "categorical"]
DEFAULT_MISSING = ("?",)


@dataclass(frozen=True)
class Conventions:
    """What cells mean. `decimal` is the mark that settles a number such as 1,234; if `strict`, no other is allowed."""

    decimal: str = "."
    strict: bool = False
    missing: tuple[str, ...] = DEFAULT_MISSING
    merge_spellings: bool = True
    kinds: Mapping[str, Kind] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Table:
    """A typed table, and everything that was skipped, merged or assumed on the way to it.

    `frame` holds numeric columns as numbers and the others as categories. `left_out` gives the reason for each column
    that a model should start without, and `target` names the column to predict where the source says so.
    """

    frame: pd.DataFrame
    notes: list[str] = field(default_factory=list)
    name: str = "table"
    layout: Layout = field(default_factory=Layout)
    left_out: dict[str, str] = field(default_factory=dict)
    target: str | None = None
    conventions: Conventions = field(default_factory=Conventions)
    _cells: Cells | None = field(default=None, repr=False)

    @property
    def cells(self) -> Cells:
        """The rows of `frame` before their kinds were decided. `cells.as_typed()` gives them as text."""
        return self._cells or Cells.from_frame(self.frame)


def kind_of(column: pd.Series) -> Kind:
    return "categorical" if isinstance(column.dtype, pd.CategoricalDtype) else "numeric"
