"""A single tree's score on labelled rows: node by node, and stopped at each depth."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import TIE, Array
from ..metrics import Baseline, Residuals, baseline_of
from ..targets import Quantity, Target
from ..trees.routing import RowIndex
from ..trees.tree import Tree


class RoutedRows:
    """A tree with some labelled rows sent down it. Its `score` is its accuracy or, for a number, its RMSE.

    `actual` has each row's class or value, and `reached` counts the rows that pass through each node.
    """

    def __init__(self, tree: Tree, X: Any, y: Any, target: Target | None = None) -> None:
        self.tree, self.index, self._y = tree, RowIndex(tree, X), y
        self.actual = tree.target.encode(y, len(self.index.stops))
        self.reached = tree.sum_below(np.bincount(self.index.stops, minlength=len(tree)))
        self._answers, self._is_number = tree.answers(target or tree.target), isinstance(tree.target, Quantity)

    @cached_property
    def score(self) -> float:
        return self.residuals.rmse if self._is_number else float(np.mean(self.actual == self._answered))

    @cached_property
    def commonest(self) -> Baseline:
        return baseline_of(self._y)

    @cached_property
    def baseline(self) -> float:
        """The score of always answering these rows' commonest class, or the training rows' mean."""
        return self.residuals.baseline.rmse if self._is_number else self.commonest.accuracy

    @property
    def beats_baseline(self) -> bool:
        return self.score < self.baseline * (1 - TIE) if self._is_number else self.commonest.is_beaten_by(self.score)

    @property
    def _answered(self) -> Array:
        return np.asarray(self._answers[self.index.stops])

    @cached_property
    def residuals(self) -> Residuals:
        return Residuals.of(self.actual, self._answered, self.tree.quantity.mean)

    def residuals_at(self, node: int) -> Residuals:
        """Return the misses of a node's mean, on the rows that pass through it. Some must."""
        actual = self.actual[self.index.rows_at(node)]
        return Residuals.of(actual, np.full(len(actual), self.tree.means[node]))

    @cached_property
    def right(self) -> Array:
        """The number of rows that pass through each node and have the class that it answers."""
        tree = self.tree
        # Sorted by class and then depth first, one class's rows below a node are a single run.
        keys = np.sort(self.actual * len(tree) + tree.preorder[self.index.stops])
        starts = self._answers.astype(np.int64) * len(tree) + tree.preorder
        return np.searchsorted(keys, starts + tree.sizes) - np.searchsorted(keys, starts)

    def _squares(self) -> Array:
        """Return the squared error of each node's mean, summed over the rows that pass through it."""
        squares, nodes, actual = np.zeros(len(self.tree)), self.index.stops.astype(np.int64), self.actual
        while len(nodes):
            np.add.at(squares, nodes, (actual - self._answers[nodes]) ** 2)
            nodes, actual = self.tree.parents[nodes[nodes > 0]], actual[nodes > 0]
        return squares

    @cached_property
    def scores_by_depth(self) -> Array:
        """From depth 0 on: the score of the tree with every node at that depth made a leaf."""
        depths = self.tree.depths
        at_nodes = self._squares() if self._is_number else self.right
        at_stops = self.residuals.errors**2 if self._is_number else self.actual == self._answered
        stopped = np.bincount(depths[self.index.stops], at_stops, depths[-1] + 1)
        means = (np.bincount(depths, at_nodes) + np.r_[0, np.cumsum(stopped)[:-1]]) / self.reached[0]
        return np.asarray(np.sqrt(means) if self._is_number else means)

    def best_depth(self) -> int:
        """Return the least depth, with at least one split if the tree has any, at which the score is best."""
        scores = self.scores_by_depth[1:]
        return 1 + int(np.argmin(scores) if self._is_number else np.argmax(scores)) if len(scores) else 0


def compare_trees(routed: Mapping[str, Mapping[str, RoutedRows]]) -> pd.DataFrame:
    """A row a named tree: nodes, leaves, depth, and its score on each named set of rows."""

    def summary(on_rows: Mapping[str, RoutedRows]) -> dict[str, float]:
        tree = next(iter(on_rows.values())).tree
        size = {"nodes": len(tree), "leaves": tree.n_leaves, "depth": int(tree.depths[-1])}
        return size | {rows: each.score for rows, each in on_rows.items()}

    return pd.DataFrame([summary(on_rows) for on_rows in routed.values()], index=list(routed))
