"""Segments: how common one class is, or what a number comes to, among the rows that reach each leaf."""

import numpy as np
import pandas as pd
from scipy.special import betaincinv

from ..arrays import Array
from ..metrics.significance import CONFIDENCE
from ..targets import Target
from ..trees.tree import Tree

FEWEST_FOR_RANGE = 10  # rows; the middle 80% of fewer leaves none out
QUANTILES = {"median": 0.5, "low": 0.1, "high": 0.9}


def class_rates(tree: Tree, node: int) -> Array:
    """Return each class's share of a node's training rows, with any class weights taken out again."""
    weights = tree.class_weights(node)
    if tree.is_weighted:
        weights = weights / [weight or 1.0 for weight in tree.growth.class_weights or ()]
    return np.asarray(weights / weights.sum())


def leaf_rates(tree: Tree, stops: Array, actual: Array, positive: int) -> pd.DataFrame:
    """Return a row a leaf, indexed by node: n_rows, n_positive, rate, and lift, the rate over that of all the rows.

    `stops` has each row's node, and `actual` its class. A leaf that no row reaches has no rate. A row that
    stops early, at an unseen category, counts only among all rows.
    """
    is_positive = actual == positive
    n_rows, n_positive = (np.bincount(each, minlength=len(tree))[tree.leaves] for each in (stops, stops[is_positive]))
    return _rates(tree, n_rows, n_positive, float(is_positive.mean()))


def training_rates(tree: Tree, positive: int, target: Target | None = None) -> pd.DataFrame:
    """Return `leaf_rates` on the training rows, from the tree alone, with the `accuracy` of each leaf on them."""
    leaves, answers = np.flatnonzero(tree.leaves), tree.answers(target)
    rates = np.array([class_rates(tree, leaf)[[positive, answers[leaf]]] for leaf in leaves.tolist()])
    n_rows = tree.n_rows[leaves].astype(np.int64)
    n_positive = np.rint(rates[:, 0] * n_rows).astype(np.int64)
    return _rates(tree, n_rows, n_positive, n_positive.sum() / n_rows.sum()).assign(accuracy=rates[:, 1])


def surest_first(segments: pd.DataFrame) -> pd.DataFrame:
    """Return the segments by the least rate that their rows make likely, so that 2 of 2 comes after 70 of 100."""
    n_rows, n_positive = segments["n_rows"].to_numpy(), segments["n_positive"].to_numpy()
    least = betaincinv(np.maximum(n_positive, 1), n_rows - n_positive + 1, (1 - CONFIDENCE) / 2)
    return segments.iloc[np.lexsort((-n_rows, -np.where(n_positive > 0, least, 0)))]


def _rates(tree: Tree, n_rows: Array, n_positive: Array, overall: float) -> pd.DataFrame:
    leaves = pd.Index(np.flatnonzero(tree.leaves), name="node")
    table = pd.DataFrame({"n_rows": n_rows, "n_positive": n_positive}, leaves)
    rate = table["n_positive"] / table["n_rows"]
    return table.assign(rate=rate, lift=rate / overall)


def leaf_values(tree: Tree, stops: Array, actual: Array) -> pd.DataFrame:
    """Return a row a leaf, indexed by node: n_rows, and its rows' mean, median and middle 80%, `low` to `high`.

    The highest median comes first, but leaves with few of the rows come after all the others.
    """
    by_leaf, leaves = pd.Series(actual).groupby(stops), pd.Index(np.flatnonzero(tree.leaves), name="node")
    figures = {"mean": by_leaf.mean(), **{name: by_leaf.quantile(share) for name, share in QUANTILES.items()}}
    table = pd.DataFrame({"n_rows": np.bincount(stops, minlength=len(tree))[leaves], **figures}, leaves)
    return _highest_first(table, "median")


def training_values(tree: Tree) -> pd.DataFrame:
    """Return what the tree alone knows of its training rows: each leaf's n_rows, mean and standard deviation."""
    leaves = pd.Index(np.flatnonzero(tree.leaves), name="node")
    figures = {"n_rows": tree.n_rows.astype(np.int64), "mean": tree.means, "std": np.sqrt(tree.variances)}
    return _highest_first(pd.DataFrame({name: each[leaves] for name, each in figures.items()}, leaves), "mean")


def _highest_first(table: pd.DataFrame, figure: str) -> pd.DataFrame:
    return table.iloc[np.lexsort((-table[figure], table["n_rows"] < FEWEST_FOR_RANGE))]
