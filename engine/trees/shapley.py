"""A tree made ready for the Shapley kernel. The kernel is compiled when it is first called."""

from functools import cache

import numpy as np
from scipy.special import roots_legendre

from ..arrays import Array
from ..kernels.shapley import BRANCH, LANES, PathState, Quadrature, add_shapley_values, order_depth_first
from .routing import Block
from .tree import Tree

_MOST_POINTS = 12  # at once, so that a path's working room stays in the processor's cache


@cache
def _quadratures(n_points: int) -> list[Quadrature]:
    """Return the Gauss-Legendre rule on (0, 1), in parts."""
    points, weights = roots_legendre(n_points)
    n_parts = -(-n_points // _MOST_POINTS)
    parts = zip(np.array_split((points + 1) / 2, n_parts), np.array_split(weights / 2, n_parts), strict=True)
    return [Quadrature(*part) for part in parts]


def to_lanes(block: Block) -> Array:
    """Return groups of rows by features by lanes. Zeros fill up the last group."""
    padded = np.pad(block.feature_cells(), ((0, -len(block) % LANES), (0, 0)))
    return np.ascontiguousarray(padded.reshape(-1, LANES, padded.shape[1]).transpose(0, 2, 1))


def from_lanes(lanes: Array, block: Block) -> Array:
    """Return a block's rows by columns. A column's value is its own plus those of its parts."""
    values, n_columns = lanes.transpose(0, 2, 1).reshape(-1, lanes.shape[1])[: len(block)], block.cells.shape[1]
    for feature in range(n_columns, values.shape[1]):
        values[:, block.schema.sources[feature]] += values[:, feature]
    return values[:, :n_columns]


class ShapleyTree:
    """A tree's branches in depth-first order, and how much each changes a table of node values."""

    def __init__(self, tree: Tree, values: Array) -> None:
        """`values` is nodes by outputs."""
        flat, parents, weights = tree.flat, tree.flat.parents.astype(np.intp), tree.weights
        by_node = np.zeros(len(tree), dtype=BRANCH)
        by_node["node"], by_node["parent"], by_node["column"] = np.arange(len(tree)), parents, tree.features[parents]
        by_node["share"], by_node["w"], by_node["size"] = weights / weights[parents], 1, 1
        self._branches = np.empty_like(by_node)
        path, last_depth = np.zeros(len(tree), dtype=np.uint32), np.zeros(len(tree.schema.features), dtype=np.uint32)
        order_depth_first(by_node, path, last_depth, self._branches)

        self._routes = flat.routes()
        self._changes = np.ascontiguousarray((values - values[parents])[self._branches["node"]].T)
        self._n_levels = int(self._branches["depth"].max()) + 1
        self._rules = _quadratures(max(1, (int(self._branches["n_columns"].max()) + 1) // 2))
        self.base_values: Array = weights[tree.leaves] @ values[tree.leaves] / weights[0]
        self.nbytes = self._branches.nbytes + self._changes.nbytes

    def __len__(self) -> int:
        return len(self._branches)

    def add_to(self, out: Array, lanes: Array, output: int) -> None:
        """Add one output's Shapley values for some rows. `out` has the layout of `lanes`."""
        by_point = (self._n_levels, len(self._rules[0].points), LANES)
        state = PathState(
            path=np.zeros(self._n_levels, dtype=np.uint32),
            passes=np.ones((self._n_levels, LANES)),
            products=np.empty(by_point),
            sums=np.empty(by_point),
            n_changes=np.empty(len(self._branches) + 1, dtype=np.uint32),
        )
        state.products[0], state.sums[0] = 1, 0
        for rule in self._rules:
            add_shapley_values(self._branches, self._routes, self._changes[output], rule, lanes, state, out)
