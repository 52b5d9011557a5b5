"""The values that a what-if may give a column, and how large a move each one is."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ...arrays import Array
from ...encoding import Column, DateColumn
from ...encoding.profiles import EXACT, MOST_DECIMALS, Profiles, rounded_towards
from ...trees import Block, Tree
from ...trees.routing import number_in

# Moves are measured in quantiles. Switching a column of 0 and 1 always moves it by a half, so a category does too.
CATEGORY_MOVE = 0.5
_STEPS = {"month": ("months", 6), "weekday": ("days", 3), "day": ("days", 16), "hour": ("hours", 12)}  # each way

Changes = dict[int, int]  # from a column's index to the index of its new value among its alternatives


@dataclass(frozen=True, eq=False)
class Alternatives:
    """The other values that one cell may take: categories in their order, or numbers ascending."""

    values: Sequence[Any] | Array
    cells: Array  # the same, as a block holds them
    moves: Array


def _guess_values(thresholds: Array) -> tuple[Array, Array]:
    """Return values and ranks for a model that kept none: the neighbours of each threshold.

    A threshold lies midway between two training values, so the thresholds tell how many decimals those had.
    """
    for decimals in range(MOST_DECIMALS):
        halves = thresholds * 2 * 10**decimals
        if np.allclose(halves, halves.round(), rtol=1e-14, atol=0):
            below = halves.round() // 2
            values = np.unique(np.r_[below, below + 1]) / 10**decimals
            break
    else:
        values = np.unique(np.r_[thresholds, np.nextafter(thresholds, np.inf)])
    return values, np.searchsorted(thresholds, values) / max(1, len(thresholds))


def _profiled_values(profiles: Profiles, index: int, column: Column, thresholds: Array) -> tuple[Array, Array]:
    """Return a column's values and ranks, with round numbers beside the thresholds in place of those not kept."""
    (values, ranks), decimals = profiles.of(index), int(profiles.decimals[index])
    if decimals == EXACT or len(values) < 2:
        return values, ranks
    inside = thresholds[(thresholds >= values[0]) & (thresholds < values[-1])]
    lows, highs = np.r_[values[0], np.nextafter(inside, np.inf)], np.r_[inside, values[-1]]
    # The fourth digit of the column's spread is near enough to a threshold. A date is no rounder for ending in 0.
    spread = np.ptp(np.interp([0.25, 0.75], ranks, values))
    may_round = 0 < spread < np.inf and not isinstance(column, DateColumn)
    fewest = 3 - int(np.floor(np.log10(spread))) if may_round else decimals
    most = decimals if decimals <= MOST_DECIMALS else fewest + MOST_DECIMALS
    found = [values]
    for count in range(min(fewest, most), most + 1):
        first, last = rounded_towards(lows, count, 1), rounded_towards(highs, count, -1)
        fits = (lows <= first) & (first <= highs) & np.isfinite(last)
        found += [first[fits], last[fits]]
        lows, highs = lows[~fits], highs[~fits]
    if decimals > MOST_DECIMALS:
        found.append(highs)
    every = np.unique(np.concatenate(found))
    return every, np.interp(every, values, ranks)


def _other_numbers(column: Column, own: float, values: Array, ranks: Array, thresholds: Array) -> Alternatives:
    """Return the nearest value in each other stretch between thresholds, since the model treats a stretch alike."""
    stretches = np.searchsorted(thresholds, values)
    if np.isnan(own):
        moves, is_other = CATEGORY_MOVE + np.abs(ranks - 0.5), np.ones(len(values), dtype=bool)
    else:
        moves = np.abs(ranks - np.interp(own, values, ranks, left=0, right=1))
        is_other = stretches != np.searchsorted(thresholds, own)
    order = np.lexsort((np.where(values > own, values, -values), moves, stretches))
    kept = order[(np.diff(stretches[order], prepend=-1) > 0) & is_other[order]]
    return Alternatives(column.values(values[kept]), values[kept].view(np.int64), moves[kept])


def _other_dates(column: DateColumn, own: float, values: Array, ranks: Array, thresholds: Array) -> Alternatives:
    """Return the dates across each threshold, and the nearest with each other month, weekday, day and hour."""
    across = _other_numbers(column, own, values, ranks, thresholds)
    if np.isnan(own):
        return across
    start = pd.Timestamp(column.values(np.array([own]))[0])
    steps = [
        pd.DateOffset(**{unit: step})
        for part in column.part_names
        for unit, most in [_STEPS[part]]
        for step in range(-most, most + 1)
    ]
    cells = np.union1d(
        across.cells.view(np.float64), column.read(pd.Series([start + step for step in steps], dtype="M8[s]"))
    )
    cells = cells[~np.isnan(cells) & (cells != own)]
    # Past the end of training's dates the rank stands still, so a little of the plain distance keeps them in order.
    moves = np.abs(np.interp(cells, values, ranks) - np.interp(own, values, ranks))
    moves += 1e-3 * np.abs(cells - own) / (np.ptp(values) or 1)
    return Alternatives(column.values(cells), cells.view(np.int64), moves)


def list_alternatives(trees: Sequence[Tree], row: Block, fixed: Collection[int]) -> dict[int, Alternatives]:
    """Return the alternatives of each column that some tree tests and that may change."""
    schema, found = trees[0].schema, {}
    split_columns = np.concatenate([tree.features for tree in trees])
    split_thresholds = np.concatenate([tree.thresholds for tree in trees])
    for index in sorted({index for tree in trees for index in tree.columns_tested.tolist()} - set(fixed)):
        column = schema.columns[index]
        if not column.numeric:
            codes = np.setdiff1d(np.arange(len(column.categories)), row.cells[0, index])
            values = [column.categories[code] for code in codes]
            found[index] = Alternatives(values, codes, np.full(len(codes), CATEGORY_MOVE))
            continue
        thresholds = np.unique(split_thresholds[split_columns == index])
        thresholds = thresholds[np.isfinite(thresholds)]
        if schema.profiles:
            numbers, ranks = _profiled_values(schema.profiles, index, column, thresholds)
        else:
            numbers, ranks = _guess_values(thresholds)
        if len(numbers) and isinstance(column, DateColumn):
            found[index] = _other_dates(column, number_in(row, index), numbers, ranks, thresholds)
        elif len(numbers):
            found[index] = _other_numbers(column, number_in(row, index), numbers, ranks, thresholds)
    return {index: each for index, each in found.items() if len(each.moves)}
