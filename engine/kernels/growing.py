"""Grow one tree over integer codes. Read from `grow`, at the end, upwards.

At each node: count its classes; for each column drawn, put the rows in bins by code and scan the bins for the cheapest
cut; choose a column; part the rows. A split's cost is the sum of its branches' impurities, each times its weight, so
gain = (the node's cost - the split's cost) / the node's weight.

Most of a tree's nodes hold two or three classes. There a bin's counts are packed into one word, and the steps that
read bins have a "packed" twin that keeps its sums in registers.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from .jit import kernel, step, trailing_zeros
from .layout import (
    BY_HAND,
    DONE,
    FULL,
    INSEPARABLE,
    LEAF,
    LIST,
    MASK,
    MASK_BITS,
    MAX_DEPTH,
    MIN_GAIN,
    MIN_SAMPLES_LEAF,
    MISSING_RIGHT,
    MOST_REPEATS,
    PURE,
    SAW_MISSING,
    SCATTERED,
    SPLIT,
    THRESHOLD,
    TIE,
    Array,
    Bins,
    Codes,
    Rules,
    Sample,
    Sapling,
    Scratch,
    Spell,
)

Record = Any  # one element of a structured array
u64 = np.uint64  # an unsigned index spares numba its test for negative ones
ONE = u64(1)
PACK_BITS = 21  # three counts a word


class Node(NamedTuple):
    """The node being split."""

    entries: Array
    weights: Array
    terms: Array
    totals: Array
    present: Array
    weight: int
    n_rows: int
    gini: bool
    packed: Any  # `totals` in one word, or 0 where they do not fit in one


class Decision(NamedTuple):
    """What was decided by hand at a node, if anything."""

    forced: bool
    column: int | np.int64
    threshold: float


# Random numbers: SplitMix64, so that a seed means the same tree under any version of NumPy.


@step
def _random(key: int, position: int) -> Any:
    bits = u64(key) + u64(position + 1) * u64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> u64(30))) * u64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> u64(27))) * u64(0x94D049BB133111EB)
    return bits ^ (bits >> u64(31))


@step
def _random_below(key: int, position: int, limit: int) -> Any:
    return np.int64(((_random(key, position) >> u64(32)) * u64(limit)) >> u64(32))


@step
def _child_key(key: int, branch: int) -> Any:
    return _random(~u64(key), branch)


@kernel
def path_key(key: int, branches: Array) -> int:
    """The key of the node that these branches lead to, from a root with this key."""
    for branch in branches:
        key = _child_key(key, branch)
    return key


@kernel
def draw_bootstrap(key: int, repeats: Array) -> None:
    """Draw as many rows as there are, with replacement, and count each in `repeats`."""
    stream = _random(key, -1)
    for draw in range(len(repeats)):
        repeats[u64(_random_below(stream, draw, len(repeats)))] += 1


@kernel
def draw_fractions(key: int, fractions: Array) -> None:
    """The same draws, as numbers from 0 up to 1."""
    stream = _random(key, -1)
    for draw in range(len(fractions)):
        fractions[draw] = (_random(stream, draw) >> u64(32)) / 2.0**32


@kernel
def fill_entries(rows: Array, repeats: Array, labels: Array, entries: Array) -> Any:
    """List those of the rows that were drawn, and return the number of entries."""
    count = np.int64(0)
    for row in rows:
        left = np.int64(repeats[row])
        while True:
            entry = entries[u64(count)]
            entry.row, entry.label, entry.repeats = row, labels[row], min(left, MOST_REPEATS)
            count += left > 0
            left -= MOST_REPEATS
            if left <= 0:
                break
    return count


# Count


@step
def _weight(entry: Record, weights: Array) -> Any:
    return entry.repeats * weights[entry.row] if len(weights) else np.int64(entry.repeats)


@step
def _count_classes(entries: Array, sample: Sample, scratch: Scratch, gini: bool) -> Node:
    totals = scratch.totals
    for label in range(len(totals)):
        totals[label] = 0
    n_rows = 0
    for i in range(len(entries)):
        totals[entries[i].label] += _weight(entries[i], sample.weights)
        n_rows += entries[i].repeats
    n_present = weight = 0
    for label in range(len(totals)):
        scratch.present[u64(n_present)] = label
        n_present += totals[label] > 0
        weight += totals[label]
    present = scratch.present[:n_present]
    return Node(entries, sample.weights, sample.terms, totals, present, weight, n_rows, gini, u64(0))


@step
def _commonest(node: Node) -> int:
    best = node.present[0]
    margin = np.int64(TIE * node.weight)
    for label in node.present:
        best = label if node.totals[label] > node.totals[best] + margin else best
    return best


@step
def _with_packing(node: Node, label: int, rules: Rules, shifts: Array) -> Node:
    """Give each class its place in a word, `label` the lowest, if the node is one that the packed steps can split."""
    packed, shift = u64(0), 0
    counts_fit = len(node.present) <= 3 and not len(node.weights) and node.weight < len(node.terms)
    if counts_fit and not node.gini and not rules.multiway:
        for other in node.present:
            shift += PACK_BITS * (other != label)
            shifts[other] = shift * (other != label)
            packed += u64(node.totals[other]) << u64(shifts[other])
    entries, weights, terms, totals, present, weight, n_rows, gini, _ = node
    return Node(entries, weights, terms, totals, present, weight, n_rows, gini, packed)


@step
def _unpack(packed: Any) -> tuple[Any, Any, Any]:
    field = u64(2**PACK_BITS - 1)
    return packed & field, (packed >> u64(PACK_BITS)) & field, packed >> u64(2 * PACK_BITS)


@step
def _list_bits(words: Array, index: int, order: Array, count: int) -> int:
    """Append the positions of one word's set bits to `order`, and clear the word."""
    word = words[index]
    words[index] = 0
    while word:
        order[u64(count)] = 64 * index + np.int64(trailing_zeros(word))
        count += 1
        word &= word - ONE
    return count


