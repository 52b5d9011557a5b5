"""A single tree's accuracy on labelled rows: node by node, and stopped at each depth."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array
from ..targets import Target
from ..trees.routing import RowIndex
from ..trees.tree import Tree


class RoutedRows:
    """A tree with some labelled rows sent down it.

    `actual` has each row's class. `reached` counts the rows that pass through each node, and `right` those
    that have the class that it answers.
    """

    def __init__(self, tree: Tree, X: Any, y: Any, target: Target | None = None) -> None:
        self.tree, self.index = tree, RowIndex(tree, X)
        stops = self.index.stops
        self.actual = tree.target.encode(y, len(stops))
        predictions = tree.answers(target or tree.target).astype(np.int64)
        self.reached = tree.sum_below(np.bincount(stops, minlength=len(tree)))
        self._right_at_stop = np.bincount(stops[self.actual == predictions[stops]], minlength=len(tree))
        # Sorted by class and then depth first, one class's rows below a node are a single run.
        keys = np.sort(self.actual * len(tree) + tree.preorder[stops])
        starts = predictions * len(tree) + tree.preorder
        self.right = np.searchsorted(keys, starts + tree.sizes) - np.searchsorted(keys, starts)
        self.accuracy = float(self._right_at_stop.sum() / len(stops))

    def accuracy_by_depth(self) -> Array:
        """From depth 0 on: the accuracy of the tree with every node at that depth made a leaf."""
        depths = self.tree.depths
        stopped = np.bincount(depths, self._right_at_stop)
        return np.asarray((np.bincount(depths, self.right) + np.cumsum(stopped) - stopped) / self.reached[0])

    def best_depth(self) -> int:
        """Return the least depth, with at least one split if the tree has any, at which accuracy peaks."""
        accuracies = self.accuracy_by_depth()
        return 1 + int(np.argmax(accuracies[1:])) if len(accuracies) > 1 else 0


def compare_trees(routed: Mapping[str, Mapping[str, RoutedRows]]) -> pd.DataFrame:
    """A row a named tree: nodes, leaves, depth, and its accuracy on each named set of rows."""

    def summary(on_rows: Mapping[str, RoutedRows]) -> dict[str, float]:
        tree = next(iter(on_rows.values())).tree
        size = {"nodes": len(tree), "leaves": tree.n_leaves, "depth": int(tree.depths[-1])}
        return size | {rows: each.accuracy for rows, each in on_rows.items()}

    return pd.DataFrame([summary(on_rows) for on_rows in routed.values()], index=list(routed))
