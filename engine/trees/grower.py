"""Give the growing kernel its arrays, and collect the tree. This is the only way in which a tree is made."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..criteria import criterion_named
from ..kernels import drawing, growing, layout
from ..kernels.layout import NARROW_CODES, GrowingTree, Histograms, MomentBins, NodeScratch, SplitRules, TreeSample
from ..kernels.numbering import number_class_tree, number_moment_tree
from ..targets import Quantity
from .flat import FlatTree
from .leaf_limit import limit_leaves
from .node_stats import ClassCounts, Moments, NodeStats
from .settings import GrowthParams
from .training import Training
from .tree import Tree

_NO_LIMIT = 2**32
SCATTERED = 32  # a node's rows are far apart if it has fewer than one in this many


class Room(NamedTuple):
    """What a usual tree needs. The largest possible tree of classes would take nearly three times as much."""

    summary: np.dtype
    n_nodes: int
    n_weights: int


class Grown(NamedTuple):
    tree: Tree
    drawn: list[int]  # the columns scored at the last node that scored any

    @property
    def arrays(self) -> FlatTree:
        """The tree without its schema, which another process need not send back."""
        return self.tree.flat


def grow(training: Training, growth: GrowthParams, entries: Array, branch_path: tuple[int, ...] = ()) -> Grown:
    """Grow the subtree at the end of `branch_path`, on the rows that reach it. By default, the whole tree."""
    codes, n_entries = training.codes, len(entries)
    halves = np.empty((2, n_entries), dtype=entries.dtype)
    halves.view(np.uint64)[len(branch_path) % 2] = entries.view(np.uint64)
    if training.grid:
        halves["label"][len(branch_path) % 2] = np.rint(entries["label"] * training.grid)
    del entries  # frees them, unless the caller has kept them
    sample = TreeSample(
        halves, training.weights, training.terms, _forced(growth), len(codes.narrow_by_row) // SCATTERED
    )
    rules = _rules(growth, training)
    bins, scratch, tree = _working_room(training, n_entries, rules)
    tree.pending[0] = node_key(growth, branch_path), 0, 0, 0, n_entries, len(branch_path)
    while not growing.grow(codes, rules, sample, bins, scratch, tree):
        tree = _with_more_room(tree, scratch)  # the kernel also returns now and then just to let Ctrl+C through
    grown = Tree(_collect(tree, training), training.schema, training.target, growth)
    if growth.max_leaves and not branch_path:
        grown = limit_leaves(grown, growth.max_leaves)
    return Grown(grown, scratch.candidates["column"][: tree.cursor["n_drawn"][0]].tolist())


def node_key(growth: GrowthParams, branch_path: tuple[int, ...]) -> int:
    """Return the number that seeds the draws at the node that `branch_path` leads to."""
    seed = growth.seed or 0
    return int(drawing.path_key(np.uint64(seed), np.array(branch_path, dtype=np.int64))) if branch_path else seed


def _rules(growth: GrowthParams, training: Training) -> SplitRules:
    criterion = criterion_named(growth.criterion)
    return SplitRules(
        is_quadratic=criterion.impurity.is_quadratic,
        is_ratio=criterion.is_ratio,
        multiway=growth.categorical_split == "multiway",
        max_depth=_NO_LIMIT if growth.max_depth is None else min(growth.max_depth, _NO_LIMIT),
        min_rows=min(growth.min_samples_leaf, _NO_LIMIT),
        min_gain=growth.min_gain * (training.grid or 1.0) ** 2,
        n_drawn=growth.n_drawn,
        category_penalty=float(growth.category_penalty),
    )


def _forced(growth: GrowthParams) -> Array:
    forced = np.empty(len(growth.overrides), dtype=layout.FORCED)
    for index, override in enumerate(growth.overrides):
        column = -1 if override.column is None else override.column
        threshold = np.nan if override.threshold is None else override.threshold
        forced[index] = node_key(growth, override.branch_path), column, threshold
    return forced


def _histograms(training: Training, n_entries: int) -> Histograms:
    columns = training.codes.columns
    n_codes = int(columns["n_codes"].max())
    return Histograms(
        histogram=np.zeros((min(n_codes, NARROW_CODES), len(training.target)), dtype=np.int64),
        packs=np.zeros(NARROW_CODES, dtype=np.int64),
        keys=np.empty(NARROW_CODES, dtype=np.int64),
        shifts=np.empty(len(training.target), dtype=np.uint8),
        heads=np.zeros(n_codes, dtype=np.uint32),
        links=np.empty(n_entries if n_codes > NARROW_CODES else 0, dtype=np.uint32),
        sizes=np.zeros(n_codes, dtype=np.int64),
        left=np.zeros(len(training.target), dtype=np.int64),
        **_code_lists(columns),
    )


def _moment_bins(training: Training, n_entries: int) -> MomentBins:
    columns = training.codes.columns
    n_codes = int(columns["n_codes"].max())
    weights = np.zeros(n_codes, dtype=np.int64)
    return MomentBins(
        moments=np.empty(n_entries, dtype=np.int64),
        sums=np.zeros(n_codes, dtype=np.int64),
        weights=weights,
        sizes=weights.copy() if len(training.weights) else weights,
        **_code_lists(columns),
    )


def _code_lists(columns: Array) -> dict[str, Array]:
    """Return the arrays in which the codes present at a node are marked, listed and sorted."""
    n_codes = int(columns["n_codes"].max())
    return {
        "occupied": np.zeros(n_codes // 64 + 4, dtype=np.uint64),
        "busy_words": np.zeros(n_codes // 4096 + 1, dtype=np.uint64),
        "order": np.empty((columns["order_at"] + columns["n_codes"]).max() + 2, dtype=np.uint32),
        "shares": np.empty(n_codes),
    }


def _scratch(training: Training, n_entries: int, n_classes: int) -> NodeScratch:
    columns = training.codes.columns
    most_branches = columns["n_codes"][columns["categorical"]].max(initial=2)
    return NodeScratch(
        totals=np.zeros(n_classes, dtype=np.int64),
        labels=np.arange(n_classes, dtype=np.uint16),
        columns=np.arange(len(columns), dtype=np.uint16),
        candidates=np.empty(len(columns), dtype=layout.CANDIDATE),
        branch_of=np.empty(most_branches, dtype=np.uint32),
        ends=np.empty(most_branches, dtype=np.uint32),
        most_weights=min(n_entries + 1, (int(most_branches) + 1) * n_classes),
    )


def _working_room(
    training: Training, n_entries: int, rules: SplitRules
) -> tuple[Histograms | MomentBins, NodeScratch, GrowingTree]:
    """The type of the bins decides which of the kernel's two forms runs."""
    if isinstance(training.target, Quantity):
        scratch = _scratch(training, n_entries, 0)
        room = Room(layout.NUMBER_SUMMARY, min(2 * n_entries, 3 * n_entries // rules.min_rows), 0)
        return _moment_bins(training, n_entries), scratch, _root(n_entries, scratch, room)
    scratch = _scratch(training, n_entries, len(training.target))
    room = Room(layout.SUMMARY, 3 * n_entries // 4, 3 * n_entries // 2 + scratch.most_weights + len(scratch.totals))
    return _histograms(training, n_entries), scratch, _root(n_entries, scratch, room)


def _root(n_entries: int, scratch: NodeScratch, room: Room) -> GrowingTree:
    cursor = np.zeros(1, dtype=layout.CURSOR)
    cursor["n_pending"] = cursor["n_nodes"] = 1
    n_branches = len(scratch.branch_of)
    summaries = np.empty(1 + room.n_nodes + n_branches, dtype=room.summary)
    summaries["n_rows"][0] = 0
    return GrowingTree(
        cursor=cursor,
        pending=np.empty(64 + n_branches, dtype=layout.PENDING),
        nodes=np.empty(len(summaries), dtype=layout.NODE),
        summaries=summaries,
        class_id=np.empty(room.n_weights, dtype=np.uint16),
        class_weight=np.empty(room.n_weights, dtype=np.int64),
        list_code=np.empty(n_entries + n_branches, dtype=np.uint32),
        list_branch=np.empty(n_entries + n_branches, dtype=np.uint32),
    )


def _with_more_room(tree: GrowingTree, scratch: NodeScratch) -> GrowingTree:
    """Double the arrays that one more node might overflow."""
    cursor, n_branches = tree.cursor[0], len(scratch.branch_of)
    needs = {
        ("pending",): cursor["n_pending"] + n_branches,
        ("nodes", "summaries"): cursor["n_nodes"] + n_branches,
        ("class_id", "class_weight"): cursor["n_weights"] + scratch.most_weights,
        ("list_code", "list_branch"): cursor["n_listed"] + n_branches,
    }
    short = {name: array for names, need in needs.items() for name in names if len(array := getattr(tree, name)) < need}
    return tree._replace(**{name: _doubled(array) for name, array in short.items()})


def _doubled(array: Array) -> Array:
    longer = np.empty(2 * len(array), dtype=array.dtype)
    longer.view(np.uint8)[: array.nbytes] = array.view(np.uint8)  # records are slow to copy field by field
    return longer


def _collect(tree: GrowingTree, training: Training) -> FlatTree:
    n_nodes, n_weights, n_listed = (int(tree.cursor[name][0]) for name in ("n_nodes", "n_weights", "n_listed"))
    weight_type = np.float32 if not len(training.weights) and len(training.labels) <= 2**24 else np.float64
    nodes, parents, n_rows = np.empty(n_nodes, layout.NODE), np.zeros(n_nodes, np.uint32), np.empty(n_nodes, np.uint32)
    stats: NodeStats
    weights: Array
    if isinstance(training.target, Quantity):
        weights = np.empty(n_nodes, dtype=weight_type)
        stats = Moments(weights, np.empty(n_nodes), np.empty(n_nodes))
        number_moment_tree(tree, nodes, parents, n_rows, training.grid or 1.0, *stats)
    else:
        weights, class_start = np.empty(n_weights, dtype=weight_type), np.empty(n_nodes + 1, dtype=np.uint32)
        stats = ClassCounts(np.empty(n_nodes, np.uint16), class_start, np.empty(n_weights, np.uint16), weights)
        number_class_tree(tree, nodes, parents, n_rows, *stats)
    if training.unit != 1:
        weights *= training.unit
    return FlatTree(nodes, parents, n_rows, stats, tree.list_code[:n_listed].copy(), tree.list_branch[:n_listed].copy())
