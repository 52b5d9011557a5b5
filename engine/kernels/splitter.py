"""Find one column's best split of a node.

A split's cost is the sum of its branches' impurities, each times its weight, so
gain = (the node's cost - the split's cost) / the node's weight.
"""

import math

import numpy as np

from ..arrays import Array
from .counting import add_bin, bin_narrow, bin_wide, count_sizes, empty_bins
from .jit import pick, step, u64, view_step
from .layout import Codes, Histograms, Node, OpenNode, Record, SplitRules


@view_step
def narrow_codes(codes: Codes, column: Record, node: Node) -> Array:
    """Return a one-byte column's codes, from the copy that suits the node."""
    return codes.narrow_by_row[:, column.slot] if node.is_scattered else codes.narrow[column.slot]


@view_step
def wide_codes(codes: Codes, column: Record, node: Node) -> Array:
    return codes.wide_by_row[:, column.slot] if node.is_scattered else codes.wide[column.slot]


@step
def term(terms: Array, is_quadratic: bool, weight: int) -> float:
    """Return w log2 w, or for Gini w squared."""
    if weight < len(terms):
        return terms[u64(weight)]
    return float(weight) * (float(weight) if is_quadratic else math.log2(weight))


@step
def term_of(node: Node, weight: int) -> float:
    return term(node.terms, node.is_quadratic, weight)


@step
def cost_of(node: Node, weight: int, class_terms: float) -> float:
    """Return a branch's impurity times its weight."""
    return weight - class_terms / weight if node.is_quadratic else term_of(node, weight) - class_terms


@step
def _take_terms(node: OpenNode, class_weights: Array) -> float:
    """Sum the terms of these class weights, and zero them."""
    terms = 0.0
    for label in node.present:
        terms += term_of(node, class_weights[label])
        class_weights[label] = 0
    return terms


@step
def _cheapest_cut(
    node: OpenNode, wide: bool, bins: Histograms, left: Array, order: Array, first: int, last: int
) -> tuple[float, int, int]:
    """Try sending from `first` to `last` bins left. Returns the best cut's cost, and its bins and weight there."""
    best_cost, best_count, best_weight = np.inf, 0, 0
    margin = node.margin
    weight = 0
    for count in range(1, last + 1):
        weight += add_bin(node, wide, bins, order[count - 1], left)
        left_terms = right_terms = 0.0
        for label in node.present:
            left_terms += term_of(node, left[label])
            right_terms += term_of(node, node.totals[label] - left[label])
        cost = cost_of(node, weight, left_terms) + cost_of(node, node.weight - weight, right_terms)
        if cost < best_cost - margin and count >= first:
            best_cost, best_count, best_weight = cost, count, weight
    for label in node.present:
        left[label] = 0
    return best_cost, best_count, best_weight


@step
def _allowed_cuts(node: OpenNode, bins: Histograms, order: Array, min_rows: int) -> tuple[int, int]:
    """Return the fewest and the most bins that may go left, if each side is to keep `min_rows` rows."""
    if min_rows == 1:
        return 1, len(order) - 1
    first, last, n_rows = 1, 0, 0
    for code in order:
        n_rows += bins.sizes[code]
        first += n_rows < min_rows
        last += node.n_rows - n_rows >= min_rows
    return first, last


@step
def sort_codes(order: Array, keys: Array) -> None:
    """Shell sort by key, then by code. On the usual handful of categories it is an insertion sort."""
    gap = 1
    while gap < len(order) // 6:
        gap = 3 * gap + 1
    while gap:
        for i in range(gap, len(order)):
            code, key, j = order[i], keys[i], i
            while j >= gap and (keys[j - gap] > key or (keys[j - gap] == key and order[j - gap] > code)):
                order[j], keys[j] = order[j - gap], keys[j - gap]
                j -= gap
            order[j], keys[j] = code, key
        gap //= 3


@step
def _sort_by_share(node: OpenNode, wide: bool, bins: Histograms, left: Array, order: Array, label: int) -> None:
    for i in range(len(order)):
        weight = add_bin(node, wide, bins, order[i], left)
        bins.shares[i] = left[label] / weight
        for other in node.present:
            left[other] = 0
    sort_codes(order, bins.shares)


