"""Between trees and the file's arrays, one tree at a time."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ...trees.plain_arrays import STOPS, from_plain, owners, starts, to_plain
from ...trees.tree import Tree
from .archive import LIST_ARRAYS, NODE_ARRAYS, TYPES, Arrays, require

__all__ = ["STOPS", "each_tree", "owners", "starts", "to_arrays", "to_flat_tree"]

to_flat_tree = from_plain


def to_arrays(tree: Tree) -> Arrays:
    return {name: array.astype(TYPES[name]) for name, array in to_plain(tree).items()}


def each_tree(arrays: Arrays) -> Iterator[Arrays]:
    """Each tree's stretch of the arrays."""
    first_nodes = starts(arrays["tree_nodes"])
    require(arrays["tree_nodes"] > 0, "a tree has no nodes")
    require([len(arrays[name]) == first_nodes[-1] for name in NODE_ARRAYS], "its node arrays differ in length")
    bounds = dict.fromkeys(NODE_ARRAYS, first_nodes)
    for name in LIST_ARRAYS:
        counts = arrays["node_categories" if name.startswith("category") else "node_classes"]
        bounds[name] = starts(np.add.reduceat(counts, first_nodes[:-1], dtype=np.int64))
        require(len(arrays[name]) == bounds[name][-1], f"{name} has the wrong length")
    for stretches in zip(*map(pairwise, bounds.values()), strict=True):
        yield {name: arrays[name][start:end] for name, (start, end) in zip(bounds, stretches, strict=True)}
