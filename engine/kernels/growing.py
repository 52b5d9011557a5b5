"""Grow one tree over integer codes, depth first, so that a subtree's rows stay in the cache.

At each node: put the rows in bins by each column's code (counting), scan the bins for the cheapest cut (splitter),
pick a column (choosing), share out the rows (partitioning), and summarise each child.
"""

from ..arrays import Array
from . import class_nodes, number_nodes
from .choosing import ForcedSplit, choose, constant_below, forced_at, score_columns
from .drawing import child_key
from .jit import by_type, i64, kernel, step, u64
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
    MomentBins,
    NodeScratch,
    Record,
    SplitRules,
    TreeSample,
)
from .partitioning import partition, record_groups, record_threshold
from .splitter import narrow_codes, wide_codes

_summarise_root = by_type({Histograms: class_nodes.summarise_root, MomentBins: number_nodes.summarise_root})
_open = by_type({Histograms: class_nodes.open_node, MomentBins: number_nodes.open_node})
_summarise_children = by_type({Histograms: class_nodes.summarise_children, MomentBins: number_nodes.summarise_children})


@step
def _early_stop(summary: Record, rules: SplitRules, depth: int, forced: ForcedSplit) -> int:
    """Return the reason for a leaf, where that is plain before any column is scored, or else SPLIT."""
    if forced.applies:
        return BY_HAND if forced.column < 0 else SPLIT
    if summary.n_labels == 1:
        return PURE
    if depth >= rules.max_depth:
        return MAX_DEPTH
    return MIN_SAMPLES_LEAF if summary.n_rows // 2 < rules.min_rows else SPLIT


@step
def _queue_children(
    tree: GrowingTree, ends: Array, start: int, depth: int, key: int, constant: int, any_forced: bool
) -> None:
    """Make each new child a pure leaf, and queue it unless that is plainly what it stays."""
    cursor, first = tree.cursor[0], start
    for branch in range(len(ends)):
        child, pending = u64(cursor.n_nodes + branch), tree.pending[u64(cursor.n_pending)]
        record = tree.nodes[child]
        record.kind, record.stop, record.test, record.feature = LEAF, PURE, 0, 0
        pending.node, pending.depth, pending.key = child, depth + 1, child_key(key, branch)
        pending.start, pending.end, pending.constant = first, start + ends[branch], constant
        first = start + ends[branch]
        cursor.n_pending += any_forced | (tree.summaries[child].n_labels > 1)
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
    codes: Codes,
    rules: SplitRules,
    sample: TreeSample,
    bins: Histograms | MomentBins,
    scratch: NodeScratch,
    tree: GrowingTree,
) -> bool:
    """Open the pending nodes. Return False to be called again: for longer arrays, or after `WORK_PER_CALL`."""
    cursor = tree.cursor[0]
    if not tree.summaries[0].n_rows:
        _summarise_root(bins, sample.entries[tree.pending[0].depth & 1], sample.weights, scratch, tree)

    cursor.work = 0
    while cursor.n_pending:
        if _is_full(tree, len(scratch.ends), scratch.most_weights):
            return False
        cursor.n_pending -= 1
        top = tree.pending[u64(cursor.n_pending)]
        start, end, depth, key, constant = i64(top.start), i64(top.end), top.depth, top.key, top.constant
        record, summary, forced = tree.nodes[top.node], tree.summaries[top.node], forced_at(sample.forced, key)
        record.kind, record.test, record.feature = LEAF, 0, 0
        record.stop = _early_stop(summary, rules, depth, forced)
        if record.stop != SPLIT:
            continue

        entries, target = sample.entries[depth & 1][start:end], sample.entries[1 - (depth & 1)][start:end]
        node = _open(bins, summary, entries, start, sample, rules, forced.applies, scratch, tree)
        if not score_columns(node, codes, rules, bins, scratch, key, constant, forced, cursor):
            cursor.n_pending += 1
            return False
        candidates = scratch.candidates[: cursor.n_drawn]
        best, stop = choose(node, rules, candidates)
        record.stop = SPLIT if forced.applies and stop == MIN_GAIN else stop
        if record.stop != SPLIT:
            continue

        winner = candidates[u64(best)]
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

        _summarise_children(bins, node, target, ends, column, winner, tree)
        constant = constant_below(constant, candidates, winner, len(ends))
        _queue_children(tree, ends, start, depth, key, constant, len(sample.forced) > 0)
    return True
