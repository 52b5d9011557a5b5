"""C4.5's error-based subtree replacement, and a table of what it removes."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import betaincinv

from ..arrays import Array
from ..kernels import layout
from .flat import parents_of
from .tree import Tree

SLACK = 0.1  # as in C4.5, a leaf is preferred unless it is expected to make this many more mistakes


def expected_errors(n_rows: Array, errors: Array, confidence: float) -> Array:
    """A pessimist's count of a leaf's mistakes: its rows times the upper binomial limit of its error rate."""
    pairs, indices = np.unique(n_rows + 1j * errors, return_inverse=True)  # most leaves are alike, and this is slow
    return np.asarray(n_rows * betaincinv(pairs.imag + 1, pairs.real - pairs.imag, 1 - confidence)[indices])


def expected_errors_by_node(tree: Tree, confidence: float) -> tuple[Array, Array, Array]:
    """For each node: its expected mistakes as a leaf, those of its pruned subtree, and whether the leaf replaces it."""
    n_rows = tree.flat.n_rows.astype(np.float64)
    as_leaf = expected_errors(n_rows, np.round(n_rows * (1 - tree.top_shares), 9), confidence)
    as_subtree = np.where(tree.leaves, as_leaf, 0.0)
    prunable = ~tree.leaves
    for override in tree.growth.overrides:  # what was decided by hand stays
        prunable[tree.path(tree.follow(override.branch_path))] = False
    replaced = np.zeros(len(tree), dtype=bool)
    for level in reversed(list(tree.levels())):
        replaced[level] = prunable[level] & (as_leaf[level] <= as_subtree[level] + SLACK)
        if level.start:
            np.add.at(as_subtree, tree.parents[level], np.where(replaced[level], as_leaf[level], as_subtree[level]))
    return as_leaf, as_subtree, replaced


def prune(tree: Tree, confidence: float) -> Tree:
    return collapse(tree, expected_errors_by_node(tree, confidence)[2], layout.PRUNED)


def collapse(tree: Tree, replaced: Array, reason: int) -> Tree:
    """Return the tree with the nodes marked in `replaced` made leaves, for this reason."""
    kept = np.ones(len(tree), dtype=bool)
    for level in list(tree.levels())[1:]:
        kept[level] = kept[tree.parents[level]] & ~replaced[tree.parents[level]]

    flat, nodes = tree.flat, tree.flat.nodes.copy()
    nodes[replaced] = 0, 0, 0, layout.LEAF, reason
    n_children = np.where(replaced, 0, tree.n_children)[kept]
    nodes = nodes[kept]
    nodes["child"] = 1 + np.cumsum(n_children) - n_children
    pruned = flat._replace(
        nodes=nodes, parents=parents_of(n_children), n_rows=flat.n_rows[kept], stats=flat.stats.of_nodes(kept)
    )
    return replace(tree, flat=pruned)


def pruned_away(full: Tree, confidence: float) -> pd.DataFrame:
    """Return a row for each subtree that becomes a leaf, the largest first. Nodes are numbered as in the full tree.

    `as_subtree` and `as_leaf` are the mistakes that pruning expects of it, with what lies below already pruned.
    """
    as_leaf, as_subtree, replaced = expected_errors_by_node(full, confidence)
    within_another = np.zeros(len(full), dtype=bool)
    for level in list(full.levels())[1:]:
        within_another[level] = within_another[full.parents[level]] | replaced[full.parents[level]]
    nodes = np.flatnonzero(replaced & ~within_another)
    table = pd.DataFrame(
        {
            "node": nodes,
            "n_removed": full.sizes[nodes] - 1,
            "n_rows": full.n_rows[nodes].astype(np.int64),
            "as_subtree": as_subtree[nodes],
            "as_leaf": as_leaf[nodes],
        }
    )
    return table.sort_values("n_removed", ascending=False, kind="stable", ignore_index=True)
