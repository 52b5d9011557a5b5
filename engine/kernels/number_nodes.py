"""The grower's steps that are particular to a numeric target. `class_nodes` has the same four."""

from typing import Any

import numpy as np

from ..arrays import Array
from .counting import weight_of
from .jit import bits_of, i64, pick, step, u64
from .layout import (
    NUMBER_TIE,
    Codes,
    GrowingTree,
    MomentBins,
    NodeScratch,
    NumberNode,
    Record,
    SplitRules,
    TreeSample,
)
from .moment_splitter import score_moments
from .splitter import narrow_codes, wide_codes

MOMENT_BITS = 62
LEAST_SPAN = 1e-250  # so that a scale is finite


@step
def _exponent(value: float) -> Any:
    """Return the least e for which a positive number is below 2**e."""
    return (bits_of(value) >> 52) - 1022


@step
def _power_of_two(exponent: int) -> Any:
    return i64((exponent + 1023) << 52).view(np.float64)


@step
def _summarise(entries: Array, weights: Array, moments: Array, summary: Record) -> None:
    """Record a new node's weight, mean and variance, and its entries' moments."""
    low = high = entries[0].label
    n_rows = weight = i64(0)
    for i in range(len(entries)):
        label = entries[i].label
        low, high = pick(label < low, label, low), pick(label > high, label, high)
        n_rows, weight = n_rows + entries[i].repeats, weight + weight_of(entries[i], weights)
    summary.n_rows, summary.n_children, summary.n_labels, summary.weight = n_rows, 0, 1 + (high > low), weight
    summary.mean, summary.cost, summary.scale, summary.moment = low, 0.0, 1.0, 0
    if high == low:
        moments[:] = 0  # such a node is split only by hand
        return
    span = max(high - low, LEAST_SPAN)
    scale_bits, span_bits = MOMENT_BITS - _exponent(span * weight), _exponent(span)
    scale, shrink = _power_of_two(scale_bits), _power_of_two(-span_bits)
    total = squares = i64(0)
    for i in range(len(entries)):
        height = entries[i].label - low
        moment = weight_of(entries[i], weights) * (height * scale)
        moments[i] = i64(moment)
        total, squares = total + moments[i], squares + i64(moment * (height * shrink))
    mean_moment = total / weight
    summary.mean, summary.scale, summary.moment = low + mean_moment * _power_of_two(-scale_bits), scale, total
    summary.cost = max(squares * _power_of_two(scale_bits + span_bits) - total * mean_moment, 0.0)


@step
def summarise_root(bins: MomentBins, entries: Array, weights: Array, scratch: NodeScratch, tree: GrowingTree) -> None:
    _summarise(entries, weights, bins.moments, tree.summaries[0])


@step
def open_node(
    bins: MomentBins,
    summary: Record,
    entries: Array,
    start: int,
    sample: TreeSample,
    rules: SplitRules,
    is_forced: bool,
    scratch: NodeScratch,
    tree: GrowingTree,
) -> NumberNode:
    return NumberNode(
        entries,
        sample.weights,
        sample.terms,
        bins.moments[start : start + len(entries)],
        summary.moment / summary.weight,
        summary.weight,
        i64(summary.n_rows),
        True,
        len(entries) < sample.scattered_below,
        summary.cost,
        NUMBER_TIE * summary.cost,
        rules.min_gain * summary.weight * summary.scale * summary.scale,
        len(entries),
    )


@step
def score(
    bins: MomentBins, node: NumberNode, codes: Codes, rules: SplitRules, threshold: float, candidate: Record
) -> None:
    column = codes.columns[u64(candidate.column)]
    highs = codes.highs[column.values_at :]
    if column.wide:
        score_moments(node, wide_codes(codes, column, node), column, highs, rules, bins, threshold, candidate)
    else:
        score_moments(node, narrow_codes(codes, column, node), column, highs, rules, bins, threshold, candidate)


@step
def summarise_children(
    bins: MomentBins,
    node: NumberNode,
    entries: Array,
    ends: Array,
    column: Record,
    winner: Record,
    tree: GrowingTree,
) -> None:
    first = i64(0)
    for branch in range(len(ends)):
        end, summary = i64(ends[branch]), tree.summaries[u64(tree.cursor[0].n_nodes + branch)]
        _summarise(entries[first:end], node.weights, node.moments[first:end], summary)
        first = end
