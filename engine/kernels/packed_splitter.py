"""Score a one-byte column quickly at the commonest kind of node: entropy, two-way splits, at most three classes.

There a bin's three counts are packed into one word, the node's own class lowest, so sums stay in registers. Most such
nodes hold a handful of rows, and a mispredicted jump costs more than the arithmetic, so the steps avoid jumps.
"""

from typing import Any

import numpy as np

from ..arrays import Array
from .counting import ONE, list_word
from .jit import bits_of, i64, pick, step, u64
from .layout import Histograms, OpenNode, Record
from .splitter import offer_cut

PACK_BITS = 21
PACK_MASK = 2**PACK_BITS - 1


@step
def pack_classes(labels: Array, totals: Array, prediction: int, shifts: Array) -> Any:
    """Give each of a node's classes its bit offset in a word, and return the word of their totals."""
    packed = shift = i64(0)
    for label in labels:
        shift += pick(label == prediction, 0, PACK_BITS)
        shifts[label] = pick(label == prediction, 0, shift)
        packed += totals[label] << shifts[label]
    return packed


@step
def _unpack(pack: int) -> tuple[Any, Any, Any]:
    return u64(pack & PACK_MASK), u64((pack >> PACK_BITS) & PACK_MASK), u64(pack >> (2 * PACK_BITS))


@step
def _rows_in(pack: int) -> Any:
    a, b, c = _unpack(pack)
    return i64(a + b + c)


@step
def _bin(node: OpenNode, codes: Array, n_codes: int, bins: Histograms, order: Array) -> int:
    """Make the column's histogram, list the codes present in `order`, and return their number."""
    entries, packs, shifts = node.entries, bins.packs, bins.shifts
    count, word = i64(0), u64(0)
    if n_codes <= 64:
        for i in range(len(entries)):
            code = codes[entries[i].row]
            packs[code] += i64(entries[i].repeats) << shifts[entries[i].label]
            word |= ONE << u64(code & 63)
        return list_word(word, count, order, count)
    if len(entries) > 2 * n_codes:
        for i in range(len(entries)):
            packs[codes[entries[i].row]] += i64(entries[i].repeats) << shifts[entries[i].label]
        for each in range(n_codes):
            order[u64(count)] = each
            count += packs[each] > 0
        return count
    for i in range(len(entries)):
        code = codes[entries[i].row]
        packs[code] += i64(entries[i].repeats) << shifts[entries[i].label]
        bins.occupied[u64(code >> 6)] |= ONE << u64(code & 63)
    for index in range(4):
        count = list_word(bins.occupied[index], 64 * index, order, count)
        bins.occupied[index] = 0
    return count


@step
def _sort_by_share(order: Array, packs: Array, keys: Array) -> None:
    """Sort categories by their share of the node's class, then by code.

    A key is a share's bits, with the code in the lowest eight: no two shares of such small counts differ only there.
    """
    for i in range(len(order)):
        pack = packs[order[i]]
        key = bits_of((pack & PACK_MASK) / _rows_in(pack)) & ~255 | order[i]
        for j in range(i):
            keys[j], key = pick(key < keys[j], key, keys[j]), pick(key < keys[j], keys[j], key)
        keys[i] = key
    for i in range(len(order)):
        order[i] = keys[i] & 255


@step
def _cheapest_cut(
    node: OpenNode, packs: Array, order: Array, left: int, fewest: int, most: int, is_last_scan: bool
) -> tuple[float, int, int]:
    """Move the bins to the `left` in turn, allowing from `fewest` to `most` rows there. The last scan empties them.

    Return the best cut's cost, the number of bins moved and the counts on the left.
    """
    terms, whole, has_three = node.terms, u64(node.weight), len(node.present) > 2
    all_a, all_b, all_c = _unpack(node.packed)
    best_cost, best_count, best_left, margin = bits_of(np.inf), i64(0), i64(0), node.margin
    for i in range(len(order)):
        left += packs[order[i]]
        if is_last_scan:
            packs[order[i]] = 0
        a, b, c = _unpack(left)
        weight, class_terms = a + b, (terms[a] + terms[all_a - a]) + (terms[b] + terms[all_b - b])
        if has_three:
            weight += c
            class_terms += terms[c] + terms[all_c - c]
        cost = terms[weight] + terms[whole - weight] - class_terms
        is_better = (bits_of(cost + margin) < best_cost) & (fewest <= i64(weight)) & (i64(weight) <= most)
        best_cost, best_count = pick(is_better, bits_of(cost), best_cost), pick(is_better, i + 1, best_count)
        best_left = pick(is_better, left, best_left)
    return i64(best_cost).view(np.float64), best_count, best_left


@step
def score_packed(
    node: OpenNode, codes: Array, column: Record, bins: Histograms, min_rows: int, candidate: Record
) -> None:
    """Do what `score_column` does, and keep the counts of the left branch too."""
    order, packs = bins.order[column.order_at + 1 :], bins.packs
    candidate.n_bins = n_bins = _bin(node, codes, column.n_codes, bins, order)
    if column.categorical and n_bins > 2:
        _sort_by_share(order[:n_bins], packs, bins.keys)
    missing = pick(column.categorical, 0, packs[u64(column.n_codes - 1)])
    candidate.saw_missing = missing != 0
    try_both_sides = candidate.saw_missing and n_bins > 2  # each side then needs a value, to have a midpoint
    most = node.weight - max(min_rows, _rows_in(missing) + 1 if try_both_sides else 1)
    cost, count, left = _cheapest_cut(node, packs, order[:n_bins], i64(0), min_rows, most, not try_both_sides)
    if offer_cut(node, candidate, cost, count, _rows_in(left), False):
        candidate.below, candidate.above, candidate.left = order[u64(count - 1)], order[u64(count)], left
    if try_both_sides:
        packs[u64(column.n_codes - 1)], most = 0, node.weight - min_rows
        cost, count, left = _cheapest_cut(node, packs, order[: n_bins - 1], missing, min_rows, most, True)
        if offer_cut(node, candidate, cost, count, _rows_in(left), True):
            candidate.below, candidate.above, candidate.left = order[u64(count - 1)], order[u64(count)], left
