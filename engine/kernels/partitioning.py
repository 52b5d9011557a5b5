"""Write a chosen split into the tree, and share the node's rows out among its branches."""

import math
from typing import Any

import numpy as np

from ..arrays import Array
from .jit import bits_of, copy_record, i64, pick, step, u64
from .layout import (
    LIST,
    MASK,
    MASK_BITS,
    MISSING_RIGHT,
    SAW_MISSING,
    THRESHOLD,
    Codes,
    GrowingTree,
    Histograms,
    MomentBins,
    NodeScratch,
    Record,
)
from .splitter import sort_codes


@step
def _midpoint(below: float, above: float, scale: float) -> float:
    """Halfway between two values, without rounding noise: 0.15 and not 0.15000000000000002. Infinite past the last."""
    if math.isnan(above):
        return np.inf
    middle = below / 2 + above / 2
    tidy = np.rint(middle * scale) / scale
    if below <= tidy < above and abs(tidy - middle) <= 1e-15 * max(abs(below), abs(above)):
        return tidy
    return middle if below <= middle < above else below


@step
def record_threshold(record: Record, codes: Codes, column: Record, winner: Record, threshold: float) -> None:
    """Note a numeric split: at `threshold`, or if that is NaN, between the winner's two bins."""
    if math.isnan(threshold):
        below, above = codes.highs[column.values_at + winner.below], codes.lows[column.values_at + winner.above]
        threshold = _midpoint(below, above, column.scale)
    record.kind = THRESHOLD + pick(winner.missing_left, 0, MISSING_RIGHT) + pick(winner.saw_missing, SAW_MISSING, 0)
    record.test = bits_of(threshold)


@step
def record_groups(
    record: Record,
    column: Record,
    winner: Record,
    multiway: bool,
    bins: Histograms | MomentBins,
    branch_of: Array,
    tree: GrowingTree,
) -> None:
    """Note each category's branch, in `branch_of` and in the tree."""
    order, mask = bins.order[column.order_at + 1 : column.order_at + 1 + winner.n_bins], i64(0)
    for i in range(len(order)):
        branch_of[order[i]] = branch = i if multiway else i64(i >= winner.n_left)
        mask |= i64(1) << ((i64(order[i]) + MASK_BITS * branch) & 63)
    if column.n_codes < MASK_BITS and not (multiway and len(order) > 2):  # one more code stands for the unseen
        record.kind, record.test = MASK, mask
        return
    for i in range(len(order)):
        bins.shares[i] = 0.0
    sort_codes(order, bins.shares)
    cursor = tree.cursor[0]
    record.kind, record.test = LIST, cursor.n_listed << 32 | len(order)
    for code in order:
        tree.list_code[cursor.n_listed], tree.list_branch[cursor.n_listed] = code, branch_of[code]
        cursor.n_listed += 1


@step
def _part_in_two(source: Array, target: Array, codes: Array, column: Record, candidate: Record, side: Array) -> Any:
    """Copy the left rows to the front of `target` and the right rows to its back. Returns where they meet."""
    categorical, below = column.categorical, candidate.below
    stays_left = column.n_codes - 1 if candidate.missing_left else -1
    front, back = i64(0), i64(len(source) - 1)
    for i in range(len(source)):
        code = codes[source[i].row]
        right = i64(side[code]) if categorical else i64((code > below) & (code != stays_left))
        copy_record(target[u64(pick(right != 0, back, front))], source[i])  # a jump here could not be predicted
        front += 1 - right
        back -= right
    return front


@step
def partition(
    source: Array, target: Array, codes: Array, column: Record, candidate: Record, scratch: NodeScratch, ends: Array
) -> None:
    """Copy a node's rows to `target`, branch by branch, and note in `ends` where each branch ends."""
    if len(ends) == 2:
        ends[0], ends[1] = _part_in_two(source, target, codes, column, candidate, scratch.branch_of), len(source)
        return
    for branch in range(len(ends)):
        ends[branch] = 0
    for entry in source:
        ends[scratch.branch_of[codes[entry.row]]] += 1
    start = 0
    for branch in range(len(ends)):
        ends[branch], start = start, start + ends[branch]
    for entry in source:
        branch = scratch.branch_of[codes[entry.row]]
        copy_record(target[ends[branch]], entry)
        ends[branch] += 1
