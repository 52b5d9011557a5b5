"""A tree made ready for the Shapley kernel. The kernel is compiled when it is first called."""

import math
from functools import cache

import numpy as np
from scipy.special import roots_legendre

from ..arrays import Array
from ..kernels.lanes import LANES, WIDTH
from ..kernels.layout import MASK
from ..kernels.shapley import BRANCH, TERMS, PathState, Quadrature, add_shapley_values, order_depth_first
from .routing import Block
from .tree import Tree

_MOST_POINTS = 12  # at once, so that a path's working room stays in the processor's cache
_USUAL_SHARE = 0.95  # the nodes with longer paths get a walk of their own, so that the rest need fewer points
_CACHE_LINE = 64  # bytes


@cache
def _quadratures(fewest: int, most: int) -> list[Quadrature]:
    """Return, in parts, the Gauss-Legendre rule on (0, 1) that is exact for paths of so many distinct columns."""
    n_points = (most + 1) // 2
    points, weights = roots_legendre(n_points)
    n_parts = -(-n_points // _MOST_POINTS)
    parts = zip(np.array_split((points + 1) / 2, n_parts), np.array_split(weights / 2, n_parts), strict=True)
    return [Quadrature(*part, fewest, most) for part in parts]


def to_lanes(block: Block) -> Array:
    """Return groups of rows by features by lanes. Zeros fill up the last group."""
    padded = np.pad(block.feature_cells(), ((0, -len(block) % LANES), (0, 0)))
    lanes = _aligned((len(padded) // LANES, padded.shape[1], LANES)).view(np.int64)
    lanes[:] = padded.reshape(-1, LANES, padded.shape[1]).transpose(0, 2, 1)
    return lanes


def zeros_like(lanes: Array) -> Array:
    """Return room for the Shapley values of some lanes."""
    sums = _aligned(lanes.shape)
    sums.fill(0)
    return sums


def from_lanes(lanes: Array, block: Block) -> Array:
    """Return a block's rows by columns. A column's value is its own plus those of its parts."""
    values, n_columns = lanes.transpose(0, 2, 1).reshape(-1, lanes.shape[1])[: len(block)], block.cells.shape[1]
    for feature in range(n_columns, values.shape[1]):
        values[:, block.schema.sources[feature]] += values[:, feature]
    return values[:, :n_columns]


def _aligned(shape: tuple[int, ...]) -> Array:
    """Return an empty array that starts a cache line, so that no vector of its lanes straddles two."""
    size = math.prod(shape)
    room = np.empty(size + _CACHE_LINE // 8)
    return room[-room.ctypes.data % _CACHE_LINE // 8 :][:size].reshape(shape)


def _changes(tree: Tree, values: Array) -> Array:
    """Return each node's value less its parent's.

    No row stops at a threshold, so such a node may have any value. It takes a leaf's, which then needs no visit.
    """
    parents, values = tree.flat.parents, values.copy()
    spared = np.flatnonzero(tree.leaves & (tree.flat.nodes["kind"][parents] < MASK))
    values[parents[spared]] = values[spared]
    return np.asarray(values - values[parents])


class ShapleyTree:
    """A tree's branches in depth-first order, and how much each changes a table of node values."""

    def __init__(self, tree: Tree, values: Array, factor: float) -> None:
        """`values` is nodes by outputs, and `factor` the tree's part in the model's."""
        flat, parents, weights = tree.flat, tree.flat.parents.astype(np.intp), tree.weights
        by_node = np.zeros(len(tree), dtype=BRANCH)
        by_node["node"], by_node["parent"], by_node["column"] = np.arange(len(tree)), parents, tree.features[parents]
        by_node["share"], by_node["w"], by_node["size"] = weights / weights[parents], 1, 1
        self._branches = np.empty_like(by_node)
        path, last_depth = np.zeros(len(tree), dtype=np.uint32), np.zeros(len(tree.schema.features), dtype=np.uint32)
        order_depth_first(by_node, path, last_depth, self._branches)

        self._routes = flat.routes()
        self._changes = np.ascontiguousarray(factor * _changes(tree, values)[self._branches["node"]].T)
        self._n_levels = int(self._branches["depth"].max()) + 1
        longest = int(self._branches["n_columns"].max())
        usual = 2 * max(1, math.ceil(np.quantile(self._branches["n_columns"], _USUAL_SHARE) / 2))
        self._rules = _quadratures(0, usual) + (_quadratures(usual + 1, longest) if longest > usual else [])
        from_root = weights[tree.leaves] @ (values[tree.leaves] - values[0]) / weights[0]
        self.base_values: Array = factor * (values[0] + from_root)
        self.nbytes = self._branches.nbytes + self._changes.nbytes

    def __len__(self) -> int:
        return len(self._branches)

    def add_to(self, out: Array, lanes: Array, output: int) -> None:
        """Add one output's Shapley values for some rows. `out` has the layout of `lanes`."""
        n_points = max(len(rule.points) for rule in self._rules)
        by_point = (self._n_levels, LANES // WIDTH, n_points, WIDTH)
        state = PathState(
            path=np.zeros(self._n_levels, dtype=np.uint32),
            passes=np.full(self._n_levels, 2**64 - 1, dtype=np.uint64),
            products=_aligned(by_point),
            sums=_aligned(by_point),
            terms=np.empty((n_points, len(TERMS))),
            n_changes=np.empty(len(self._branches) + 1, dtype=np.uint32),
        )
        state.products[0], state.sums[0] = 1, 0
        vectors = out.reshape(*lanes.shape[:2], LANES // WIDTH, WIDTH)
        for rule in self._rules:
            add_shapley_values(self._branches, self._routes, self._changes[output], rule, lanes, state, vectors)
