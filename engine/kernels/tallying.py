"""Add up the values of the nodes at which rows stop: votes, class shares or smoothed shares."""

from typing import Any, NamedTuple

import numpy as np

from ..arrays import Array
from .jit import array_at, i64, kernel, step, u64
from .layout import LEAF, NODE
from .routing import Routes, StridedCells, route_rows

# Where a tree's arrays lie in memory, so that one call can walk many trees without copying them together.
ADDRESSED = ("nodes", "parents", "list_code", "list_branch", "predictions", "class_start", "class_id", "class_weight")
SIZES = ("n_nodes", "n_listed", "depth", "n_weights", "weight_bytes")
TREE = np.dtype([(name, "i8") for name in (*ADDRESSED, *SIZES, "list_mask")])
# A kind of node value: a vote, or class shares with this much smoothing.
TABLE = np.dtype([("smoothing", "f8"), ("is_vote", "?")], align=True)
FEW_CLASSES = 4
NODES_A_ROW = 8  # with fewer nodes than this for each row, it is quicker to smooth them all


class NodeClasses(NamedTuple):
    """The part of a tree from which its nodes' values are worked out."""

    nodes: Array
    parents: Array
    predictions: Array
    class_start: Array
    class_id: Array
    counts: Array  # the classes' weights as float32, or empty
    weights: Array  # or else as float64
    depth: int


class Ancestors(NamedTuple):
    """What some nodes hand down under smoothing. Slot 0 is what the root is handed.

    With kept(a) = 1 / (1 + smoothing / weight(a)), a node's value is its shares times kept(itself), plus the shares of
    each node on its path times (kept(its parent) - kept(it)). No term is negative. A leaf's kept is taken as 0.
    """

    slots: Array  # uint32 a node; 0 unless it has been worked out
    nodes: Array  # uint32 a slot
    kept: Array  # float64 a slot
    inherited: Array  # float64, slots by classes: the sum of the terms of its path


class Walk(NamedTuple):
    """Scratch arrays for a block of rows."""

    rows: Array  # uint32: those that the next tree is asked about
    stops: Array  # uint32 a row
    batch: Array


@step
def routes_at(tree: Any) -> Routes:
    return Routes(
        array_at(tree.nodes, tree.n_nodes, NODE),
        array_at(tree.list_code, tree.n_listed, np.uint32),
        array_at(tree.list_branch, tree.n_listed, np.uint32),
        array_at(tree.list_mask, tree.n_listed if tree.list_mask else 0, np.int64),
    )


@step
def _classes_at(tree: Any) -> NodeClasses:
    return NodeClasses(
        array_at(tree.nodes, tree.n_nodes, NODE),
        array_at(tree.parents, tree.n_nodes, np.uint32),
        array_at(tree.predictions, tree.n_nodes, np.uint16),
        array_at(tree.class_start, tree.n_nodes + 1, np.uint32),
        array_at(tree.class_id, tree.n_weights, np.uint16),
        array_at(tree.class_weight, tree.n_weights if tree.weight_bytes == 4 else 0, np.float32),
        array_at(tree.class_weight, tree.n_weights if tree.weight_bytes == 8 else 0, np.float64),
        tree.depth,
    )


@step
def _class_weight(tree: NodeClasses, index: int) -> Any:
    return np.float64(tree.counts[u64(index)]) if len(tree.counts) else tree.weights[u64(index)]


@step
def _node_weight(tree: NodeClasses, node: int) -> float:
    weight, index = 0.0, i64(tree.class_start[node])
    while index < tree.class_start[node + 1]:
        weight += _class_weight(tree, index)
        index += 1
    return weight


@step
def _add_shares(tree: NodeClasses, node: int, factor: float, totals: Array, row: int) -> None:
    index, end = i64(tree.class_start[node]), tree.class_start[node + 1]
    if index + 1 == end:  # most leaves are pure
        totals[row, tree.predictions[node]] += factor
        return
    weight = _node_weight(tree, node)
    while index < end:
        totals[row, tree.class_id[u64(index)]] += factor * (_class_weight(tree, index) / weight)
        index += 1


@step
def _inherit(tree: NodeClasses, known: Ancestors, node: int, slot: int, above: int, smoothing: float) -> None:
    """Fill in a node's slot from its parent's. With few classes all nodes take as many steps, which spares jumps."""
    start, end = i64(tree.class_start[node]), i64(tree.class_start[node + u64(1)])
    n_classes, weight = known.inherited.shape[1], 0.0
    n_steps = n_classes if n_classes <= FEW_CLASSES else end - start
    for index in range(start, start + n_steps):
        weight += _class_weight(tree, min(index, end - 1)) * (index < end)
    kept = min(known.kept[above], weight / (weight + smoothing)) * (tree.nodes[node].kind != LEAF)
    known.kept[slot], factor = kept, (known.kept[above] - kept) / weight
    for label in range(n_classes):
        known.inherited[slot, label] = known.inherited[above, label]
    for index in range(start, start + n_steps):
        own = min(index, end - 1)
        known.inherited[slot, tree.class_id[u64(own)]] += factor * _class_weight(tree, own) * (index < end)


