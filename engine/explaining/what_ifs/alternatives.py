"""The values that a what-if may give a column, and how large a move each one is."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from ...arrays import Array
from ...encoding import Column, DateColumn, Ties
from ...encoding.profiles import EXACT, MOST_DECIMALS, Profiles, guessed_values, rounded_towards
from ...models import FittedModel
from ...trees import Block
from ...trees.routing import changed_copies, number_in
from .levers import Direction, category_scores

# Moves are measured in quantiles. Switching a column of 0 and 1 always moves it by a half, so a category does too.
CATEGORY_MOVE = 0.5
NEARLY_ALL = 0.98  # of the rows
_STEPS = {"month": ("months", 6), "weekday": ("days", 3), "day": ("days", 16), "hour": ("hours", 12)}  # each way

Changes = dict[int, int]  # from a column's index to the index of its new value among its alternatives


@dataclass(frozen=True, eq=False)
class Alternatives:
    """The other values that one cell may take: categories in their order, or numbers ascending."""

    values: Sequence[Any] | Array
    cells: Array  # the same, as a block holds them
    moves: Array

    def among(self, chosen: Array) -> "Alternatives":
        values = self.values[chosen] if isinstance(self.values, np.ndarray) else list(compress(self.values, chosen))
        return Alternatives(values, self.cells[chosen], self.moves[chosen])


def _profiled_values(profiles: Profiles, index: int, column: Column, thresholds: Array) -> tuple[Array, Array]:
    """Return a column's values and ranks, with round numbers beside the thresholds in place of those not kept."""
    (values, ranks), decimals = profiles.of(index), int(profiles.decimals[index])
    if decimals == EXACT or len(values) < 2:
        return values, ranks
    shares = 2 * (profiles.tallies.at_most[profiles.span(index)] - ranks) if profiles.tallies else np.zeros(1)
    if shares.sum() > NEARLY_ALL:  # the column has a few values, and nothing between them: no house has 1.7 bathrooms
        return values[shares > 0], ranks[shares > 0]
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


def _limits(ties: Ties, index: int) -> Array:
    """Return the numbers of a column at which a tie can come to be kept or broken. They serve as thresholds."""
    edges = [edge for tie in ties.ranges if tie.by == index for edge in tie.edges]
    own = [tie for tie in ties.ranges if tie.column == index]
    return np.concatenate([edges, *(np.r_[np.nextafter(tie.lows, -np.inf), tie.highs] for tie in own)])


def _towards(alternatives: Alternatives, own: float, direction: Direction) -> Alternatives:
    """A missing number can go neither up nor down."""
    numbers = alternatives.cells.view(np.float64)
    return (
        alternatives
        if direction == "any"
        else alternatives.among(numbers > own if direction == "up" else numbers < own)
    )


def keeping_ties(row: Block, alternatives: dict[int, Alternatives], ties: Ties) -> dict[int, Alternatives]:
    """Return those that break none of these ties when nothing else changes."""
    kept = dict(alternatives)
    for index in alternatives.keys() & set(ties.columns.ravel().tolist()):
        cells = alternatives[index].cells[:, None]
        copies = changed_copies(row, np.full(cells.shape, index), cells)
        kept[index] = alternatives[index].among(ties.broken(copies.cells).sum(axis=1) == 0)
    return {index: each for index, each in kept.items() if len(each.moves)}


def list_alternatives(
    model: FittedModel, row: Block, levers: Mapping[int, Direction], ties: Ties, sign: int
) -> dict[int, Alternatives]:
    """Return the alternatives of each lever that some tree tests, or that may have to follow one that is tested."""
    schema, trees, found = model.schema, model.trees, {}
    split_columns = np.concatenate([tree.features for tree in trees])
    split_thresholds = np.concatenate([tree.thresholds for tree in trees])
    tested = levers.keys() & {index for tree in trees for index in tree.columns_tested.tolist()}
    tied = ties.columns[np.isin(ties.columns, list(tested)).any(axis=1)]
    for index in sorted(tested | (levers.keys() & set(tied.ravel().tolist()))):
        column = schema.columns[index]
        if not column.numeric:
            codes = np.setdiff1d(np.arange(len(column.categories)), row.cells[0, index])
            values = [column.categories[code] for code in codes]
            found[index] = Alternatives(values, codes, np.full(len(codes), CATEGORY_MOVE))
            if levers[index] == "better":
                scores = category_scores(model.members, index)
                own_score = scores[column.category(int(row.cells[0, index]))]
                found[index] = found[index].among(sign * (np.array([scores[each] for each in values]) - own_score) >= 0)
            continue
        thresholds = np.union1d(split_thresholds[split_columns == index], _limits(ties, index))
        thresholds = thresholds[np.isfinite(thresholds)]
        if schema.profiles:
            numbers, ranks = _profiled_values(schema.profiles, index, column, thresholds)
        else:
            numbers, ranks = guessed_values(thresholds, column.precision)
        if len(numbers):
            known = own, *_ = number_in(row, index), numbers, ranks, thresholds
            others = _other_dates(column, *known) if isinstance(column, DateColumn) else _other_numbers(column, *known)
            found[index] = _towards(others, own, levers[index])
    unmendable = ~np.isin(ties.columns, [index for index, each in found.items() if len(each.moves)]).all(axis=1)
    return keeping_ties(row, found, ties.among(np.asarray(unmendable)))
