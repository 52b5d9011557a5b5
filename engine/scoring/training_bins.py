"""The bins in which a column's new values are compared with those of training."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

import numpy as np

from ..arrays import Array
from ..encoding import Column, DateColumn, NumberColumn
from ..models import FittedModel
from ..wording import MISSING, category_text

MOST_CATEGORIES = 30  # any others share a bin
DECILES = np.arange(1, 10) / 10
CLOSE_RANKS = 0.025
OTHERS = "(others)"


@dataclass(frozen=True, eq=False)
class TrainingBins:
    """What a model remembers of one column. `shares` are those of its bins, of which the last is for missing cells."""

    column: Column
    shares: Array
    n_rows: int
    values: Array | None = None  # a numeric column's profile
    at_most: Array | None = None
    edges: Array | None = None  # the upper ends of its bins; or the codes of the categories that have a bin each
    unseen_share: float = 0.0  # to be expected of new rows: the share of training's whose category came only once

    @classmethod
    def of(cls, model: FittedModel, index: int) -> Self:
        column, profiles = model.schema.columns[index], model.schema.profiles
        missing, tallies = (float(profiles.missing_shares[index]), profiles.tallies) if profiles else (0.0, None)
        plain = cls(column, np.array([1 - missing, missing]), tallies.n_rows if tallies else int(model.tree.n_rows[0]))
        if profiles and profiles.counts[index]:
            values, ranks = profiles.of(index)
            if isinstance(column, DateColumn):  # next month's dates are always later
                return replace(plain, values=values)
            if tallies:
                at_most = tallies.at_most[profiles.span(index)]
                return plain._in_deciles(values, at_most, at_most < 1)
            # A rank counts equal numbers as half, so it serves only where a close neighbour shows that they are few.
            gaps = np.diff(np.r_[0, ranks, 1])
            return plain._in_deciles(values, ranks, np.minimum(gaps[:-1], gaps[1:]) <= CLOSE_RANKS)
        if tallies is None or column.numeric:
            return plain
        counts = tallies.of(index).astype(np.int64)
        codes = np.argsort(-counts, kind="stable")[: min(MOST_CATEGORIES, np.count_nonzero(counts))]
        common = counts[codes] / plain.n_rows
        shares = np.r_[common, max(0.0, 1 - missing - common.sum()), missing]
        return replace(plain, shares=shares, edges=codes, unseen_share=tallies.n_singles[index] / plain.n_rows)

    def _in_deciles(self, values: Array, at_most: Array, can_be_edge: Array) -> Self:
        if not len(inner := at_most[can_be_edge]):
            return replace(self, values=values)
        nearest = np.unique(np.abs(inner[:, None] - DECILES).argmin(axis=0))
        shares = np.r_[np.diff(np.r_[0, inner[nearest], 1]) * self.shares[0], self.shares[-1]]
        return replace(self, shares=shares, values=values, at_most=at_most, edges=values[can_be_edge][nearest])

    def counts(self, cells: Array) -> Array:
        """Return how many of some new cells fall in each bin."""
        present = cells[~self.column.is_missing(cells)]
        if self.edges is None:
            counts = np.array([len(present)])
        elif self.column.numeric:
            counts = np.bincount(np.searchsorted(self.edges, present), minlength=len(self.edges) + 1)
        else:
            counts = np.bincount(present, minlength=len(self.column.categories))[self.edges]
            counts = np.r_[counts, len(present) - counts.sum()]
        return np.asarray(np.r_[counts, len(cells) - len(present)])

    def strays(self, cells: Array) -> Array:
        """Return the cells that are outside its range, or of a category that it never saw."""
        if not self.column.numeric:
            return np.asarray(cells[cells > len(self.column.categories)])
        if self.values is None:
            return cells[:0]
        is_later_normal = isinstance(self.column, DateColumn)
        return np.asarray(cells[(cells < self.values[0]) | ((cells > self.values[-1]) & (not is_later_normal))])

    @property
    def labels(self) -> list[str]:
        if self.edges is None:
            return ["has a value", MISSING]
        if not self.column.numeric:
            return [*(category_text(self.column.categories[code]) for code in self.edges.tolist()), OTHERS, MISSING]
        ends = [numeric_cell_text(self.column, edge) for edge in self.edges]
        return [
            f"up to {ends[0]}",
            *(f"over {low} to {high}" for low, high in pairwise(ends)),
            f"over {ends[-1]}",
            MISSING,
        ]


def numeric_cell_text(column: Column, cell: float, n_digits: int = 7) -> str:
    [value] = column.values(np.array([cell])).tolist()
    if not isinstance(column, NumberColumn) or column.unit:
        return column.cell_text(value)
    return f"{value:.{n_digits}g}" if abs(value) < 10_000 else f"{value:,.10g}"  # a year has no comma
