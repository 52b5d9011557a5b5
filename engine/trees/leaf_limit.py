"""Best-first growth under a leaf limit.

A node's best split does not depend on the rest of the tree, so the limited tree is cut from the full one.
"""

import numpy as np

from ..arrays import Array
from ..kernels import layout
from ..kernels.sizing import Splits, split_best_first
from .pruning import collapse
from .tree import Tree


def best_first(tree: Tree, limits: Array, benefits: Array) -> tuple[Array, Array]:
    """Return which nodes are split under any of the limits, and the sum of the splits' benefits under each."""
    splits = Splits(_ranks(tree), np.r_[1, 1 + np.cumsum(tree.n_children)], benefits)
    is_split, totals = np.zeros(len(tree), dtype=bool), np.zeros((len(limits), benefits.shape[1]))
    split_best_first(splits, limits, np.empty(len(tree), dtype=np.int64), is_split, totals)
    return is_split, totals


def _ranks(tree: Tree) -> Array:
    """Rank the splits by the weighted impurity removed for each leaf added. A tie goes to the earlier node."""
    splits = np.flatnonzero(~tree.leaves)
    merits = tree.impurity_removed() / tree.weights[0] / (tree.n_children[splits] - 1)
    merits = tree.flat.stats.rounded(merits, splits)
    ranks = np.zeros(len(tree), dtype=np.int64)
    ranks[splits[np.argsort(-merits, kind="stable")]] = np.arange(len(splits))
    for override in tree.growth.overrides:  # what was decided by hand stays, whatever the limit
        ranks[tree.path(tree.follow(override.branch_path))] = -1
    return ranks


def limit_leaves(full: Tree, most: int) -> Tree:
    """Return the tree that best-first growth reaches with at most so many leaves."""
    if full.n_leaves <= most:
        return full
    is_split = best_first(full, np.array([most], dtype=np.int64), np.empty((len(full), 0)))[0]
    return collapse(full, ~is_split & ~full.leaves, layout.MAX_LEAF_NODES)