@step
def _bin_narrow(node: Node, codes: Array, n_codes: int, bins: Bins, order: Array) -> int:
    """Make a histogram of a one-byte column. Lists the codes present in `order`, and returns their number."""
    entries, histogram = node.entries, bins.histogram
    count = 0
    if len(entries) > 2 * n_codes:
        for i in range(len(entries)):
            histogram[codes[entries[i].row], entries[i].label] += _weight(entries[i], node.weights)
        for code in range(n_codes):
            weight = 0
            for label in node.present:
                weight += histogram[code, label]
            order[u64(count)] = code
            count += weight > 0
        return count
    for i in range(len(entries)):
        code = codes[entries[i].row]
        histogram[code, entries[i].label] += _weight(entries[i], node.weights)
        bins.occupied[code >> 6] |= ONE << u64(code & 63)
    for index in range((n_codes + 63) >> 6):
        count = _list_bits(bins.occupied, index, order, count)
    return count


@step
def _list_packs(word: Any, first_code: int, bins: Bins, order: Array, count: Any) -> Any:
    """Append the codes whose bits are set to `order`, and move their counts from the histogram to `packs`."""
    while word:
        code = u64(first_code) + u64(trailing_zeros(word))
        order[count], bins.packs[count + ONE] = code, bins.packed_histogram[code]
        bins.packed_histogram[code] = 0
        count += ONE
        word &= word - ONE
    return count


