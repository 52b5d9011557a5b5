"""Score a node's columns, and choose the one to split on."""

import math
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from . import class_nodes, number_nodes
from .drawing import random_below
from .jit import by_type, i64, pick, step, u64
from .layout import (
    INSEPARABLE,
    MIN_GAIN,
    MIN_SAMPLES_LEAF,
    MOST_FREE_CATEGORIES,
    SPLIT,
    WORK_PER_CALL,
    Codes,
    Histograms,
    MomentBins,
    Node,
    NodeScratch,
    Record,
    SplitRules,
)
from .splitter import cost_of

_score = by_type({Histograms: class_nodes.score, MomentBins: number_nodes.score})


class ForcedSplit(NamedTuple):
    """What was decided by hand at a node, if anything: a column (-1 for a leaf) and a threshold (NaN for the best)."""

    applies: bool
    column: int
    threshold: float


@step
def forced_at(forced: Array, key: int) -> ForcedSplit:
    for i in range(len(forced)):
        if forced[i].key == key:
            return ForcedSplit(True, forced[i].column, forced[i].threshold)
    return ForcedSplit(False, i64(-1), np.nan)


@step
def _bit(node: Node) -> float:
    """Return what one bit is worth as a cost. It is 2 ln 2 times a variance, and the Gini impurity is one."""
    return 2 * math.log(2) * node.cost / node.weight if node.is_quadratic else 1.0


@step
def _column_bit(column: int) -> int:
    return i64(column < 64) << (column & 63)


@step
def constant_below(constant: int, candidates: Array, winner: Record, n_children: int) -> int:
    """Add to a node's constant columns those that it found to have one value, and one that gave each a branch."""
    for i in range(len(candidates)):
        constant |= pick(candidates[i].n_bins == 1, _column_bit(candidates[i].column), 0)
    return constant | pick(winner.n_bins == n_children, _column_bit(winner.column), 0)


@step
def score_columns(
    node: Node,
    codes: Codes,
    rules: SplitRules,
    bins: Histograms | MomentBins,
    scratch: NodeScratch,
    key: int,
    constant: int,
    forced: ForcedSplit,
    cursor: Record,
) -> bool:
    """Score the forced column, or every column, or a draw that goes on until one can split.

    Put their number in `cursor.n_drawn`. Return False to pause: the next call, on the same node, resumes.
    """
    columns, candidates = scratch.columns, scratch.candidates
    wanted = rules.n_drawn or len(columns)
    count, can_split, is_settled = cursor.n_scored, False, False
    for i in range(count):
        is_settled |= (candidates[i].cost + candidates[i].charge == 0) & (not rules.is_ratio)
        can_split |= candidates[i].cost < np.inf
    while count < (1 if forced.applies else wanted if can_split else len(columns)):
        if cursor.work > WORK_PER_CALL:
            cursor.n_scored = count
            return False
        cursor.work += node.work
        here, candidate = u64(count), candidates[u64(count)]
        candidate.drawn_from = drawn = u64(
            count + (random_below(key, count, len(columns) - count) if rules.n_drawn else 0)
        )
        columns[here], columns[drawn] = columns[drawn], columns[here]
        candidate.column = forced.column if forced.applies else i64(columns[here])
        candidate.cost, candidate.charge, candidate.n_left, candidate.n_bins = np.inf, 0.0, 0, 0
        if not (is_settled or constant & _column_bit(candidate.column)):
            column = codes.columns[u64(candidate.column)]
            _score(bins, node, codes, rules, forced.threshold, candidate)
            if column.categorical and column.n_codes - 1 > MOST_FREE_CATEGORIES:
                candidate.charge = rules.category_penalty * (candidate.n_bins - 2) * _bit(node)
        # No later column can beat pure branches that are free of charge.
        is_settled |= (candidate.cost + candidate.charge == 0) & (not rules.is_ratio)
        can_split |= candidate.cost < np.inf
        count += 1
    for i in range(count):  # restore the order, so that a draw depends on the node's key alone
        columns[i], columns[candidates[i].drawn_from] = i, candidates[i].drawn_from
    cursor.n_drawn, cursor.n_scored = count, 0
    return True


@step
def choose(node: Node, rules: SplitRules, candidates: Array) -> tuple[int, int]:
    """Return the winner's index among the candidates, and SPLIT or the reason for not splitting."""
    node_cost, margin = node.cost, node.margin

    cost_limit = np.inf
    if rules.is_ratio:  # only columns with at least the mean gain may win
        total, count = 0.0, 0
        for i in range(len(candidates)):
            if candidates[i].cost < np.inf:
                total, count = total + candidates[i].cost + candidates[i].charge, count + 1
        cost_limit = total / max(count, 1) + margin

    best, best_score, separable = i64(-1), -np.inf, False
    for i in range(len(candidates)):
        candidate = candidates[i]
        separable |= candidate.n_bins > 1
        cost = candidate.cost + candidate.charge
        score = node_cost - cost
        if rules.is_ratio:
            score *= node.weight / cost_of(node, node.weight, candidate.size_terms)
        is_better = (cost < cost_limit) & (score > best_score + margin)
        best, best_score = pick(is_better, i, best), pick(is_better, score, best_score)
    if best < 0:
        return best, MIN_SAMPLES_LEAF if separable else INSEPARABLE
    return best, MIN_GAIN if node_cost - candidates[best].cost < node.least_gain - margin else SPLIT
