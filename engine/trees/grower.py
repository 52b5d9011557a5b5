"""Give the growing kernel its arrays, and collect the tree. This is the only way in which a tree is made."""

from typing import NamedTuple

import numpy as np

from ..criteria import criterion_named
from ..kernels import growing, layout
from ..kernels.layout import NARROW_CODES, Array, Bins, Codes, Rules, Sample, Sapling, Scratch, Spell
from ..kernels.numbering import number_breadth_first
from .leaf_limit import limit_leaves
from .settings import GrowthParams
from .training import Training
from .tree import FlatTree, Tree

CACHED_ROWS = 2**17
_NO_LIMIT = 2**32


class Grown(NamedTuple):
    arrays: FlatTree
    drawn: list[int]  # the columns scored at the last node that scored any


def grow(training: Training, growth: GrowthParams, entries: Array, turns: tuple[int, ...] = ()) -> Grown:
    """Grow the subtree at the node that `turns` lead to, on the rows that reach it. By default, the whole tree."""
    halves = np.empty((2, len(entries)), dtype=layout.ENTRY)
    halves[len(turns) % 2].view(np.uint64)[:] = entries.view(np.uint64)
    sample = Sample(halves, training.weights, training.terms, _forced(growth))
    bins, scratch = _bins(training, len(entries)), _scratch(training)
    tree = _sapling(len(entries), scratch)
    tree.pending[0] = _key(growth, turns), 0, 0, len(entries), len(turns)
    del entries  # frees them, unless the caller has kept them
    tree = _open_pending(training.codes, _rules(growth), sample, bins, scratch, tree, n_kept=0)
    flat = _collect(tree, training)
    if growth.max_leaves and not turns:
        flat = limit_leaves(Tree(flat, training.schema, np.arange(training.n_classes), growth), growth.max_leaves).flat
    return Grown(flat, scratch.candidates["column"][: tree.cursor["n_drawn"][0]].tolist())


def _open_pending(
    codes: Codes, rules: Rules, sample: Sample, bins: Bins, scratch: Scratch, tree: Sapling, n_kept: int
) -> Sapling:
    """Grow all but the first `n_kept` pending nodes into subtrees."""
    spell = _spell(codes, rules, n_kept)
    while (outcome := growing.grow(codes, rules, sample, bins, scratch, tree, spell)) != layout.DONE:
        if outcome == layout.FULL:
            tree = _with_more_room(tree, scratch)
            continue
        top = int(tree.cursor["n_pending"][0]) - 1
        start, end, depth = tree.pending[["start", "end", "depth"]][top]
        numbers = sample.entries["row"][depth % 2, start:end]
        rows = numbers.astype(np.intp)
        numbers[:] = np.arange(len(rows))
        gathered = sample._replace(weights=sample.weights[rows]) if len(sample.weights) else sample
        tree = _open_pending(codes.take(rows), rules, gathered, bins, scratch, tree, n_kept=top)
    return tree