@step
def _bin_packed(node: Node, codes: Array, n_codes: int, bins: Bins, order: Array) -> Any:
    """Like `_bin_narrow`, but the counts end up in `packs[1:]`, in step with `order`."""
    entries, histogram, shifts = node.entries, bins.packed_histogram, bins.shifts
    count = word = u64(0)
    if len(entries) > 2 * n_codes:
        for i in range(len(entries)):
            histogram[codes[entries[i].row]] += u64(entries[i].repeats) << u64(shifts[entries[i].label])
        for code in range(n_codes):
            order[count], bins.packs[count + ONE] = code, histogram[code]
            count += u64(histogram[code] > 0)
            histogram[code] = 0
    elif n_codes <= 64:
        for i in range(len(entries)):
            code = codes[entries[i].row]
            histogram[code] += u64(entries[i].repeats) << u64(shifts[entries[i].label])
            word |= ONE << u64(code & 63)
        count = _list_packs(word, 0, bins, order, count)
    else:
        for i in range(len(entries)):
            code = codes[entries[i].row]
            histogram[code] += u64(entries[i].repeats) << u64(shifts[entries[i].label])
            bins.occupied[u64(code >> 6)] |= ONE << u64(code & 63)
        for index in range((n_codes + 63) >> 6):
            count = _list_packs(bins.occupied[index], 64 * index, bins, order, count)
            bins.occupied[index] = 0
    return np.int64(count)


@step
def _bin_wide(node: Node, codes: Array, n_codes: int, bins: Bins, order: Array) -> int:
    """Chain together the rows of each code: a histogram of many codes by many classes would not fit in memory."""
    for i in range(len(node.entries)):
        code = codes[node.entries[i].row]
        bins.links[i] = bins.heads[code]
        bins.heads[code] = i + 1
        bins.occupied[code >> 6] |= ONE << u64(code & 63)
        bins.busy_words[code >> 12] |= ONE << u64((code >> 6) & 63)
    count = 0
    for group in range((n_codes + 4095) >> 12):
        busy = bins.busy_words[group]
        bins.busy_words[group] = 0
        while busy:
            count = _list_bits(bins.occupied, 64 * group + np.int64(trailing_zeros(busy)), order, count)
            busy &= busy - ONE
    return count


@step
def _count_sizes(node: Node, codes: Codes, column: Record, bins: Bins) -> None:
    for entry in node.entries:
        code = codes.wide[column.slot, entry.row] if column.wide else codes.narrow[column.slot, entry.row]
        bins.sizes[code] += entry.repeats


@step
def _add_bin(node: Node, wide: bool, bins: Bins, code: int, into: Array) -> int:
    """Add a bin's class weights to `into`, and return their sum."""
    added = 0
    if wide:
        link = bins.heads[code]
        while link:
            entry = node.entries[link - 1]
            weight = _weight(entry, node.weights)
            into[entry.label] += weight
            added += weight
            link = bins.links[link - 1]
    else:
        for label in node.present:
            into[label] += bins.histogram[code, label]
            added += bins.histogram[code, label]
    return added


@step
def _empty_bins(node: Node, wide: bool, bins: Bins, order: Array, counted: bool) -> None:
    if wide:
        for code in order:
            bins.heads[code] = 0
    elif not node.packed:
        for label in node.present:
            for code in order:
                bins.histogram[code, label] = 0
    if counted:
        for code in order:
            bins.sizes[code] = 0


# Score


@step
def _term(node: Node, weight: int) -> float:
    """w log2 w, or for Gini w squared."""
    if weight < len(node.terms):
        return node.terms[u64(weight)]
    return float(weight) * (float(weight) if node.gini else math.log2(weight))


@step
def _cost(node: Node, weight: int, class_terms: float) -> float:
    """A branch's impurity times its weight."""
    return weight - class_terms / weight if node.gini else _term(node, weight) - class_terms


@step
def _take_terms(node: Node, class_weights: Array) -> float:
    """Sum the terms of these class weights, and zero them."""
    terms = 0.0
    for label in node.present:
        terms += _term(node, class_weights[label])
        class_weights[label] = 0
    return terms


