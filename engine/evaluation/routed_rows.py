"""A single tree's score on labelled rows: node by node, and stopped at each depth."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import TIE, Array
from ..metrics import Baseline, Residuals, baseline_of
from ..targets import Target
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
        self._answers = tree.answers(target)

    @cached_property
    def score(self) -> float:
        return self._score_of(self._answered)

    @cached_property
    def commonest(self) -> Baseline:
        return baseline_of(self._y)

    @cached_property
    def baseline(self) -> float:
        """The score of always answering these rows' commonest class, or the training rows' mean."""
        return self._score_of(self.tree.target.baseline_answer(self.actual))

    @property
    def beats_baseline(self) -> bool:
        return self.tree.target.score_sign * (self.score - self.baseline) > TIE * self.baseline

    def _score_of(self, answers: Array | float) -> float:
        target = self.tree.target
        return float(target.score(target.score_terms(answers, self.actual).mean()))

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
        return self._terms_by_node.astype(np.int64)

    @cached_property
    def _terms_by_node(self) -> Array:
        """The score's terms for each node's answer, summed over the rows that pass through it."""
        sums, nodes, actual = np.zeros(len(self.tree)), self.index.stops.astype(np.int64), self.actual
        while len(nodes):
            np.add.at(sums, nodes, self.tree.target.score_terms(self._answers[nodes], actual).astype(float))
            nodes, actual = self.tree.parents[nodes[nodes > 0]], actual[nodes > 0]
        return sums

    @cached_property
    def scores_by_depth(self) -> Array:
        """From depth 0 on: the score of the tree with every node at that depth made a leaf."""
        depths, target = self.tree.depths, self.tree.target
        stopped = np.bincount(depths[self.index.stops], target.score_terms(self._answered, self.actual), depths[-1] + 1)
        sums = np.bincount(depths, self._terms_by_node) + np.r_[0, np.cumsum(stopped)[:-1]]
        return np.asarray(target.score(sums / self.reached[0]))

    def best_depth(self) -> int:
        """Return the least depth, with at least one split if the tree has any, at which the score is best."""
        scores = self.scores_by_depth[1:]
        return 1 + int(np.argmax(self.tree.target.score_sign * scores)) if len(scores) else 0


def compare_trees(routed: Mapping[str, Mapping[str, RoutedRows]]) -> pd.DataFrame:
    """A row a named tree: nodes, leaves, depth, and its score on each named set of rows."""

    def summary(on_rows: Mapping[str, RoutedRows]) -> dict[str, float]:
        tree = next(iter(on_rows.values())).tree
        size = {"nodes": len(tree), "leaves": tree.n_leaves, "depth": int(tree.depths[-1])}
        return size | {rows: each.score for rows, each in on_rows.items()}

    return pd.DataFrame([summary(on_rows) for on_rows in routed.values()], index=list(routed))
