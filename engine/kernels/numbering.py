"""Renumber a grown tree breadth first. Growth goes depth first, because a subtree's rows then stay in the cache."""

from .jit import kernel
from .layout import Array, Sapling


@kernel
def number_breadth_first(
    tree: Sapling,
    nodes: Array,
    n_rows: Array,
    predictions: Array,
    mix_start: Array,
    mix_class: Array,
    mix_weight: Array,
) -> None:
    """Copy the sapling into the other arrays. Until its turn comes, a node's `child` holds its old number."""
    nodes[0].child = 0
    n_queued, n_mixed = 1, 0
    for new in range(len(nodes)):
        old = nodes[new].child
        summary = tree.summaries[old]
        nodes[new] = tree.nodes[old]
        for branch in range(summary.n_children):
            nodes[n_queued + branch].child = tree.nodes[old].child + branch
        nodes[new].child = n_queued
        n_queued += summary.n_children

        n_rows[new], predictions[new], mix_start[new] = summary.n_rows, summary.prediction, n_mixed
        for i in range(summary.mix, summary.mix + summary.n_classes):
            mix_class[n_mixed], mix_weight[n_mixed] = tree.mix_class[i], tree.mix_weight[i]
            n_mixed += 1
    mix_start[len(nodes)] = n_mixed
