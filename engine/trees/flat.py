"""A tree's nodes as the flat arrays that kernels read."""

from typing import Any, NamedTuple

import numpy as np

from ..arrays import Array
from ..encoding import Column
from ..errors import InputError
from ..kernels import layout
from ..kernels.routing import Routes, fill_list_masks
from .branches import Branch, Categories, Side
from .node_stats import ClassCounts, Moments, NodeStats


class FlatTree(NamedTuple):
    """Nodes are numbered breadth first, so node i's children run from its `child` up to node i + 1's."""

    nodes: Array  # layout.NODE
    parents: Array  # uint32; the root is its own
    n_rows: Array  # uint32; a row drawn twice counts twice
    stats: NodeStats
    list_code: Array  # uint32: the categories of LIST nodes
    list_branch: Array  # uint32: and the branch that each takes

    @property
    def arrays(self) -> dict[str, Array]:
        """Every array by its name, those of `stats` included."""
        return {name: array for name, array in self._asdict().items() if name != "stats"} | self.stats._asdict()

    @property
    def counts(self) -> ClassCounts:
        if not isinstance(self.stats, ClassCounts):
            raise InputError("This needs a tree of classes, and this one predicts a number.")
        return self.stats

    @property
    def moments(self) -> Moments:
        if not isinstance(self.stats, Moments):
            raise InputError("This needs a tree that predicts a number, and this one predicts classes.")
        return self.stats

    def routes(self, with_masks: bool = False) -> Routes:
        """Return what routing reads. The masks speed up many rows at nodes with many categories, and take memory."""
        masks = np.zeros(len(self.list_code) if with_masks else 0, dtype=np.int64)
        routes = Routes(self.nodes, self.list_code, self.list_branch, masks)
        if len(masks):
            fill_list_masks(routes)
        return routes

    @property
    def depth(self) -> int:
        """The number of splits above the deepest node, which is the last."""
        node, depth = len(self.nodes) - 1, 0
        while node:
            node, depth = self.parents.item(node), depth + 1
        return depth

    def _listed(self, node: int) -> slice:
        start, count = divmod(int(self.nodes["test"][node]), 2**32)
        return slice(start, start + count)

    def branch(self, node: int, column: Column, branch_index: int, n_branches: int) -> Branch:
        """Return one of a node's branches, without reading the thousands that an identifier gives it."""
        if n_branches > 2 and len(codes := self.list_code[self._listed(node)]) == n_branches:
            return Categories(column, (column.category(int(codes[branch_index])),))
        return self.branches(node, column)[branch_index]

    def branches(self, node: int, column: Column) -> list[Branch]:
        """The conditions on a split node's branches, in the order of its children."""
        test, kind = self.nodes["test"][node], int(self.nodes["kind"][node])
        if kind < layout.MASK:
            threshold, saw_missing = float(test.view(np.float64)), bool(kind & layout.SAW_MISSING)
            missing_above = bool(kind & layout.MISSING_RIGHT)
            return [Side(column, threshold, above, above == missing_above, saw_missing) for above in (False, True)]
        if kind == layout.MASK:
            set_bits = [bit for bit in range(2 * layout.MASK_BITS) if int(test) >> bit & 1]
            pairs = [divmod(bit, layout.MASK_BITS) for bit in set_bits]
        else:
            listed = self._listed(node)
            pairs = sorted(zip(self.list_branch[listed].tolist(), self.list_code[listed].tolist(), strict=True))
        groups: dict[int, list[Any]] = {}
        for branch, code in pairs:
            groups.setdefault(branch, []).append(column.category(code))
        return [Categories(column, tuple(values)) for values in groups.values()]


def parents_of(n_children: Array) -> Array:
    """Return a flat tree's `parents`, from each node's number of children."""
    return np.r_[np.uint32(0), np.repeat(np.arange(len(n_children), dtype=np.uint32), n_children)]
