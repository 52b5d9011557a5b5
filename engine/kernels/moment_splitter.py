"""Find one column's best split of a node whose target is a number.

A split lowers the node's cost by the sum, over its branches, of the weight times the squared distance of the branch's
mean from the node's. Only each bin's weight and moment are needed for that.
"""

import math
from typing import Any

import numpy as np

from ..arrays import Array
from .counting import ONE, count_sizes, list_busy_words, list_word, weight_of
from .jit import bits_of, i64, pick, step, u64
from .layout import NARROW_CODES, MomentBins, NumberNode, Record, SplitRules
from .splitter import offer_cut, sort_codes

MEAN_STEPS = 2.0**-26  # of a moment: categories' means are rounded to about 11 digits, so that equal ones sort by code


@step
def _add_entry(node: NumberNode, i: int, codes: Array, bins: MomentBins) -> Any:
    code = codes[node.entries[i].row]
    bins.sums[code] += node.moments[i]
    bins.weights[code] += weight_of(node.entries[i], node.weights)
    return code


@step
def _bin(node: NumberNode, codes: Array, n_codes: int, bins: MomentBins, order: Array) -> int:
    """Make the column's histogram, list the codes present in `order`, and return their number."""
    count, word, n_entries = i64(0), u64(0), len(node.entries)
    if n_codes <= 64:
        for i in range(n_entries):
            word |= ONE << u64(_add_entry(node, i, codes, bins) & 63)
        return list_word(word, count, order, count)
    if n_entries > n_codes:
        for i in range(n_entries):
            _add_entry(node, i, codes, bins)
        for each in range(n_codes):
            order[u64(count)] = each
            count += bins.weights[each] > 0
        return count
    is_wide = n_codes > NARROW_CODES
    for i in range(n_entries):
        code = _add_entry(node, i, codes, bins)
        bins.occupied[u64(code >> 6)] |= ONE << u64(code & 63)
        if is_wide:
            bins.busy_words[u64(code >> 12)] |= ONE << u64((code >> 6) & 63)
    if is_wide:
        return list_busy_words(bins.busy_words, bins.occupied, n_codes, order)
    for index in range(4):
        count = list_word(bins.occupied[index], 64 * index, order, count)
        bins.occupied[index] = 0
    return count


@step
def _take(bins: MomentBins, code: int, empties: bool) -> tuple[Any, Any, Any]:
    """Return a bin's moment, weight and rows."""
    taken = bins.sums[code], bins.weights[code], bins.sizes[code]
    if empties:
        bins.sums[code] = bins.weights[code] = bins.sizes[code] = 0
    return taken


@step
def _cost_after(node: NumberNode, gain: float) -> Any:
    """What rounding leaves of the cost of pure branches is nothing."""
    return pick(node.cost - gain > node.margin, node.cost - gain, 0.0)


@step
def _score_multiway(node: NumberNode, bins: MomentBins, order: Array, min_rows: int, candidate: Record) -> None:
    gain, fewest = 0.0, node.n_rows
    for code in order:
        moment, weight, n_rows = _take(bins, code, True)
        gain, fewest = gain + (moment - weight * node.mean_moment) ** 2 / weight, min(fewest, n_rows)
    if len(order) > 1 and fewest >= min_rows:
        candidate.cost = _cost_after(node, gain)


@step
def _sort_by_mean(node: NumberNode, bins: MomentBins, order: Array) -> None:
    for i in range(len(order)):
        bins.shares[i] = np.rint(bins.sums[order[i]] / bins.weights[order[i]] * (node.weight * MEAN_STEPS))
    sort_codes(order, bins.shares)


@step
def _cheapest_cut(
    node: NumberNode, bins: MomentBins, order: Array, left: tuple[int, int, int], fewest: int, most: int, empties: bool
) -> tuple[float, int, int]:
    """Move the bins to the `left` in turn, allowing from `fewest` to `most` rows there.

    Return the best cut's cost, the number of bins moved and the weight on the left.
    """
    moment, weight, n_rows = left
    best = bits_of(-0.0)  # the least of all whole numbers
    best_count, best_weight, margin = i64(0), i64(0), node.margin / node.weight
    for i in range(len(order)):
        added = _take(bins, order[i], empties)
        moment, weight, n_rows = moment + added[0], weight + added[1], n_rows + added[2]
        excess = moment - weight * node.mean_moment
        gain = excess * excess / (np.float64(weight) * (node.weight - weight))  # for a weight of 1
        is_better = (bits_of(gain - margin) > best) & (fewest <= n_rows) & (n_rows <= most)
        best, best_count = pick(is_better, bits_of(gain), best), pick(is_better, i + 1, best_count)
        best_weight = pick(is_better, weight, best_weight)
    cost = _cost_after(node, i64(best).view(np.float64) * node.weight) if best_count else np.inf
    return cost, best_count, best_weight


@step
def score_moments(
    node: NumberNode,
    codes: Array,
    column: Record,
    highs: Array,
    rules: SplitRules,
    bins: MomentBins,
    threshold: float,
    candidate: Record,
) -> None:
    """Fill in the best split on the candidate's column; at `threshold`, unless that is NaN.

    Missing numbers have the last code, so they go right; a second scan, with their bin first, sends them left.
    """
    order = bins.order[column.order_at + 1 :]
    candidate.n_bins = n_bins = _bin(node, codes, column.n_codes, bins, order)
    if len(node.weights):
        count_sizes(node, codes, bins)
    if column.categorical and rules.multiway:
        _score_multiway(node, bins, order[:n_bins], rules.min_rows, candidate)
        return
    if column.categorical and n_bins > 2:
        _sort_by_mean(node, bins, order[:n_bins])
    n_missing = pick(column.categorical, 0, bins.sizes[u64(column.n_codes - 1)])
    candidate.saw_missing = n_missing > 0
    try_both_sides = candidate.saw_missing and n_bins > 2  # each side then needs a value, to have a midpoint
    fewest_values, most_values = i64(1), node.n_rows - pick(try_both_sides, n_missing + 1, 1)
    if not math.isnan(threshold):
        n_below = i64(0)
        for code in order[:n_bins]:
            n_below += bins.sizes[code] * (highs[code] <= threshold)
        fewest_values, most_values = max(fewest_values, n_below), min(most_values, n_below)
    left = i64(0), i64(0), i64(0)
    for missing_first in range(1 + try_both_sides):
        if missing_first:
            left = _take(bins, order[u64(n_bins - 1)], True)
        fewest = max(rules.min_rows, fewest_values + left[2])
        most = min(node.n_rows - rules.min_rows, most_values + left[2])
        scanned, is_last = order[: n_bins - missing_first], missing_first == try_both_sides
        cost, count, weight = _cheapest_cut(node, bins, scanned, left, fewest, most, is_last)
        if offer_cut(node, candidate, cost, count, weight, missing_first == 1):
            candidate.below, candidate.above = order[u64(count - 1)], order[u64(count)]
