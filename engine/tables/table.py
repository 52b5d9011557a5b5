"""What reading a file gives."""

from dataclasses import dataclass, field
from typing import Literal

import pandas as pd

Kind = Literal["numeric", "categorical"]


@dataclass(frozen=True)
class Layout:
    """How a file was read, as the keywords of `read_table`. A field is None where the format has no such thing."""

    separator: str | None = None
    encoding: str | None = None
    decimal: str | None = None
    header_row: int | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Table:
    """A typed table, and everything that was skipped, merged or assumed on the way to it.

    `frame` holds numeric columns as numbers and the others as categories. `left_out` gives the reason for each column
    that a model should start without, and `target` names the column to predict where the source says so.
    """

    frame: pd.DataFrame
    notes: list[str] = field(default_factory=list)
    name: str = "table"
    layout: Layout = Layout()
    left_out: dict[str, str] = field(default_factory=dict)
    target: str | None = None


def kind_of(column: pd.Series) -> Kind:
    return "categorical" if isinstance(column.dtype, pd.CategoricalDtype) else "numeric"
