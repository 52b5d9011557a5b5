"""The tables and charts that a report is laid out from. All of their text is plain, and may be the user's own."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd


@dataclass(frozen=True, eq=False)
class Grid:
    """A table of texts. The index is its first column, under the index's name. `shades` run from 0 to 1."""

    cells: pd.DataFrame
    caption: str = ""
    shades: pd.DataFrame | None = None


@dataclass(frozen=True)
class Bar:
    """A `value` with a whisker from `low` to `high`. `text` and `detail` are its figures as they are read."""

    label: str
    n_rows: int
    value: float
    low: float
    high: float
    text: str
    detail: str = ""


@dataclass(frozen=True)
class Axis:
    """Bars begin at `start`, and a line marks `overall`."""

    start: float
    overall: float
    low: float
    high: float

    @classmethod
    def of(cls, bars: Iterable[Bar], overall: float, start: float) -> Self:
        ends = np.array([start, overall, *(end for bar in bars for end in (bar.value, bar.low, bar.high))])
        ends = ends[np.isfinite(ends)]
        return cls(start, overall, float(ends.min()), float(ends.max()))

    def span(self, one: float, other: float) -> str:
        """Return the style of an element that reaches from one value to the other."""
        shares = (np.sort([one, other]) - self.low) / ((self.high - self.low) or 1)
        left, right = 100 * np.nan_to_num(shares).clip(0, 1)
        return f"left: {left:.1f}%; width: {right - left:.1f}%"


@dataclass(frozen=True)
class Charts:
    """Lists of bars on one axis, by their titles."""

    bars: dict[str, list[Bar]]
    axis: Axis
    caption: str
    headings: tuple[str, ...] = ()
