"""Renumber a grown tree breadth first. Growth goes depth first, because a subtree's rows then stay in the cache."""

from typing import Any

from ..arrays import Array
from .jit import copy_record, i64, kernel, prefetch, step
from .layout import GrowingTree

AHEAD = 16  # queued nodes are fetched this long before their turn


@step
def _copy_node(tree: GrowingTree, nodes: Array, parents: Array, n_rows: Array, new: int, n_queued: int) -> Any:
    """Copy a node, queue its children, and return its old number. Until its turn comes, its `child` holds that."""
    if new + AHEAD < n_queued:
        prefetch(tree.nodes, nodes[new + AHEAD].child)
        prefetch(tree.summaries, nodes[new + AHEAD].child)
    old = nodes[new].child if new else 0
    copy_record(nodes[new], tree.nodes[old])
    for branch in range(tree.summaries[old].n_children):
        nodes[n_queued + branch].child = tree.nodes[old].child + branch
        parents[n_queued + branch] = new
    nodes[new].child, n_rows[new] = n_queued, tree.summaries[old].n_rows
    return old


@kernel
def number_class_tree(
    tree: GrowingTree,
    nodes: Array,
    parents: Array,
    n_rows: Array,
    predictions: Array,
    class_start: Array,
    class_id: Array,
    class_weight: Array,
) -> None:
    """Copy the grown tree into the other arrays."""
    n_queued, n_weights = i64(1), 0
    for new in range(len(nodes)):
        summary = tree.summaries[_copy_node(tree, nodes, parents, n_rows, new, n_queued)]
        n_queued += summary.n_children
        predictions[new], class_start[new] = summary.prediction, n_weights
        for i in range(summary.class_start, summary.class_start + summary.n_labels):
            class_id[n_weights], class_weight[n_weights] = tree.class_id[i], tree.class_weight[i]
            n_weights += 1
    class_start[len(nodes)] = n_weights


@kernel
def number_moment_tree(
    tree: GrowingTree,
    nodes: Array,
    parents: Array,
    n_rows: Array,
    grid: float,
    weight: Array,
    mean: Array,
    variance: Array,
) -> None:
    """The same for a numeric target, whose labels were multiplied by `grid`."""
    n_queued = i64(1)
    for new in range(len(nodes)):
        summary = tree.summaries[_copy_node(tree, nodes, parents, n_rows, new, n_queued)]
        n_queued += summary.n_children
        weight[new], mean[new], unit = summary.weight, summary.mean / grid, 1 / (summary.scale * grid)
        variance[new] = summary.cost / summary.weight * unit * unit