@step
def _cheapest_cut(
    node: Node, wide: bool, bins: Bins, left: Array, order: Array, first: int, last: int
) -> tuple[float, int, int]:
    """Try sending from `first` to `last` bins left. Returns the best cut's cost, and its bins and weight there."""
    best_cost, best_count, best_weight = np.inf, 0, 0
    margin = TIE * node.weight
    weight = 0
    for count in range(1, last + 1):
        weight += _add_bin(node, wide, bins, order[count - 1], left)
        left_terms = right_terms = 0.0
        for label in node.present:
            left_terms += _term(node, left[label])
            right_terms += _term(node, node.totals[label] - left[label])
        cost = _cost(node, weight, left_terms) + _cost(node, node.weight - weight, right_terms)
        if cost < best_cost - margin and count >= first:
            best_cost, best_count, best_weight = cost, count, weight
    for label in node.present:
        left[label] = 0
    return best_cost, best_count, best_weight


@step
def _cheapest_packed_cut(node: Node, packs: Array, first: int, last: int) -> tuple[float, int, Any]:
    terms, whole, has_three = node.terms, u64(node.weight), len(node.present) > 2
    all_a, all_b, all_c = _unpack(node.packed)
    left = best_weight = u64(0)
    best_cost, best_count, margin = np.inf, 0, TIE * node.weight
    for i in range(last):
        left += packs[i]
        a, b, c = _unpack(left)
        weight, class_terms = a + b, (terms[a] + terms[all_a - a]) + (terms[b] + terms[all_b - b])
        if has_three:
            weight += c
            class_terms += terms[c] + terms[all_c - c]
        cost = terms[weight] + terms[whole - weight] - class_terms
        if cost + margin < best_cost and i + 1 >= first:
            best_cost, best_count, best_weight = cost, i + 1, weight
    return best_cost, best_count, np.int64(best_weight)


@step
def _allowed_cuts(node: Node, bins: Bins, order: Array, min_rows: int) -> tuple[int, int]:
    """The fewest and the most bins that may go left, if each side is to keep `min_rows` rows."""
    if min_rows == 1:
        return 1, len(order) - 1
    first, last, n_rows = 1, 0, 0
    for code in order:
        n_rows += bins.sizes[code]
        first += n_rows < min_rows
        last += node.n_rows - n_rows >= min_rows
    return first, last


@step
def _sort(order: Array, keys: Array) -> None:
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
def _sort_by_share(node: Node, wide: bool, bins: Bins, left: Array, order: Array, label: int) -> None:
    for i in range(len(order)):
        weight = _add_bin(node, wide, bins, order[i], left)
        bins.shares[i] = left[label] / weight
        for other in node.present:
            left[other] = 0
    _sort(order, bins.shares)


@step
def _sort_packs_by_share(order: Array, packs: Array, shares: Array) -> None:
    for i in range(len(order)):
        code, pack, j = order[i], packs[i], u64(i)
        a, b, c = _unpack(pack)
        share = np.int64(a) / np.int64(a + b + c)
        while j and shares[j - ONE] > share:
            order[j], packs[j], shares[j] = order[j - ONE], packs[j - ONE], shares[j - ONE]
            j -= ONE
        order[j], packs[j], shares[j] = code, pack, share


@step
def _score_multiway(
    node: Node, wide: bool, bins: Bins, left: Array, order: Array, min_rows: int, candidate: Record
) -> None:
    cost = size_terms = 0.0
    for code in order:
        if min_rows > 1 and bins.sizes[code] < min_rows:
            return
        weight = _add_bin(node, wide, bins, code, left)
        cost += _cost(node, weight, _take_terms(node, left))
        size_terms += _term(node, weight)
    candidate.cost, candidate.size_terms = cost, size_terms


