"""Gain against threshold for a numeric column at one node, with the rows' distribution along it.

The kernel keeps only a column's best threshold, and a stump for each of the others would read the rows hundreds of
times. So the curve is a sweep of its own, with the criterion's impurity, and tests hold each point to the kernel's.
"""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..criteria import Impurity, criterion_named
from ..encoding import Codes, Column
from ..targets import Quantity, Target
from ..trees.settings import GrowthParams

MOST_POINTS = 200
MOST_BARS = 30


class NumericCells(NamedTuple):
    """A numeric column's cells at a node, NaN where missing, with each row's label, weight and number of draws."""

    values: Array
    labels: Array
    weights: Array
    repeats: Array
    target: Target


@dataclass(frozen=True, eq=False)
class ThresholdCurve:
    """Gains are in bits, or falls in Gini impurity or variance. They are NaN where a side would have too few rows."""

    column: Column
    thresholds: Array  # all of them, or an even spread that includes the candidate's own
    gains: Array
    n_thresholds: int
    marked: int | None  # the candidate's index; None if it only parts missing numbers from the others
    bar_edges: Array
    bars: Array  # bars by classes; a number's rows are all of one
    n_missing: int
    tie: float  # gains this close are equal

    @property
    def ties(self) -> Array:
        """The higher thresholds that gain as much as the candidate's."""
        if self.marked is None:
            return self.thresholds[:0]
        later = slice(self.marked + 1, None)
        return np.asarray(self.thresholds[later][np.abs(self.gains[later] - self.gains[self.marked]) <= self.tie])


def evenly_spaced(items: Array, most: int | None) -> Array:
    """Return at most `most` of the items, evenly spaced from the first to the last."""
    if most is None or len(items) <= most:
        return items
    return items[np.linspace(0, len(items) - 1, most).astype(np.int64)]


def midpoints(codes: Codes, column: int, rows: Array) -> tuple[Array, Array]:
    """Return the values on either side of each cut that growing tries among these rows."""
    record = codes.columns[column]
    present = np.unique(codes.of(column)[rows]).astype(np.int64)
    bins = record["values_at"] + present[present < record["n_codes"] - 1]
    return codes.highs[bins[:-1]], codes.lows[bins[1:]]


def trace_curve(
    column: Column, numbers: NumericCells, gaps: tuple[Array, Array], own: float, growth: GrowthParams, tie: float
) -> ThresholdCurve:
    """Return the curve over these gaps between values, with the threshold `own` marked."""
    below, above = gaps
    middles = below / 2 + above / 2
    thresholds = np.where(middles < above, middles, below)
    shown, marked = evenly_spaced(np.arange(len(thresholds)), MOST_POINTS), None
    if np.isfinite(own):
        own_gap = max(int(np.searchsorted(below, own, side="right")) - 1, 0)
        thresholds[own_gap] = own
        shown = np.union1d(shown, [own_gap])
        marked = int(np.searchsorted(shown, own_gap))
    edges = _bar_edges(numbers.values[~np.isnan(numbers.values)])
    return ThresholdCurve(
        column=column,
        thresholds=thresholds[shown],
        gains=_gains(numbers, thresholds[shown], growth),
        n_thresholds=len(thresholds),
        marked=marked,
        bar_edges=edges,
        bars=_class_weights(numbers, _intervals(numbers.values, edges[1:-1]), len(edges))[:-1],
        n_missing=int(numbers.repeats[np.isnan(numbers.values)].sum()),
        tie=tie,
    )


def _intervals(values: Array, cuts: Array) -> Array:
    """Return the index of the interval between cuts that holds each value. Missing ones get the next after the last."""
    return np.where(np.isnan(values), len(cuts) + 1, np.searchsorted(cuts, values))


def _class_weights(numbers: NumericCells, intervals: Array, n_intervals: int) -> Array:
    n_classes = len(numbers.target)
    cells = intervals * n_classes + (numbers.labels if n_classes > 1 else 0)
    return np.bincount(cells, numbers.weights, n_intervals * n_classes).reshape(n_intervals, -1)


def _moments(numbers: NumericCells, intervals: Array, n_intervals: int) -> Array:
    """Return intervals by two: the weight, and the weighted sum of deviations from the node's mean."""
    heights = numbers.labels - numbers.labels.min()
    deviations = heights - np.average(heights, weights=numbers.weights)
    return np.column_stack([np.bincount(intervals, numbers.weights * each, n_intervals) for each in (1, deviations)])


def _variance_removed(left: Array, total: Array) -> Array:
    """It is the variance of the two sides' means. Their deviations cancel, so the left's alone are needed."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.asarray(left[:, 1] ** 2 / (left[:, 0] * (total[0] - left[:, 0])))


def _impurity_removed(impurity: Impurity, left: Array, total: Array) -> Array:
    right = np.maximum(total - left, 0)
    remaining = (left.sum(axis=1) * impurity.of(left) + right.sum(axis=1) * impurity.of(right)) / total.sum()
    return np.asarray(np.maximum(impurity.of(total) - remaining, 0))


def _gains(numbers: NumericCells, thresholds: Array, growth: GrowthParams) -> Array:
    """Return the gain at each threshold, with missing numbers on the side that gains more."""
    add_up, removed = (
        (_moments, _variance_removed)
        if isinstance(numbers.target, Quantity)
        else (_class_weights, partial(_impurity_removed, criterion_named(growth.criterion).impurity))
    )
    intervals, n_intervals = _intervals(numbers.values, thresholds), len(thresholds) + 2
    sums, sizes = add_up(numbers, intervals, n_intervals), np.bincount(intervals, numbers.repeats, n_intervals)
    gains = np.full(len(thresholds), np.nan)
    for missing_left in (0, 1):
        left = sums[:-2].cumsum(axis=0) + missing_left * sums[-1]
        n_left = sizes[:-2].cumsum() + missing_left * sizes[-1]
        allowed = np.minimum(n_left, sizes.sum() - n_left) >= growth.min_samples_leaf
        gains = np.fmax(gains, np.where(allowed, removed(left, sums.sum(axis=0)), np.nan))
    return gains


def _bar_edges(values: Array) -> Array:
    """Return equal bars' edges. The width is a multiple of the values' smallest step, so no bar looks falsely tall."""
    distinct = np.unique(values)
    if len(distinct) == 1:
        return np.asarray(distinct[0] + np.array([-0.5, 0.5]))
    span = distinct[-1] / MOST_BARS - distinct[0] / MOST_BARS
    step = max(np.diff(distinct).min(), span / 1e6)
    width = step * np.ceil(span / step)
    n_bars = int(span / width * MOST_BARS + step / width / 2) + 1
    return np.asarray(distinct[0] - step / 2 + width * np.arange(n_bars + 1))
