"""Count a node's rows: by class, and by class within each of a column's bins."""

from typing import Any

from ..arrays import TIE, Array
from .jit import i64, pick, step, trailing_zeros, u64
from .layout import GrowingTree, Histograms, MomentBins, Node, OpenNode, Record

ONE = u64(1)


@step
def weight_of(entry: Record, weights: Array) -> Any:
    return entry.repeats * weights[entry.row] if len(weights) else i64(entry.repeats)


@step
def count_classes(entries: Array, weights: Array, totals: Array) -> Any:
    """Add the entries' weights to their classes' `totals`, and return their number of rows."""
    n_rows = i64(0)
    for i in range(len(entries)):
        totals[entries[i].label] += weight_of(entries[i], weights)
        n_rows += entries[i].repeats
    return n_rows


@step
def summarise(tree: GrowingTree, node: int, n_rows: int, labels: Array, totals: Array) -> None:
    """Record a new node's rows and classes, and zero `totals`. `labels` ascend, and include all that it has."""
    summary, first = tree.summaries[u64(node)], tree.cursor[0].n_weights
    end, weight = first, 0
    for label in labels:
        tree.class_id[u64(end)], tree.class_weight[u64(end)] = label, totals[label]
        end += totals[label] > 0
        weight += totals[label]
    best, most, margin = i64(0), i64(0), i64(TIE * weight)
    for label in labels:
        is_ahead = totals[label] > most
        best, most = pick(is_ahead, label, best), pick(is_ahead, totals[label] + margin, most)
        totals[label] = 0
    summary.class_start, summary.n_labels, summary.n_children = first, end - first, 0
    summary.n_rows, summary.prediction = n_rows, best
    tree.cursor[0].n_weights = end


@step
def list_bits(words: Array, index: int, order: Array, count: int) -> int:
    """Append the positions of one word's set bits to `order`, and clear the word."""
    word = words[index]
    words[index] = 0
    while word:
        order[u64(count)] = 64 * index + i64(trailing_zeros(word))
        count += 1
        word &= word - ONE
    return count


@step
def list_busy_words(busy_words: Array, occupied: Array, n_codes: int, order: Array) -> int:
    """List the set bits of the words of `occupied` that `busy_words` marks, and clear both."""
    count = 0
    for group in range((n_codes + 4095) >> 12):
        busy = busy_words[group]
        busy_words[group] = 0
        while busy:
            count = list_bits(occupied, 64 * group + i64(trailing_zeros(busy)), order, count)
            busy &= busy - ONE
    return count


@step
def list_word(word: Any, first_code: int, order: Array, count: int) -> int:
    """Append the codes whose bits are set to `order`. They go four at a time, and any surplus is not counted."""
    while True:
        for _ in range(4):
            order[u64(count)] = first_code + i64(trailing_zeros(word))
            count += word != 0
            word &= word - ONE
        if not word:
            return count


@step
def bin_narrow(node: OpenNode, codes: Array, n_codes: int, bins: Histograms, order: Array) -> int:
    """Make a histogram of a one-byte column. Lists the codes present in `order`, and returns their number."""
    entries, histogram = node.entries, bins.histogram
    count = 0
    if len(entries) > 2 * n_codes:
        for i in range(len(entries)):
            histogram[codes[entries[i].row], entries[i].label] += weight_of(entries[i], node.weights)
        for code in range(n_codes):
            weight = 0
            for label in node.present:
                weight += histogram[code, label]
            order[u64(count)] = code
            count += weight > 0
        return count
    for i in range(len(entries)):
        code = codes[entries[i].row]
        histogram[code, entries[i].label] += weight_of(entries[i], node.weights)
        bins.occupied[code >> 6] |= ONE << u64(code & 63)
    for index in range((n_codes + 63) >> 6):
        count = list_bits(bins.occupied, index, order, count)
    return count


@step
def bin_wide(node: OpenNode, codes: Array, n_codes: int, bins: Histograms, order: Array) -> int:
    """Chain together the rows of each code: a histogram of many codes by many classes would not fit in memory."""
    for i in range(len(node.entries)):
        code = codes[node.entries[i].row]
        bins.links[i] = bins.heads[code]
        bins.heads[code] = i + 1
        bins.occupied[code >> 6] |= ONE << u64(code & 63)
        bins.busy_words[code >> 12] |= ONE << u64((code >> 6) & 63)
    return list_busy_words(bins.busy_words, bins.occupied, n_codes, order)


@step
def count_sizes(node: Node, codes: Array, bins: Histograms | MomentBins) -> None:
    """Count each bin's rows, whatever they weigh."""
    for i in range(len(node.entries)):
        bins.sizes[codes[node.entries[i].row]] += node.entries[i].repeats


@step
def add_bin(node: OpenNode, wide: bool, bins: Histograms, code: int, into: Array) -> int:
    """Add a bin's class weights to `into`, and return their sum."""
    added = 0
    if wide:
        link = bins.heads[code]
        while link:
            entry = node.entries[link - 1]
            weight = weight_of(entry, node.weights)
            into[entry.label] += weight
            added += weight
            link = bins.links[link - 1]
    else:
        for label in node.present:
            into[label] += bins.histogram[code, label]
            added += bins.histogram[code, label]
    return added


@step
def empty_bins(node: OpenNode, wide: bool, bins: Histograms, order: Array, counted: bool) -> None:
    if wide:
        for code in order:
            bins.heads[code] = 0
    else:
        for label in node.present:
            for code in order:
                bins.histogram[code, label] = 0
    if counted:
        for code in order:
            bins.sizes[code] = 0