def _spell(codes: Codes, rules: Rules, n_kept: int) -> Spell:
    """In a table too long for the cache, a small node's every cell is a miss, unless its rows are copied together.

    The copy takes every column, so it pays only if the subtree will read as many, over several more levels.
    """
    n_rows, n_columns = codes.narrow.shape[1], len(codes.columns)
    pays = n_rows > CACHED_ROWS and n_columns <= 16 * (rules.n_drawn or n_columns)
    return Spell(n_kept, CACHED_ROWS // 128, n_rows // 16 * pays, rules.max_depth - 4)


def _key(growth: GrowthParams, turns: tuple[int, ...]) -> int:
    return int(growing.path_key(np.uint64(growth.seed or 0), np.array(turns, dtype=np.int64)))


def _rules(growth: GrowthParams) -> Rules:
    criterion = criterion_named(growth.criterion)
    return Rules(
        gini=criterion.impurity.is_quadratic,
        gain_ratio=criterion.is_ratio,
        multiway=growth.categorical_split == "multiway",
        max_depth=_NO_LIMIT if growth.max_depth is None else min(growth.max_depth, _NO_LIMIT),
        min_rows=min(growth.min_samples_leaf, _NO_LIMIT),
        min_gain=float(growth.min_gain),
        n_drawn=growth.n_drawn,
    )


def _forced(growth: GrowthParams) -> Array:
    forced = np.empty(len(growth.overrides), dtype=layout.FORCED)
    for place, override in enumerate(growth.overrides):
        column = -1 if override.column is None else override.column
        threshold = np.nan if override.threshold is None else override.threshold
        forced[place] = _key(growth, override.turns), column, threshold
    return forced


def _bins(training: Training, n_entries: int) -> Bins:
    columns = training.codes.columns
    n_codes = int(columns["n_codes"].max())
    return Bins(
        histogram=np.zeros((min(n_codes, NARROW_CODES), training.n_classes), dtype=np.int64),
        packed_histogram=np.zeros(NARROW_CODES, dtype=np.uint64),
        packs=np.empty(NARROW_CODES + 2, dtype=np.uint64),
        shifts=np.empty(training.n_classes, dtype=np.uint8),
        heads=np.zeros(n_codes, dtype=np.uint32),
        links=np.empty(n_entries if n_codes > NARROW_CODES else 0, dtype=np.uint32),
        occupied=np.zeros(n_codes // 64 + 1, dtype=np.uint64),
        busy_words=np.zeros(n_codes // 4096 + 1, dtype=np.uint64),
        sizes=np.zeros(n_codes, dtype=np.int64),
        order=np.empty((columns["order_at"] + columns["n_codes"]).max() + 2, dtype=np.uint32),
        shares=np.empty(n_codes),
    )


def _scratch(training: Training) -> Scratch:
    columns = training.codes.columns
    most_branches = columns["n_codes"][columns["categorical"]].max(initial=2)
    return Scratch(
        totals=np.zeros(training.n_classes, dtype=np.int64),
        present=np.empty(training.n_classes, dtype=np.uint16),
        left=np.zeros(training.n_classes, dtype=np.int64),
        deck=np.arange(len(columns), dtype=np.uint16),
        candidates=np.empty(len(columns), dtype=layout.CANDIDATE),
        branch_of=np.empty(most_branches, dtype=np.uint32),
        ends=np.empty(most_branches, dtype=np.uint32),
    )


def _sapling(n_entries: int, scratch: Scratch) -> Sapling:
    """Room for a usual tree. Room for the largest possible would be four times as much, in every thread."""
    cursor = np.zeros(1, dtype=layout.CURSOR)
    cursor["n_pending"] = cursor["n_nodes"] = 1
    n_branches = len(scratch.branch_of)
    n_nodes, n_weights = 1 + n_entries // 2 + n_branches, n_entries + len(scratch.totals)
    return Sapling(
        cursor=cursor,
        pending=np.empty(64 + n_branches, dtype=layout.PENDING),
        nodes=np.empty(n_nodes, dtype=layout.NODE),
        summaries=np.empty(n_nodes, dtype=layout.SUMMARY),
        class_id=np.empty(n_weights, dtype=np.uint16),
        class_weight=np.empty(n_weights, dtype=np.int64),
        list_code=np.empty(16 * n_branches, dtype=np.uint32),
        list_branch=np.empty(16 * n_branches, dtype=np.uint32),
    )


def _with_more_room(tree: Sapling, scratch: Scratch) -> Sapling:
    """Double the arrays that one more node might overflow."""
    cursor, n_branches = tree.cursor[0], len(scratch.branch_of)
    needs = {
        ("pending",): cursor["n_pending"] + n_branches,
        ("nodes", "summaries"): cursor["n_nodes"] + n_branches,
        ("class_id", "class_weight"): cursor["n_weights"] + len(scratch.totals),
        ("list_code", "list_branch"): cursor["n_listed"] + n_branches,
    }
    short = {name: array for names, need in needs.items() for name in names if len(array := getattr(tree, name)) < need}
    return tree._replace(**{name: _doubled(array) for name, array in short.items()})


def _doubled(array: Array) -> Array:
    longer = np.empty(2 * len(array), dtype=array.dtype)
    longer.view(np.uint8)[: array.nbytes] = array.view(np.uint8)  # records are slow to copy field by field
    return longer


def _collect(tree: Sapling, training: Training) -> FlatTree:
    n_nodes, n_weights, n_listed = (int(tree.cursor[name][0]) for name in ("n_nodes", "n_weights", "n_listed"))
    small_counts = not len(training.weights) and len(training.labels) <= 2**24
    flat = FlatTree(
        nodes=np.empty(n_nodes, dtype=layout.NODE),
        parents=np.zeros(n_nodes, dtype=np.uint32),
        n_rows=np.empty(n_nodes, dtype=np.uint32),
        predictions=np.empty(n_nodes, dtype=np.uint16),
        class_start=np.empty(n_nodes + 1, dtype=np.uint32),
        class_id=np.empty(n_weights, dtype=np.uint16),
        class_weight=np.empty(n_weights, dtype=np.float32 if small_counts else np.float64),
        list_code=tree.list_code[:n_listed].copy(),
        list_branch=tree.list_branch[:n_listed].copy(),
    )
    number_breadth_first(
        tree,
        flat.nodes,
        flat.parents,
        flat.n_rows,
        flat.predictions,
        flat.class_start,
        flat.class_id,
        flat.class_weight,
    )
    flat.class_weight[:] *= training.unit
    return flat
