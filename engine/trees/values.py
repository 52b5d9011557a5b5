"""What the tallying and averaging kernels need to read tables of node values."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Array
from ..kernels import averaging, tallying
from .flat import FlatTree
from .node_stats import NodeValues

_MOST_INHERITED = 2**21  # numbers; past this, a tree's ancestors are worked out afresh
_ABSENT = np.empty(0)  # a regression tree has no arrays of classes


def values_at(flat: FlatTree, table: NodeValues, nodes: Array, n_classes: int) -> Array:
    """Return nodes by classes: one table's values at some of a tree's nodes."""
    trees, values = addresses_of([flat]), np.zeros((len(nodes), n_classes))
    rows, known = np.arange(len(nodes), dtype=np.uint32), room_for_ancestors(trees, [table], len(nodes), n_classes)
    tallying.add_node_values(trees, as_records([table]), rows, nodes, known, values)
    return values


def smoothed_means(flat: FlatTree, smoothing: float) -> Array:
    """Return a value for each node of a regression tree."""
    if not smoothing:
        return flat.moments.mean
    values = np.empty(len(flat.nodes))
    averaging.smooth_means(flat.parents, flat.moments.weight, flat.moments.mean, float(smoothing), values)
    return values


def addresses_of(flats: Sequence[FlatTree]) -> Array:
    """Return where these trees' arrays lie. The result is valid only in this process, and only while they live."""

    def record(flat: FlatTree) -> tuple[int, ...]:
        arrays = dict.fromkeys(tallying.ADDRESSED, _ABSENT) | flat.arrays
        weights = arrays["class_weight"]
        sizes = len(flat.nodes), len(flat.list_code), flat.depth, len(weights), weights.itemsize
        return *(arrays[name].ctypes.data for name in tallying.ADDRESSED), *sizes, 0  # no list masks

    return np.array(list(map(record, flats)), dtype=tallying.TREE)


def as_records(tables: Sequence[NodeValues]) -> Array:
    return np.array([(table.smoothing, table.is_vote) for table in tables], dtype=tallying.TABLE)


def room_for_ancestors(trees: Array, tables: Sequence[NodeValues], n_rows: int, n_classes: int) -> tallying.Ancestors:
    """Return the working room that smoothing needs for so many rows of any of the trees at these addresses."""
    n_nodes, n_slots = 0, 1
    if any(table.smoothing for table in tables):
        n_nodes, depth = int(trees["n_nodes"].max()), int(trees["depth"].max())
        n_slots = 2 + depth + min(n_nodes, n_rows * depth, _MOST_INHERITED // n_classes)
    slots, nodes = np.zeros(n_nodes, dtype=np.uint32), np.empty(n_slots, dtype=np.uint32)
    known = tallying.Ancestors(slots, nodes, np.empty(n_slots), np.empty((n_slots, n_classes)))
    known.kept[0], known.inherited[0] = 1, 0
    return known
