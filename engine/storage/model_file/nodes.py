"""The trees' nodes on their way to and from the file, one tree at a time so that no copy of a forest is made."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...arrays import Array
from ...trees.plain_arrays import Arrays, plain_array
from ...trees.tree import Tree
from .archive import LIST_ARRAYS, NODE_ARRAYS, Archive, Pieces, require

# For each array of lists, the array that says how many entries each node has in it.
LENGTHS = {name: "node_categories" if name.startswith("category") else "node_classes" for name in LIST_ARRAYS}


def node_pieces(trees: Sequence[Tree]) -> dict[str, Pieces]:
    """Every array of nodes and of their lists, each made only as it is written."""

    def pieces(name: str) -> Iterator[Array]:
        return (plain_array(tree, name) for tree in trees)

    totals = {name: sum(int(counts.sum()) for counts in pieces(name)) for name in set(LENGTHS.values())}
    lengths = dict.fromkeys(NODE_ARRAYS, sum(map(len, trees))) | {name: totals[LENGTHS[name]] for name in LIST_ARRAYS}
    return {name: Pieces(length, pieces(name)) for name, length in lengths.items()}


def each_tree(archive: Archive, sizes: Array) -> Iterator[Arrays]:
    """Each tree's stretch of the arrays. `sizes` holds the trees' numbers of nodes."""
    require(sizes > 0, "a tree has no nodes")
    readers = {name: archive.reader(name) for name in NODE_ARRAYS | LIST_ARRAYS}
    for n_nodes in sizes.tolist():
        arrays = {name: readers[name].take(n_nodes) for name in NODE_ARRAYS}
        yield arrays | {name: readers[name].take(int(arrays[LENGTHS[name]].sum(dtype=np.int64))) for name in LENGTHS}
    for name, reader in readers.items():
        require(not reader.n_left, f"{name} has the wrong length")
