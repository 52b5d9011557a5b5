"""Renumber a grown tree breadth first. Growth goes depth first, because a subtree's rows then stay in the cache."""

from ..arrays import Array
from .jit import kernel, prefetch
from .layout import GrowingTree

AHEAD = 16  # queued nodes are fetched this long before their turn


@kernel
def number_breadth_first(
    tree: GrowingTree,
    nodes: Array,
    parents: Array,
    n_rows: Array,
    predictions: Array,
    class_start: Array,
    class_id: Array,
    class_weight: Array,
) -> None:
    """Copy the grown tree into the other arrays. Until its turn comes, a node's `child` holds its old number."""
    nodes[0].child = 0
    n_queued, n_weights = 1, 0
    for new in range(len(nodes)):
        if new + AHEAD < n_queued:
            prefetch(tree.nodes, nodes[new + AHEAD].child)
            prefetch(tree.summaries, nodes[new + AHEAD].child)
        old = nodes[new].child
        summary = tree.summaries[old]
        nodes[new] = tree.nodes[old]
        for branch in range(summary.n_children):
            nodes[n_queued + branch].child = tree.nodes[old].child + branch
            parents[n_queued + branch] = new
        nodes[new].child = n_queued
        n_queued += summary.n_children

        n_rows[new], predictions[new], class_start[new] = summary.n_rows, summary.prediction, n_weights
        for i in range(summary.class_start, summary.class_start + summary.n_classes):
            class_id[n_weights], class_weight[n_weights] = tree.class_id[i], tree.class_weight[i]
            n_weights += 1
    class_start[len(nodes)] = n_weights
