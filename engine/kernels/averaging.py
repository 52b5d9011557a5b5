"""Add up the means, or the smoothed means, of the nodes at which rows stop."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from .jit import array_at, kernel, prefetch, step, u64
from .layout import SQUARES, SUM, WEIGHT
from .routing import StridedCells, route_rows
from .tallying import Walk, list_asked, routes_at

AHEAD = 16  # a row's value is fetched this long before its turn

# One tree's part in one table of totals.
TERM = np.dtype([("values", "i8"), ("weight", "f8"), ("slot", "i8"), ("is_spread", "?")], align=True)


class Errors(NamedTuple):
    """Each tree's errors on the rows that it is asked about, by the first table's values."""

    actual: Array  # float64 a row; empty if none are wanted
    squares: Array  # float64 a tree


@step
def _kept(weight: float, smoothing: float) -> float:
    """Return the part that counts of the step from a node of this weight to its child."""
    return weight / (weight + smoothing)


@kernel
def smooth_means(parents: Array, weights: Array, means: Array, smoothing: float, values: Array) -> None:
    """Fill in every node's smoothed mean. Parents come before their children."""
    values[0] = means[0]
    for node in range(1, len(parents)):
        parent = parents[node]
        values[node] = values[parent] + (means[node] - means[parent]) * _kept(weights[parent], smoothing)


@kernel
def add_each_smoothing(
    parents: Array, weights: Array, means: Array, smoothings: Array, rows: Array, stops: Array, sums: Array
) -> None:
    """Add to `sums`, rows by smoothings, the smoothed mean of each row's node. Only the rows' paths are read."""
    for row in rows:
        node = stops[row]
        while node:
            parent = parents[node]
            change, weight = means[node] - means[parent], np.float64(weights[parent])
            for index in range(len(smoothings)):
                sums[row, index] += change * _kept(weight, smoothings[index])
            node = parent
        for index in range(len(smoothings)):
            sums[row, index] += means[0]


@kernel
def add_means(
    trees: Array,
    cells: StridedCells,
    terms: Array,
    centre: float,
    asked: Array,
    errors: Errors,
    walk: Walk,
    totals: Array,
) -> None:
    """Walk each tree once, and add its terms, which are trees by tables, to the totals. `asked` may be empty.

    A spread adds up the values' distances from `centre` and their squares, so that a large mean costs no digits.
    """
    n_rows, stops = len(walk.rows), walk.stops
    for index in range(len(trees)):
        is_wanted = False
        for term in terms[index]:
            is_wanted |= term.weight != 0
        if not is_wanted:
            continue
        if len(asked):
            n_rows = list_asked(asked[index], walk.rows)
        rows = walk.rows[:n_rows]
        route_rows(routes_at(trees[index]), cells, rows, walk.batch, stops)
        for table in range(len(totals)):
            term, into = terms[index, table], totals[table]
            values, weight, slot = array_at(term.values, trees[index].n_nodes, np.float64), term.weight, u64(term.slot)
            if weight and term.is_spread:
                for row in rows:
                    distance = values[stops[row]] - centre
                    into[row, SUM] += distance
                    into[row, WEIGHT] += 1
                    into[row, SQUARES] += distance * distance
            elif weight:
                for i in range(n_rows):
                    prefetch(values, stops[rows[u64(min(i + AHEAD, n_rows - 1))]])
                    into[rows[i], slot] += weight * values[stops[rows[i]]]
                    into[rows[i], slot + u64(1)] += weight
        if len(errors.actual):
            values, squares = array_at(terms[index, 0].values, trees[index].n_nodes, np.float64), 0.0
            for row in rows:
                squares += (values[stops[row]] - errors.actual[row]) ** 2
            errors.squares[index] += squares
