"""How far some estimates are from the actual numbers: overall, with intervals, and row by row."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from ..arrays import TIE, Array
from ..errors import InputError
from .confusion import pair_counts
from .significance import margin_of_mean, mean_with_interval, rate_with_interval

BY_ROW = ("actual", "estimate", "low", "high", "groups")
MOST_CELLS = 40  # along each side of the grid of predicted against actual
OUTER_SHARE = 0.002  # of the values at each end, which may lie beyond the grid, lest one outlier squash the rest


@dataclass(frozen=True, eq=False)
class Residuals:
    """Actual and estimated numbers row by row. A measure that the rows leave undefined is NaN.

    mean: the one answer that the estimates are judged beside.
    low, high: each row's range, or NaN in every row if the estimates have none.
    groups: a code a row, if rows may repeat a subject.
    """

    actual: Array
    estimate: Array
    mean: float
    low: Array
    high: Array
    groups: Array | None = None

    @classmethod
    def of(cls, actual: Any, estimate: Any, mean: float | None = None, low: Any = None, high: Any = None) -> Self:
        """Match the numbers by position. Without a `mean` from training, that of these rows stands in."""
        actual, estimate = (np.asarray(each, dtype=float).ravel() for each in (actual, estimate))
        if len(actual) != len(estimate):
            raise InputError(f"There are {len(actual):,} actual values but {len(estimate):,} estimates.")
        if not len(actual):
            raise InputError("There are no rows to score.")
        if not (np.isfinite(actual).all() and np.isfinite(estimate).all()):
            raise InputError("Every row needs a finite actual value and estimate: leave the others out.")
        low, high = (np.full(len(actual), np.nan) if end is None else np.asarray(end, float) for end in (low, high))
        return cls(actual, estimate, float(actual.mean() if mean is None else mean), low, high)

    def __len__(self) -> int:
        return len(self.actual)

    def take(self, rows: Array) -> Self:
        by_row = {name: each[rows] for name in BY_ROW if (each := getattr(self, name)) is not None}
        return replace(self, **by_row)

    @property
    def baseline(self) -> Self:
        """The residuals of always answering the mean."""
        return self.of(self.actual, np.full(len(self), self.mean), self.mean)

    # Row by row

    @cached_property
    def errors(self) -> Array:
        """Estimate minus actual: above 0 where the estimate is too high."""
        return np.asarray(self.estimate - self.actual)

    @property
    def misses(self) -> Array:
        return np.asarray(np.abs(self.errors))

    @property
    def has_ranges(self) -> bool:
        return not np.isnan(self.low).any()

    @property
    def is_covered(self) -> Array:
        return np.asarray((self.low <= self.actual) & (self.actual <= self.high))

    # Overall

    @property
    def mae(self) -> float:
        return float(self.misses.mean())

    @property
    def rmse(self) -> float:
        return float(np.sqrt(np.mean(self.errors**2)))

    @property
    def r2(self) -> float:
        """The part of these rows' variance that the estimates account for."""
        return float(1 - np.mean(self.errors**2) / self.actual.var()) if np.ptp(self.actual) else np.nan

    @property
    def bias(self) -> float:
        return float(self.errors.mean())

    @property
    def coverage(self) -> float:
        return float(self.is_covered.mean()) if self.has_ranges else np.nan

    @property
    def width(self) -> float:
        """The mean width of the ranges."""
        return float(np.mean(self.high - self.low))

    @property
    def beats_baseline(self) -> bool:
        return self.mae < self.baseline.mae * (1 - TIE)

    def figures(self) -> dict[str, float]:
        return {name: getattr(self, name) for name in ("mae", "rmse", "r2", "bias", "coverage")}

    def intervals(self) -> pd.DataFrame:
        """Return a row for each of `figures`: its `value`, and its 95% interval, `low` to `high`."""
        rows = {
            "mae": mean_with_interval(self.misses, self.groups, least=0),
            "rmse": np.sqrt(mean_with_interval(self.errors**2, self.groups, least=0)),
            "r2": (self.r2, *self._r2_interval()),
            "bias": mean_with_interval(self.errors, self.groups),
            "coverage": rate_with_interval(self.is_covered, self.groups) if self.has_ranges else (np.nan,) * 3,
        }
        return pd.DataFrame.from_dict(rows, "index", float, ["value", "low", "high"])

    def _r2_interval(self) -> tuple[float, float]:
        """By the delta method, since 1 - R² is a ratio of two means."""
        if np.isnan(r2 := self.r2):
            return np.nan, np.nan
        spread = (self.actual - self.actual.mean()) ** 2
        margin = float(margin_of_mean((self.errors**2 - (1 - r2) * spread) / spread.mean(), self.groups))
        return r2 - margin, min(r2 + margin, 1.0)

    # The grid of predicted against actual

    @cached_property
    def edges(self) -> Array:
        """The cells' edges on both axes, midway between round numbers. The outermost cells take what lies beyond."""
        values = np.r_[self.actual, self.estimate]
        low = np.quantile(values, OUTER_SHARE, method="lower")
        high = np.quantile(values, 1 - OUTER_SHARE, method="higher")
        if low == high:
            low, high = values.min() - 0.5, values.max() + 0.5
        step = round_step((high - low) / MOST_CELLS)
        if high - low >= 2 and (self.actual % 1 == 0).all():
            step = max(step, 1)
        return np.asarray((np.arange(np.rint(low / step), np.rint(high / step) + 2) - 0.5) * step)

    @property
    def centres(self) -> Array:
        return np.asarray((self.edges[:-1] + self.edges[1:]) / 2)

    @cached_property
    def cells(self) -> Array:
        """Rows by two: the index of the cell of each row's actual value, and of its estimate."""
        return np.asarray(np.searchsorted(self.edges[1:-1], np.c_[self.actual, self.estimate], side="right"))

    def cell_counts(self, rows: Array) -> Array:
        """Return how many of these rows are in each cell: actual values down, and estimates across."""
        return pair_counts(self.cells[rows, 0], self.cells[rows, 1], len(self.edges) - 1)


def round_step(least: float) -> float:
    """Return the first of ..., 0.5, 1, 2, 5, 10, ... that is at least this."""
    power = 10 ** np.floor(np.log10(least))
    return float(next(power * each for each in (1, 2, 5, 10) if power * each >= least))
