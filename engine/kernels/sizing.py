"""Choose which of a full tree's splits a leaf limit keeps, and score each limit on held-out rows."""

from typing import NamedTuple

from ..arrays import Array
from .jit import by_type, i64, kernel, step


class Splits(NamedTuple):
    """A full tree's nodes, as best-first growth sees them."""

    ranks: Array  # int64: a split's rank when all are sorted from the best down; -1 for one that must be made
    first_children: Array  # int64, with one more at the end: node i's children run up to node i + 1's first
    benefits: Array  # float64, nodes by measures: each measure with the split made, less that without it


@step
def _push(heap: Array, size: int, key: int) -> None:
    index = size
    while index and heap[(index - 1) >> 1] > key:
        heap[index] = heap[(index - 1) >> 1]
        index = (index - 1) >> 1
    heap[index] = key


@step
def _pop(heap: Array, size: int) -> int:
    least, key, index = heap[0], heap[size - 1], i64(0)
    while 2 * index + 2 < size:
        child = 2 * index + 1 + (heap[2 * index + 2] < heap[2 * index + 1])
        if key <= heap[child]:
            break
        heap[index], index = heap[child], child
    heap[index] = key
    return least


@kernel
def split_best_first(splits: Splits, limits: Array, heap: Array, is_split: Array, totals: Array) -> None:
    """For each leaf limit, add the benefits of the splits made to `totals`. `is_split` marks those made under any."""
    for index in range(len(limits)):
        heap[0], size, n_leaves = splits.ranks[0] << 32, 1, 1
        while size and (n_leaves < limits[index] or heap[0] < 0):
            node = _pop(heap, size) & 0xFFFFFFFF
            size -= 1
            first, end = splits.first_children[node], splits.first_children[node + 1]
            if first == end or (n_leaves + end - first - 1 > limits[index] and splits.ranks[node] >= 0):
                continue
            is_split[node] = True
            for measure in range(totals.shape[1]):
                totals[index, measure] += splits.benefits[node, measure]
            n_leaves += end - first - 1
            for child in range(first, end):
                if splits.first_children[child] < splits.first_children[child + 1]:
                    _push(heap, size, splits.ranks[child] << 32 | child)
                    size += 1


class NodeShares(NamedTuple):
    """What each node of a tree would answer as a leaf."""

    parents: Array
    predictions: Array
    class_start: Array
    class_id: Array
    shares: Array  # float64, in step with `class_id`


class NodeMeans(NamedTuple):
    parents: Array
    means: Array


@step
def _measure_number(tree: NodeMeans, node: int, label: float) -> tuple[float, float, float]:
    loss = (tree.means[node] - label) ** 2
    return 0.0, loss, loss * loss


@step
def _measure_class(tree: NodeShares, node: int, label: int) -> tuple[float, float, float]:
    """Return, for a row of this class that stops here: 1 if it is right, its Brier score, and that score squared."""
    brier = 1.0
    for i in range(tree.class_start[node], tree.class_start[node + 1]):
        brier += tree.shares[i] * (tree.shares[i] - (2 if tree.class_id[i] == label else 0))
    return 1.0 if tree.predictions[node] == label else 0.0, brier, brier * brier


_measure = by_type({NodeShares: _measure_class, NodeMeans: _measure_number})


@kernel
def add_benefits(
    tree: NodeShares | NodeMeans, stops: Array, labels: Array, weights: Array, benefits: Array, at_root: Array
) -> None:
    """Credit each split on a row's path with what it changes in the row's weighted measures."""
    for row in range(len(stops)):
        node = i64(stops[row])
        below = _measure(tree, node, labels[row])
        while node:
            node = i64(tree.parents[node])
            above = _measure(tree, node, labels[row])
            for measure in range(len(above)):
                benefits[node, measure] += weights[row] * (below[measure] - above[measure])
            below = above
        for measure in range(len(below)):
            at_root[measure] += weights[row] * below[measure]