@step
def _score_two_way(
    node: Node, column: Record, bins: Bins, left: Array, room: Array, min_rows: int, only: int, candidate: Record
) -> None:
    """Scan the bins in `room[1:]`. `only`, unless it is negative, is the number of values that must go left.

    Missing numbers have the last code, so they go right; a second scan, with their bin first, sends them left.
    """
    n_bins = candidate.n_bins
    missing = column.n_codes - 1
    n_values = n_bins - (room[n_bins] == missing and not column.categorical)
    room[0], candidate.saw_missing = missing, n_values < n_bins
    margin = TIE * node.weight
    both_ways = 1 < n_values < n_bins
    for missing_first in range(1 + both_ways):
        order = room[1 - missing_first : 1 - missing_first + n_bins]
        first, last = _allowed_cuts(node, bins, order, min_rows)
        if both_ways:  # each side needs a value, or there is no midpoint
            first, last = max(first, 1 + missing_first), min(last, n_values - 1 + missing_first)
        if only >= 0:
            first, last = max(first, only + missing_first), min(last, only + missing_first)
        if node.packed and not column.wide:
            bins.packs[0] = bins.packs[n_bins]
            cost, count, weight = _cheapest_packed_cut(node, bins.packs[1 - missing_first :], first, last)
        else:
            cost, count, weight = _cheapest_cut(node, column.wide, bins, left, order, first, last)
        n_left = count - missing_first
        larger_left = 2 * weight >= node.weight
        wins_tie = n_left < candidate.n_left or (n_left == candidate.n_left and larger_left)
        if count and cost < candidate.cost + (margin if wins_tie else -margin):
            candidate.cost, candidate.n_left = cost, n_left
            candidate.size_terms = _term(node, weight) + _term(node, node.weight - weight)
            candidate.below, candidate.above = order[count - 1], order[count]
            candidate.missing_left = missing_first == 1 if candidate.saw_missing else larger_left


@step
def _score_column(
    node: Node, codes: Codes, rules: Rules, bins: Bins, left: Array, label: int, threshold: float, candidate: Record
) -> None:
    """Fill in the best split on the candidate's column; at `threshold`, unless that is NaN."""
    column = codes.columns[candidate.column]
    room = bins.order[column.order_at :]
    if column.wide:
        n_bins = _bin_wide(node, codes.wide[column.slot], column.n_codes, bins, room[1:])
    elif node.packed:
        n_bins = _bin_packed(node, codes.narrow[column.slot], column.n_codes, bins, room[1:])
    else:
        n_bins = _bin_narrow(node, codes.narrow[column.slot], column.n_codes, bins, room[1:])
    if rules.min_rows > 1:
        _count_sizes(node, codes, column, bins)
    order = room[1 : 1 + n_bins]
    candidate.n_bins, candidate.n_left = n_bins, 0
    if n_bins > 1 and column.categorical and rules.multiway:
        _score_multiway(node, column.wide, bins, left, order, rules.min_rows, candidate)
    elif n_bins > 1:
        only = -1
        if column.categorical and n_bins > 2 and node.packed and not column.wide:
            _sort_packs_by_share(order, bins.packs[1:], bins.shares)
        elif column.categorical and n_bins > 2:
            _sort_by_share(node, column.wide, bins, left, order, label)
        elif not column.categorical and not math.isnan(threshold):
            only = 0
            for code in order:
                only += codes.highs[column.values_at + code] <= threshold
        _score_two_way(node, column, bins, left, room, rules.min_rows, only, candidate)
    _empty_bins(node, column.wide, bins, order, rules.min_rows > 1)


# Choose


@step
def _score_columns(
    node: Node, codes: Codes, rules: Rules, bins: Bins, scratch: Scratch, key: int, label: int, hand: Decision
) -> int:
    """Score the forced column, or every column, or a draw of them that goes on until one can split. Counts them."""
    deck, candidates = scratch.deck, scratch.candidates
    wanted = rules.n_drawn or len(deck)
    count, can_split, is_settled = 0, False, False
    while count < (1 if hand.forced else wanted if can_split else len(deck)):
        pick = count + _random_below(key, count, len(deck) - count) if rules.n_drawn else count
        deck[count], deck[pick] = deck[pick], deck[count]
        candidate = candidates[count]
        candidate.swapped = pick
        candidate.column = hand.column if hand.forced else np.int64(deck[count])
        candidate.cost = np.inf
        if not is_settled:
            _score_column(node, codes, rules, bins, scratch.left, label, hand.threshold, candidate)
        is_settled |= candidate.cost == 0 and not rules.gain_ratio  # no later column can beat pure branches
        can_split |= candidate.cost < np.inf
        count += 1
    for i in range(count - 1, -1, -1):  # restore the deck, so that a draw depends on the node's key alone
        pick = candidates[i].swapped
        deck[i], deck[pick] = deck[pick], deck[i]
    return count


