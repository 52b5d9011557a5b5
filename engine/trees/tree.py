"""A finished tree: flat arrays, and the ways to read them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from numbers import Integral
from typing import Any

import numpy as np

from ..arrays import Array
from ..criteria import Criterion, Impurity, criterion_named
from ..encoding import Column, Schema
from ..errors import InputError
from ..kernels import layout
from ..targets import Classes, HasTarget, Quantity, Target
from .branches import Branch
from .flat import FlatTree
from .node_stats import ClassCounts, NodeValues
from .settings import GrowthParams
from .values import smoothed_means, values_at


@dataclass(frozen=True, eq=False)
class Tree(HasTarget):
    """The arrays, with the names that give them meaning and the settings that made them.

    Nothing here recurses, since a tree can be thousands of levels deep.
    """

    flat: FlatTree
    schema: Schema
    target: Target  # as it was learned, without a name or a cut-off
    growth: GrowthParams

    def __len__(self) -> int:
        return len(self.flat.nodes)

    def check(self, node: Any) -> int:
        if not isinstance(node, Integral) or not 0 <= int(node) < len(self):
            raise InputError(f"There is no node {node!r}: this tree's nodes are 0 to {len(self) - 1}.")
        return int(node)

    @property
    def criterion(self) -> Criterion:
        return criterion_named(self.growth.criterion)

    @property
    def is_weighted(self) -> bool:
        """Whether class weights are in its nodes' shares. A forest's tree holds the rows that they drew instead."""
        return self.growth.class_weights is not None and self.growth.seed is None

    @property
    def n_leaves(self) -> int:
        return int(np.count_nonzero(self.leaves))

    @property
    def nbytes(self) -> int:
        """The memory that the nodes take."""
        return sum(array.nbytes for array in self.flat.arrays.values())

    @property
    def columns_tested(self) -> Array:
        """The indices of the columns that some node splits on, or on a part of; ascending."""
        return np.flatnonzero(np.bincount(self.schema.sources[self.flat.nodes["feature"][~self.leaves]]))

    # One node

    def is_leaf(self, node: int) -> bool:
        return bool(self.flat.nodes["kind"][node] == layout.LEAF)

    def column(self, node: int) -> Column:
        """The feature that a split node tests."""
        return self.schema.features[self.flat.nodes["feature"][node]]

    def children(self, node: int) -> range:
        first = self.flat.nodes["child"]
        return range(int(first[node]), int(first[node + 1]) if node + 1 < len(self) else len(self))

    def branches(self, node: int) -> list[Branch]:
        return [] if self.is_leaf(node) else self.flat.branches(node, self.column(node))

    def branch_into(self, node: int) -> Branch:
        """Return the condition just above a node."""
        parent = int(self.flat.parents[node])
        siblings = self.children(parent)
        return self.flat.branch(parent, self.column(parent), node - siblings.start, len(siblings))

    def class_weights(self, node: int) -> Array:
        return self.flat.counts.at(node, len(self.target))

    def answer(self, node: int, target: Target | None = None) -> Any:
        """Return the index of a node's class, under the cut-off of any `target`; or its mean."""
        return self.flat.stats.answer(node, target or self.target)

    def impurity_at(self, node: int, impurity: Impurity) -> float:
        return self.flat.stats.impurity_at(node, impurity)

    def tie_at(self, node: int) -> float:
        """Return how close two gains at a node must be for the kernel to take them as equal."""
        return self.flat.stats.tie_at(node)

    def has_at_root(self, labels: Array, weights: Array) -> bool:
        """Return whether these encoded rows add up to what the root holds of the target."""
        return self.flat.stats.has_at_root(labels, weights)

    def stop_reason(self, node: int) -> str | None:
        return layout.STOP_REASONS[self.flat.nodes["stop"][node]]

    def path(self, node: int) -> list[int]:
        """The nodes from the root down to this one."""
        path = [node]
        while path[-1]:
            path.append(int(self.flat.parents[path[-1]]))
        return path[::-1]

    def branch_path(self, node: int) -> tuple[int, ...]:
        """The branch taken at each step of the path. Unlike its number, this survives changes elsewhere in the tree."""
        return tuple(child - self.children(parent).start for parent, child in pairwise(self.path(node)))

    def follow(self, branch_path: tuple[int, ...]) -> int:
        """The node that a branch path leads to."""
        node = 0
        for branch_index in branch_path:
            node = self.children(node)[branch_index]
        return node

    def conditions(self, node: int) -> list[Branch]:
        """What a row must satisfy to get here."""
        return [self.branch_into(each) for each in self.path(node)[1:]]

    # All nodes

    @property
    def n_rows(self) -> Array:
        """The training rows that reach each node. A row drawn twice counts twice."""
        return self.flat.n_rows

    @property
    def weights(self) -> Array:
        """The training weight that reaches each node."""
        return self.flat.stats.weights

    @property
    def predictions(self) -> Array:
        """The index of each node's commonest class."""
        return self.flat.counts.predictions

    @property
    def means(self) -> Array:
        """Each node's mean of a numeric target."""
        return self.flat.moments.mean

    @property
    def variances(self) -> Array:
        return self.flat.moments.variance

    @property
    def features(self) -> Array:
        """The index of the feature that each node tests; -1 at a leaf."""
        return np.where(self.leaves, -1, self.flat.nodes["feature"].astype(np.int64))

    @property
    def thresholds(self) -> Array:
        """Each node's threshold; NaN unless it tests a numeric column."""
        return np.where(self.flat.nodes["kind"] < layout.MASK, self.flat.nodes["test"].view(np.float64), np.nan)

    @property
    def stop_reasons(self) -> Array:
        """Why each node is a leaf; None at a split."""
        return np.asarray(np.array(layout.STOP_REASONS)[self.flat.nodes["stop"]])

    @property
    def top_shares(self) -> Array:
        """The share of each node's weight that its commonest class has."""
        return self.flat.counts.top_shares()

    def impurities(self, impurity: Impurity) -> Array:
        return self.flat.stats.impurities(impurity)

    def counts(self) -> Array:
        """Return nodes by classes: numbers of training rows, or their weights where those were given."""
        return self.flat.counts.dense(len(self.target))

    def certainty(self, nodes: Array, answers: Array) -> dict[str, Array]:
        """Return how far some nodes' rows bear out their answers: as the `share` that have it, or as their `std`."""
        return self.flat.stats.certainty(nodes, answers)

    def answers(self, target: Target | None = None) -> Array:
        """Return every node's `answer`."""
        return self.flat.stats.answers(target or self.target)

    def values(self, table: NodeValues, nodes: Any = None) -> Array:
        """Return nodes by outputs: one table's values at these nodes, or at all of them."""
        nodes = np.array(np.arange(len(self)) if nodes is None else nodes, dtype=np.uint32, ndmin=1)
        if len(nodes) and nodes.max() >= len(self):
            raise IndexError(f"The tree has no node {nodes.max()}.")
        if isinstance(self.target, Quantity):
            return smoothed_means(self.flat, self.smoothing_in(table))[nodes, None]
        return values_at(self.flat, table, nodes, len(self.target))

    def smoothing_in(self, table: NodeValues) -> float:
        return table.correction_smoothing if self.growth.corrects else table.smoothing

    @property
    def leaves(self) -> Array:
        """Whether each node is a leaf."""
        return np.asarray(self.flat.nodes["kind"] == layout.LEAF)

    @property
    def n_children(self) -> Array:
        return np.diff(self.flat.nodes["child"].astype(np.int64), append=len(self))

    @cached_property
    def parents(self) -> Array:
        """Each node's parent; -1 for the root."""
        return np.r_[-1, self.flat.parents[1:].astype(np.int64)]

    def levels(self) -> Iterator[slice]:
        """The nodes at each depth in turn."""
        start, end = 0, 1
        while start < end:
            yield slice(start, end)
            start, end = end, self.children(end - 1).stop

    @cached_property
    def depths(self) -> Array:
        widths = [level.stop - level.start for level in self.levels()]
        return np.repeat(np.arange(len(widths)), widths)

    def sum_below(self, values: Array) -> Array:
        """For each node, the sum of these values over its subtree, itself included."""
        sums = values.copy()
        for level in list(self.levels())[:0:-1]:
            np.add.at(sums, self.parents[level], sums[level].copy())
        return sums

    @cached_property
    def sizes(self) -> Array:
        """The number of nodes in each node's subtree."""
        return self.sum_below(np.ones(len(self), dtype=np.int64))

    @cached_property
    def preorder(self) -> Array:
        """Each node's position in a depth-first walk, in which a subtree is one unbroken run."""
        indices = np.zeros(len(self), dtype=np.int64)
        before = np.cumsum(self.sizes) - self.sizes
        for level in list(self.levels())[1:]:
            parents = self.parents[level]
            indices[level] = indices[parents] + 1 + before[level] - before[self.flat.nodes["child"][parents]]
        return indices

    def impurity_removed(self) -> Array:
        """Return, for each split in turn, its node's impurity less its children's, each times its weight."""
        costs, splits = self.impurities(self.criterion.impurity) * self.weights, ~self.leaves
        return np.asarray(np.maximum(costs[splits] - np.add.reduceat(costs, self.flat.nodes["child"][splits]), 0))

    def importances(self) -> Array:
        """Return each column's share of all the impurity that the splits removed."""
        totals = np.bincount(
            self.schema.sources[self.features[~self.leaves]], self.impurity_removed(), len(self.schema.columns)
        )
        return totals / (totals.sum() or 1.0)


def single_leaf(schema: Schema, target: Classes, vote: int) -> Tree:
    """Return a tree that gives every row one class."""
    nodes, classes, none = np.zeros(1, layout.NODE), np.array([vote], np.uint16), np.empty(0, np.uint32)
    nodes["child"], nodes["kind"], nodes["stop"] = 1, layout.LEAF, layout.BY_HAND
    stats = ClassCounts(classes, np.array([0, 1], np.uint32), classes, np.ones(1, np.float32))
    flat = FlatTree(nodes, np.zeros(1, np.uint32), np.ones(1, np.uint32), stats, none, none)
    return Tree(flat, schema, target, GrowthParams())


def with_variances_of_leaves(tree: Tree) -> Tree:
    """For an imported tree that recorded no variances. All that is known of one is how the leaves below it differ."""
    weights, offsets = tree.weights * tree.leaves, tree.means - tree.means[0]
    mean, mean_square = (tree.sum_below(weights * offsets**power) / tree.weights for power in (1, 2))
    stats = tree.flat.moments._replace(variance=(mean_square - mean**2).clip(0) * ~tree.leaves)
    return replace(tree, flat=tree.flat._replace(stats=stats))