@step
def _cache_path(tree: NodeClasses, known: Ancestors, n_known: int, node: int, smoothing: float) -> int:
    """Give a slot to a node and each of its ancestors that has none, and return the number of slots in use."""
    end = n_known
    while not known.slots[node]:  # the root is its own parent
        known.nodes[u64(end)], known.slots[node] = node, end
        node, end = tree.parents[node], end + 1
    for later in range(end - n_known):
        slot = u64(end - 1 - later)
        node = known.nodes[slot]
        _inherit(tree, known, u64(node), slot, u64(known.slots[tree.parents[node]] * (node > 0)), smoothing)
    return end


@step
def _add_slot(
    tree: NodeClasses, known: Ancestors, node: int, slot: int, weight: float, totals: Array, row: int
) -> None:
    for label in range(totals.shape[1]):
        totals[row, label] += weight * known.inherited[slot, label]
    if known.kept[slot]:  # the row stopped at a split
        _add_shares(tree, node, weight * known.kept[slot], totals, row)


@step
def _clear_cache(known: Ancestors, n_known: int) -> Any:
    for slot in range(1, n_known):
        known.slots[known.nodes[slot]] = 0
    return i64(1)


@step
def _add_smoothed(
    tree: NodeClasses, smoothing: float, weight: float, rows: Array, stops: Array, known: Ancestors, totals: Array
) -> None:
    """With few rows only their paths are read. The arithmetic is the same in both cases, to the last bit."""
    n_nodes = len(tree.nodes)
    if NODES_A_ROW * len(rows) > n_nodes and n_nodes < len(known.kept):
        for node in range(n_nodes):  # in this order memory is read in one run, and a node's slot is its number plus 1
            _inherit(tree, known, u64(node), u64(node + 1), u64((tree.parents[node] + 1) * (node > 0)), smoothing)
        for row in rows:
            _add_slot(tree, known, stops[row], u64(stops[row] + 1), weight, totals, row)
        return
    n_known = i64(1)
    for row in rows:
        if n_known + tree.depth >= len(known.kept):
            n_known = _clear_cache(known, n_known)
        n_known = _cache_path(tree, known, n_known, stops[row], smoothing)
        _add_slot(tree, known, stops[row], u64(known.slots[stops[row]]), weight, totals, row)
    _clear_cache(known, n_known)


@step
def _add_values(
    tree: NodeClasses, kind: Any, weight: float, rows: Array, stops: Array, known: Ancestors, totals: Array
) -> None:
    if kind.is_vote:
        for row in rows:
            totals[row, tree.predictions[stops[row]]] += weight
    elif kind.smoothing:
        _add_smoothed(tree, kind.smoothing, weight, rows, stops, known, totals)
    else:
        for row in rows:
            _add_shares(tree, stops[row], weight, totals, row)


@kernel
def add_node_values(trees: Array, kinds: Array, rows: Array, nodes: Array, known: Ancestors, totals: Array) -> None:
    """Add the first tree's values at `nodes[row]`, of the first kind, to each row of `totals`."""
    _add_values(_classes_at(trees[0]), kinds[0], 1.0, rows, nodes, known, totals)


@step
def list_asked(asked: Array, rows: Array) -> Any:
    count = i64(0)
    for row in range(len(asked)):
        rows[u64(count)] = row
        count += asked[row]
    return count


@step
def _drop_settled(predictions: Array, rows: Array, stops: Array, totals: Array, enough: float) -> Any:
    """Keep the rows on which the last tree's class has not yet got enough to win, and return their number."""
    count = i64(0)
    for row in rows:
        rows[u64(count)] = row
        count += totals[row, predictions[stops[row]]] <= enough
    return count


@kernel
def add_trees(
    trees: Array,
    cells: StridedCells,
    kinds: Array,
    weights: Array,
    asked: Array,
    ballots: Array,
    enough: float,
    walk: Walk,
    known: Ancestors,
    totals: Array,
) -> None:
    """Walk each tree once, and add its weighted values to each kind's totals. `asked` and `ballots` may be empty.

    A row is left alone once one of its classes has more than `enough` in the first kind's totals.
    """
    n_rows, weight_cast = len(walk.rows), 0.0
    for index in range(len(trees)):
        is_wanted = len(ballots) > 0
        for kind in range(len(kinds)):
            is_wanted |= weights[kind, index] != 0
        if not is_wanted:
            continue
        if len(asked):
            n_rows = list_asked(asked[index], walk.rows)
        tree, rows = _classes_at(trees[index]), walk.rows[:n_rows]
        route_rows(routes_at(trees[index]), cells, rows, walk.batch, walk.stops)
        if len(ballots):
            for row in rows:
                ballots[index, row] = tree.predictions[walk.stops[row]]
        for kind in range(len(kinds)):
            if weights[kind, index]:
                _add_values(tree, kinds[kind], weights[kind, index], rows, walk.stops, known, totals[kind])
        weight_cast += weights[0, index]
        if weight_cast > enough:
            n_rows = _drop_settled(tree.predictions, rows, walk.stops, totals[0], enough)