@step
def _choose(node: Node, rules: Rules, candidates: Array) -> tuple[int, int]:
    """Return the winner's place among the candidates, and SPLIT or the reason for not splitting."""
    class_terms = 0.0
    for label in node.present:
        class_terms += _term(node, node.totals[label])
    node_cost = _cost(node, node.weight, class_terms)
    margin = TIE * node.weight

    dearest = np.inf
    if rules.gain_ratio:  # only columns with at least the mean gain may win
        total, count = 0.0, 0
        for candidate in candidates:
            if candidate.cost < np.inf:
                total, count = total + candidate.cost, count + 1
        dearest = total / count + margin

    best, best_score, separable = -1, -np.inf, False
    for i in range(len(candidates)):
        candidate = candidates[i]
        separable |= candidate.n_bins > 1
        score = node_cost - candidate.cost
        if rules.gain_ratio:
            score *= node.weight / (_term(node, node.weight) - candidate.size_terms)
        if candidate.cost < dearest and score > best_score + margin:
            best, best_score = i, score
    if best < 0:
        return best, MIN_SAMPLES_LEAF if separable else INSEPARABLE
    return best, MIN_GAIN if node_cost - candidates[best].cost < rules.min_gain * node.weight - margin else SPLIT


# Partition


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
def _record_groups(
    record: Record, column: Record, candidate: Record, multiway: bool, bins: Bins, branch_of: Array, tree: Sapling
) -> None:
    """Note each category's branch, in `branch_of` and in the tree."""
    order = bins.order[column.order_at + 1 : column.order_at + 1 + candidate.n_bins]
    for i in range(len(order)):
        branch_of[order[i]] = i if multiway else np.int64(i >= candidate.n_left)
    if column.n_codes < MASK_BITS and not (multiway and len(order) > 2):  # one more code stands for the unseen
        record.kind = MASK
        for code in order:
            record.test |= 1 << (code + MASK_BITS * branch_of[code])
        return
    for i in range(len(order)):
        bins.shares[i] = 0.0
    _sort(order, bins.shares)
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
    front, back = np.int64(0), np.int64(len(source) - 1)
    for i in range(len(source)):
        code = codes[source[i].row]
        right = np.int64(side[code]) if categorical else np.int64((code > below) & (code != stays_left))
        target[u64(front)] = source[i]  # writing both ends spares a jump that no processor can predict
        target[u64(back)] = source[i]
        front += 1 - right
        back -= right
    return front


