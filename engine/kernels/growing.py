"""Grow one tree over integer codes, depth first, so that a subtree's rows stay in the cache.

At each node: put the rows in bins by each column's code (counting), scan the bins for the cheapest cut (splitter),
pick a column (choosing), share out the rows (partitioning), and count each child's classes.
"""

from ..arrays import Array
from .choosing import ForcedSplit, choose, forced_at, score_columns
from .counting import count_classes, summarise
from .drawing import child_key
from .jit import i64, kernel, step, u64
from .layout import (
    BY_HAND,
    LEAF,
    MAX_DEPTH,
    MIN_GAIN,
    MIN_SAMPLES_LEAF,
    PURE,
    SPLIT,
    Codes,
    GrowingTree,
    Histograms,
    NodeScratch,
    OpenNode,
    Record,
    SplitRules,
    TreeSample,
)
from .packed_splitter import PACK_MASK, pack_classes
from .partitioning import partition, record_groups, record_threshold
from .splitter import narrow_codes, wide_codes


@step
def _open(
    summary: Record,
    entries: Array,
    sample: TreeSample,
    rules: SplitRules,
    may_pack: bool,
    scratch: NodeScratch,
    shifts: Array,
    tree: GrowingTree,
) -> OpenNode:
    """Return a node with its classes laid out for scoring."""
    present, totals = tree.class_id[summary.class_start : summary.class_start + summary.n_classes], scratch.totals
    weight = packed = i64(0)
    for i in range(len(present)):
        totals[present[i]] = tree.class_weight[u64(summary.class_start + i)]
        weight += totals[present[i]]
    if may_pack and len(present) <= 3 and weight < len(sample.terms):
        packed = pack_classes(present, totals, summary.prediction, shifts)
    is_scattered = len(entries) < sample.scattered_below
    return OpenNode(
        entries,
        sample.weights,
        sample.terms,
        totals,
        present,
        weight,
        summary.n_rows,
        summary.prediction,
        packed,
        rules.is_quadratic,
        is_scattered,
    )


@step
def _early_stop(summary: Record, rules: SplitRules, depth: int, forced: ForcedSplit) -> int:
    """Return the reason for a leaf, where that is plain before any column is scored, or else SPLIT."""
    if forced.applies:
        return BY_HAND if forced.column < 0 else SPLIT
    if summary.n_classes == 1:
        return PURE
    if depth >= rules.max_depth:
        return MAX_DEPTH
    return MIN_SAMPLES_LEAF if summary.n_rows // 2 < rules.min_rows else SPLIT


@step
def _summarise_packed(tree: GrowingTree, child: int, node: OpenNode, pack: int, shifts: Array, counts: Array) -> None:
    n_rows = i64(0)
    for label in node.present:
        counts[label] = (pack >> shifts[label]) & PACK_MASK
        n_rows += counts[label]
    summarise(tree, child, n_rows, node.present, counts)


@step
def _queue_children(tree: GrowingTree, ends: Array, start: int, depth: int, key: int, any_forced: bool) -> None:
    """Make each new child a pure leaf, and queue it unless that is plainly what it stays."""
    cursor, first = tree.cursor[0], start
    for branch in range(len(ends)):
        child, pending = u64(cursor.n_nodes + branch), tree.pending[u64(cursor.n_pending)]
        record = tree.nodes[child]
        record.kind, record.stop, record.test, record.feature = LEAF, PURE, 0, 0
        pending.node, pending.depth, pending.key = child, depth + 1, child_key(key, branch)
        pending.start, pending.end = first, start + ends[branch]
        first = start + ends[branch]
        cursor.n_pending += any_forced | (tree.summaries[child].n_classes > 1)
    cursor.n_nodes += len(ends)


@step
def _is_full(tree: GrowingTree, n_branches: int, n_weights: int) -> bool:
    """Return whether opening one more node might overflow an array."""
    cursor = tree.cursor[0]
    return bool(
        cursor.n_pending + n_branches > len(tree.pending)
        or cursor.n_nodes + n_branches > len(tree.nodes)
        or cursor.n_weights + n_weights > len(tree.class_id)
        or cursor.n_listed + n_branches > len(tree.list_code)
    )


@kernel
def grow(
    codes: Codes, rules: SplitRules, sample: TreeSample, bins: Histograms, scratch: NodeScratch, tree: GrowingTree
) -> bool:
    """Open the pending nodes. Return False to be called again: for longer arrays, or after `WORK_PER_CALL`."""
    cursor = tree.cursor[0]
    if not cursor.n_weights:
        entries = sample.entries[tree.pending[0].depth & 1]
        summarise(tree, i64(0), count_classes(entries, sample.weights, bins.left), scratch.labels, bins.left)
    may_pack = not (rules.is_quadratic or rules.multiway or len(sample.weights))

    cursor.work = 0
    while cursor.n_pending:
        if _is_full(tree, len(scratch.ends), scratch.most_weights):
            return False
        cursor.n_pending -= 1
        top = tree.pending[u64(cursor.n_pending)]
        start, end, depth, key = i64(top.start), i64(top.end), top.depth, top.key
        record, summary, forced = tree.nodes[top.node], tree.summaries[top.node], forced_at(sample.forced, key)
        record.kind, record.test, record.feature = LEAF, 0, 0
        record.stop = _early_stop(summary, rules, depth, forced)
        if record.stop != SPLIT:
            continue

        entries, target = sample.entries[depth & 1][start:end], sample.entries[1 - (depth & 1)][start:end]
        node = _open(summary, entries, sample, rules, may_pack and not forced.applies, scratch, bins.shifts, tree)
        if not score_columns(node, codes, rules, bins, scratch, key, forced, cursor):
            cursor.n_pending += 1
            return False
        best, stop = choose(node, rules, scratch.candidates[: cursor.n_drawn])
        record.stop = SPLIT if forced.applies and stop == MIN_GAIN else stop
        if record.stop != SPLIT:
            continue

        winner = scratch.candidates[u64(best)]
        column = codes.columns[u64(winner.column)]
        record.feature, record.child = winner.column, cursor.n_nodes
        if column.categorical:
            record_groups(record, column, winner, rules.multiway, bins, scratch.branch_of, tree)
        else:
            record_threshold(record, codes, column, winner, forced.threshold)
        summary.n_children = winner.n_bins if column.categorical and rules.multiway else 2
        ends = scratch.ends[: summary.n_children]
        if column.wide:
            partition(entries, target, wide_codes(codes, column, node), column, winner, scratch, ends)
        else:
            partition(entries, target, narrow_codes(codes, column, node), column, winner, scratch, ends)

        if node.packed and not column.wide:
            for branch in range(2):
                pack = node.packed - winner.left if branch else winner.left
                _summarise_packed(tree, cursor.n_nodes + branch, node, pack, bins.shifts, bins.left)
        else:
            for branch in range(len(ends)):
                n_rows = count_classes(
                    target[ends[branch - 1] if branch else 0 : ends[branch]], node.weights, bins.left
                )
                summarise(tree, cursor.n_nodes + branch, n_rows, node.present, bins.left)
        _queue_children(tree, ends, start, depth, key, len(sample.forced) > 0)
    return True
