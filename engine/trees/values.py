"""The tables of values that a tree's nodes can hold: one structure, three ways to answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Array
from ..kernels import tallying
from .flat import FlatTree

_MOST_INHERITED = 2**20  # numbers; past this, a tree's ancestors are worked out afresh


@dataclass(frozen=True)
class NodeValues:
    """A kind of value, a number for each class, that every node of every tree has.

    All kinds are worked out from the nodes' class weights when they are read, so none takes memory of its own.
    """

    is_vote: bool = False
    smoothing: float = 0.0


VOTES = NodeValues(is_vote=True)  # 1 for the node's commonest class, 0 for the others
SHARES = NodeValues()  # each class's share of the node's weight


def smoothed(smoothing: float) -> NodeValues:
    """Return the shares shrunk towards the ancestors', as in Agarwal, Tan, Ronen, Singh and Yu (2022).

    value(child) = value(parent) + (shares(child) - shares(parent)) / (1 + smoothing / weight(parent))
    """
    return NodeValues(smoothing=float(smoothing))


def values_at(flat: FlatTree, kind: NodeValues, nodes: Any, n_classes: int) -> Array:
    """Return nodes by classes: one kind of value at some of a tree's nodes."""
    nodes = np.array(nodes, dtype=np.uint32, ndmin=1)
    if len(nodes) and nodes.max() >= len(flat.nodes):
        raise IndexError(f"The tree has no node {nodes.max()}.")
    trees, values = addresses_of([flat]), np.zeros((len(nodes), n_classes))
    rows, known = np.arange(len(nodes), dtype=np.uint32), room_for_ancestors(trees, [kind], len(nodes), n_classes)
    tallying.add_node_values(trees, as_ways([kind]), rows, nodes, known, values)
    return values


def addresses_of(flats: Sequence[FlatTree]) -> Array:
    """Return where these trees' arrays lie. The result is valid only in this process, and only while they live."""
    return np.array(
        [
            (
                *(getattr(flat, name).ctypes.data for name in tallying.ADDRESSED),
                *(len(flat.nodes), len(flat.class_id), len(flat.list_code), flat.class_weight.itemsize, flat.depth),
                0,  # no list masks
            )
            for flat in flats
        ],
        dtype=tallying.TREE,
    )


def as_ways(kinds: Sequence[NodeValues]) -> Array:
    return np.array([(kind.smoothing, kind.is_vote) for kind in kinds], dtype=tallying.WAY)


def room_for_ancestors(trees: Array, kinds: Sequence[NodeValues], n_rows: int, n_classes: int) -> tallying.Ancestors:
    """Return the working room that smoothing needs for so many rows of any of the trees at these addresses."""
    n_nodes, n_slots = 0, 1
    if any(kind.smoothing for kind in kinds):
        n_nodes, depth = int(trees["n_nodes"].max()), int(trees["depth"].max())
        n_slots = 1 + depth + min(n_nodes, n_rows * depth, _MOST_INHERITED // n_classes)
    slots, nodes = np.zeros(n_nodes, dtype=np.uint32), np.empty(n_slots, dtype=np.uint32)
    known = tallying.Ancestors(slots, nodes, np.empty(n_slots), np.empty((n_slots, n_classes)))
    known.kept[0], known.inherited[0] = 1, 0
    return known