@step
def _part(
    source: Array, target: Array, codes: Array, column: Record, candidate: Record, scratch: Scratch, ends: Array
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
        target[ends[branch]] = entry
        ends[branch] += 1


# Grow


@step
def _summarise(node: Node, summary: Record, tree: Sapling) -> None:
    cursor = tree.cursor[0]
    summary.class_start, summary.n_classes, summary.n_children = cursor.n_weights, len(node.present), 0
    summary.n_rows, summary.prediction = node.n_rows, _commonest(node)
    for label in node.present:
        tree.class_id[cursor.n_weights], tree.class_weight[cursor.n_weights] = label, node.totals[label]
        cursor.n_weights += 1


@step
def _decision_at(forced: Array, key: int) -> Decision:
    for each in forced:
        if each.key == key:
            return Decision(True, each.column, each.threshold)
    return Decision(False, np.int64(-1), np.nan)


@step
def _early_stop(node: Node, rules: Rules, depth: int, hand: Decision) -> int:
    """The reason for a leaf, where that is plain before any column is scored."""
    if hand.forced:
        return BY_HAND if hand.column < 0 else SPLIT
    if len(node.present) == 1:
        return PURE
    if depth >= rules.max_depth:
        return MAX_DEPTH
    return MIN_SAMPLES_LEAF if node.n_rows < 2 * rules.min_rows else SPLIT


@step
def _push_children(tree: Sapling, ends: Array, start: int, depth: int, key: int) -> None:
    cursor = tree.cursor[0]
    for branch in range(len(ends)):
        child = tree.pending[cursor.n_pending + branch]
        child.node, child.depth, child.key = cursor.n_nodes + branch, depth + 1, _child_key(key, branch)
        child.start, child.end = start + (ends[branch - 1] if branch else 0), start + ends[branch]
    cursor.n_pending += len(ends)
    cursor.n_nodes += len(ends)


@step
def _is_full(tree: Sapling, scratch: Scratch) -> bool:
    """Whether opening one more node might overflow an array."""
    cursor, n_branches = tree.cursor[0], len(scratch.branch_of)
    return bool(
        cursor.n_pending + n_branches > len(tree.pending)
        or cursor.n_nodes + n_branches > len(tree.nodes)
        or cursor.n_weights + len(scratch.totals) > len(tree.class_id)
        or cursor.n_listed + n_branches > len(tree.list_code)
    )


@kernel
def grow(codes: Codes, rules: Rules, sample: Sample, bins: Bins, scratch: Scratch, tree: Sapling, spell: Spell) -> int:
    """Open pending nodes for one spell, and say why it ended."""
    cursor = tree.cursor[0]
    while cursor.n_pending > spell.n_kept:
        top = tree.pending[cursor.n_pending - 1]
        start, end, depth, key = top.start, top.end, top.depth, top.key
        if _is_full(tree, scratch):
            return FULL
        if spell.fewest_scattered <= end - start < spell.most_scattered and depth < spell.deepest_scattered:
            return SCATTERED
        cursor.n_pending -= 1
        record, summary = tree.nodes[top.node], tree.summaries[top.node]

        node = _count_classes(sample.entries[depth & 1][start:end], sample, scratch, rules.gini)
        _summarise(node, summary, tree)
        hand = _decision_at(sample.forced, key)
        record.kind, record.test, record.feature = LEAF, 0, 0
        record.stop = _early_stop(node, rules, depth, hand)
        if record.stop != SPLIT:
            continue

        node = _with_packing(node, summary.prediction, rules, bins.shifts)
        cursor.n_drawn = _score_columns(node, codes, rules, bins, scratch, key, summary.prediction, hand)
        candidates = scratch.candidates[: cursor.n_drawn]
        best, stop = _choose(node, rules, candidates)
        record.stop = SPLIT if hand.forced and stop == MIN_GAIN else stop
        if record.stop != SPLIT:
            continue

        winner = candidates[best]
        column = codes.columns[winner.column]
        record.feature, record.child = winner.column, cursor.n_nodes
        if column.categorical:
            _record_groups(record, column, winner, rules.multiway, bins, scratch.branch_of, tree)
        else:
            below, above = codes.highs[column.values_at + winner.below], codes.lows[column.values_at + winner.above]
            threshold = _midpoint(below, above, column.scale) if math.isnan(hand.threshold) else hand.threshold
            record.kind = THRESHOLD + MISSING_RIGHT * (not winner.missing_left) + SAW_MISSING * winner.saw_missing
            record.test = np.float64(threshold).view(np.int64)

        summary.n_children = winner.n_bins if column.categorical and rules.multiway else 2
        target, ends = sample.entries[1 - (depth & 1)][start:end], scratch.ends[: summary.n_children]
        if column.wide:
            _part(node.entries, target, codes.wide[column.slot], column, winner, scratch, ends)
        else:
            _part(node.entries, target, codes.narrow[column.slot], column, winner, scratch, ends)
        _push_children(tree, ends, start, depth, key)
    return DONE
