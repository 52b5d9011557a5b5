"""Kernels do not check bounds, so every index of a tree is checked here before one sees it."""

import numpy as np

from ...arrays import Array
from ...targets import Quantity, Target
from ...targets.quantity import LARGEST
from ...trees.plain_arrays import STOP_CODES, Arrays, owners, starts
from .archive import require

NUMERIC = -1  # in place of a column's number of categories
HEAVIEST = 1e300  # a thousand such weights still have a finite sum
WIDEST = 4 * LARGEST  # a correction learns differences between values


def check_tree(arrays: Arrays, n_categories: Array, target: Target) -> None:
    """Each check may rely on those before it."""
    _check_shape(arrays)
    _check_tests(arrays, n_categories)
    _check_categories(arrays, n_categories)
    if isinstance(target, Quantity):
        _check_moments(arrays)
    else:
        _check_classes(arrays, len(target))


def _check_shape(arrays: Arrays) -> None:
    n_children, n_rows, stops = arrays["node_children"], arrays["node_rows"], arrays["node_stop"]
    first_child, splits = 1 + starts(n_children), np.flatnonzero(n_children)
    # Every node but the root is then the child of exactly one earlier node, so no path can loop.
    require(first_child[-1] == len(n_children), "its nodes do not make a tree")
    require((first_child[splits] > splits) & (n_children[splits] >= 2), "its nodes do not make a tree")
    below = np.add.reduceat(n_rows, first_child[splits], dtype=np.int64)
    require(n_rows.all() and (below == n_rows[splits]).all(), "its counts of rows do not add up")
    require((stops < len(STOP_CODES)) & ((stops == 0) == (n_children > 0)), "a leaf's reason is not valid")


def _check_tests(arrays: Arrays, n_categories: Array) -> None:
    n_children, columns = arrays["node_children"], arrays["node_column"]
    splits = n_children > 0
    require(np.where(splits, (columns >= 0) & (columns < len(n_categories)), columns == -1), "a node names no column")
    numeric = splits & (n_categories[columns] == NUMERIC)
    require(n_children[numeric] == 2, "a threshold has more than two branches")
    require(arrays["node_threshold"] > -np.inf, "a threshold is not a number")
    require(arrays["node_missing_branch"] | arrays["node_saw_missing"] <= numeric, "missing numbers have no branch")
    require(arrays["node_missing_branch"][arrays["node_threshold"] == np.inf], "a branch can take no row")
    require((arrays["node_categories"] > 0) == (splits & ~numeric), "a node's test does not suit its column")


def _check_categories(arrays: Arrays, n_categories: Array) -> None:
    n_children, counts = arrays["node_children"], arrays["node_categories"]
    owner, code, branch = owners(counts), arrays["category_code"], arrays["category_branch"]
    require(code <= n_categories[arrays["node_column"][owner]], "a branch names no category")
    require(_ascend_in_each_node(code, owner), "a node's categories are out of order")
    require(branch < n_children[owner], "a category names no branch")
    reached = np.bincount(starts(n_children)[owner] + branch, minlength=len(counts) - 1) > 0
    require(reached == np.repeat(counts > 0, n_children), "a branch has no category")


def _check_classes(arrays: Arrays, n_classes: int) -> None:
    counts, classes, weights = arrays["node_classes"], arrays["mix_class"], arrays["mix_weight"]
    owner = owners(counts)
    require(classes < n_classes, "a node holds an unknown class")
    require(_ascend_in_each_node(classes, owner), "a node's classes are out of order")
    require((weights > 0) & (weights < HEAVIEST), "a class's weight is not a positive number")
    holds_its_prediction = np.bincount(owner[classes == arrays["node_prediction"][owner]], minlength=len(counts))
    require(holds_its_prediction, "a node predicts a class that it does not hold")


def _check_moments(arrays: Arrays) -> None:
    weights, variances = arrays["node_weight"], arrays["node_variance"]
    require((weights > 0) & (weights < HEAVIEST), "a node's weight is not a positive number")
    require(np.abs(arrays["node_mean"]) <= WIDEST, "a node's mean is not valid")
    require((variances >= 0) & (variances <= WIDEST**2), "a node's variance is not valid")


def _ascend_in_each_node(values: Array, owner: Array) -> Array:
    return np.asarray((values[1:] > values[:-1]) | (owner[1:] > owner[:-1]))