@step
def _score_multiway(
    node: OpenNode, wide: bool, bins: Histograms, left: Array, order: Array, min_rows: int, candidate: Record
) -> None:
    cost = size_terms = 0.0
    for code in order:
        if min_rows > 1 and bins.sizes[code] < min_rows:
            return
        weight = add_bin(node, wide, bins, code, left)
        cost += cost_of(node, weight, _take_terms(node, left))
        size_terms += term_of(node, weight)
    candidate.cost, candidate.size_terms = cost, size_terms


@step
def offer_cut(node: Node, candidate: Record, cost: float, n_left: int, weight: int, missing_left: bool) -> bool:
    """Make a cut the candidate's if it is better, and say so. `n_left` values go left, and `weight` in all.

    A tie goes to the lower cut, and then puts the missing numbers on the larger side.
    """
    larger_left, margin = 2 * weight >= node.weight, node.margin
    wins_tie = (n_left < candidate.n_left) | ((n_left == candidate.n_left) & larger_left)
    if cost >= candidate.cost + pick(wins_tie, margin, -margin):
        return False
    candidate.cost, candidate.n_left = cost, n_left
    candidate.size_terms = term_of(node, weight) + term_of(node, node.weight - weight)
    candidate.missing_left = missing_left if candidate.saw_missing else larger_left
    return True


@step
def _score_two_way(
    node: OpenNode,
    column: Record,
    bins: Histograms,
    left: Array,
    buffer: Array,
    min_rows: int,
    only: int,
    candidate: Record,
) -> None:
    """Scan the bins in `buffer[1:]`. `only`, unless it is negative, is the number of values that must go left.

    Missing numbers have the last code, so they go right; a second scan, with their bin first, sends them left.
    """
    n_bins = candidate.n_bins
    missing = column.n_codes - 1
    n_values = n_bins - (buffer[n_bins] == missing and not column.categorical)
    buffer[0], candidate.saw_missing = missing, n_values < n_bins
    try_both_sides = 1 < n_values < n_bins
    for missing_first in range(1 + try_both_sides):
        order = buffer[1 - missing_first : 1 - missing_first + n_bins]
        first, last = _allowed_cuts(node, bins, order, min_rows)
        if try_both_sides:  # each side needs a value, or there is no midpoint
            first, last = max(first, 1 + missing_first), min(last, n_values - 1 + missing_first)
        if only >= 0:
            first, last = max(first, only + missing_first), min(last, only + missing_first)
        cost, count, weight = _cheapest_cut(node, column.wide, bins, left, order, first, last)
        if offer_cut(node, candidate, cost, count - missing_first, weight, missing_first == 1):
            candidate.below, candidate.above = order[count - 1], order[count]


@step
def score_column(
    node: OpenNode, codes: Codes, rules: SplitRules, bins: Histograms, threshold: float, candidate: Record
) -> None:
    """Fill in the best split on the candidate's column; at `threshold`, unless that is NaN."""
    column = codes.columns[candidate.column]
    buffer = bins.order[column.order_at :]
    if column.wide:
        wide = wide_codes(codes, column, node)
        n_bins = bin_wide(node, wide, column.n_codes, bins, buffer[1:])
        if rules.min_rows > 1:
            count_sizes(node, wide, bins)
    else:
        narrow = narrow_codes(codes, column, node)
        n_bins = bin_narrow(node, narrow, column.n_codes, bins, buffer[1:])
        if rules.min_rows > 1:
            count_sizes(node, narrow, bins)
    order = buffer[1 : 1 + n_bins]
    candidate.n_bins = n_bins
    if n_bins > 1 and column.categorical and rules.multiway:
        _score_multiway(node, column.wide, bins, bins.left, order, rules.min_rows, candidate)
    elif n_bins > 1:
        only = -1
        if column.categorical and n_bins > 2:
            _sort_by_share(node, column.wide, bins, bins.left, order, node.prediction)
        elif not column.categorical and not math.isnan(threshold):
            only = 0
            for code in order:
                only += codes.highs[column.values_at + code] <= threshold
        _score_two_way(node, column, bins, bins.left, buffer, rules.min_rows, only, candidate)
    empty_bins(node, column.wide, bins, order, rules.min_rows > 1)
