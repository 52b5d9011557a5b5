"""Choose which of a full tree's splits a leaf limit keeps, and score each limit on held-out rows."""

from typing import NamedTuple

import numpy as np

from .jit import kernel, step
from .layout import Array


class Splits(NamedTuple):
    """A full tree's nodes, as best-first growth sees them."""

    ranks: Array  # int64: a split's place when all are sorted from the best down; -1 for one that must be made
    first_children: Array  # int64, with one more at the end: node i's children run up to node i + 1's first
    benefits: Array  # int64: the held-out weight that is right with the split made, less that without it


@step
def _push(heap: Array, size: int, key: int) -> None:
    place = size
    while place and heap[(place - 1) >> 1] > key:
        heap[place] = heap[(place - 1) >> 1]
        place = (place - 1) >> 1
    heap[place] = key


@step
def _pop(heap: Array, size: int) -> int:
    least, key, place = heap[0], heap[size - 1], np.int64(0)
    while 2 * place + 2 < size:
        child = 2 * place + 1 + (heap[2 * place + 2] < heap[2 * place + 1])
        if key <= heap[child]:
            break
        heap[place], place = heap[child], child
    heap[place] = key
    return least


@kernel
def split_best_first(splits: Splits, limits: Array, heap: Array, is_split: Array, totals: Array) -> None:
    """For each leaf limit, add the benefits of the splits made to `totals`. `is_split` marks those made under any."""
    for place in range(len(limits)):
        heap[0], size, n_leaves = splits.ranks[0] << 32, 1, 1
        while size and (n_leaves < limits[place] or heap[0] < 0):
            node = _pop(heap, size) & 0xFFFFFFFF
            size -= 1
            first, end = splits.first_children[node], splits.first_children[node + 1]
            if first == end or (n_leaves + end - first - 1 > limits[place] and splits.ranks[node] >= 0):
                continue
            is_split[node] = True
            totals[place] += splits.benefits[node]
            n_leaves += end - first - 1
            for child in range(first, end):
                if splits.first_children[child] < splits.first_children[child + 1]:
                    _push(heap, size, splits.ranks[child] << 32 | child)
                    size += 1


@kernel
def add_benefits(
    parents: Array, predictions: Array, stops: Array, labels: Array, weights: Array, benefits: Array
) -> None:
    """Credit each split on a row's path with the row's weight if it puts the row right, and debit it if wrong."""
    for row in range(len(stops)):
        node, label = np.int64(stops[row]), labels[row]
        while node:
            parent = np.int64(parents[node])
            benefits[parent] += weights[row] * (
                np.int64(predictions[node] == label) - np.int64(predictions[parent] == label)
            )
            node = parent
