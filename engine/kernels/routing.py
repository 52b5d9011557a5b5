"""Send rows down a finished tree."""

from typing import Any

import numpy as np

from .jit import kernel, step
from .layout import LIST, MASK, MASK_BITS, MISSING_RIGHT, Array

BATCH = 128  # rows that go down together, a level at a time, so that the processor overlaps their steps


@step
def _listed_branch(test: int, code: int, list_code: Array, list_branch: Array) -> int:
    low = test >> 32
    high = low + (test & 0xFFFFFFFF) - 1
    while low < high:
        middle = (low + high) >> 1
        if list_code[middle] < code:
            low = middle + 1
        else:
            high = middle
    return np.int64(list_branch[low]) if list_code[low] == code else -1  # type: ignore[return-value]


@step
def _branch(node: Any, cell: int) -> Any:
    """The branch that a cell takes, or -1 if it stops here. A leaf reads as a mask with no category in it.

    Both readings are worked out and one is picked by arithmetic: a jump here would be mispredicted half the time.
    """
    value, threshold = np.int64(cell).view(np.float64), np.int64(node.test).view(np.float64)
    by_threshold = np.int64(value > threshold) | (np.int64(value != value) & node.kind & MISSING_RIGHT)
    bits = node.test >> (cell & (MASK_BITS - 1))
    by_mask = (bits & 1) + 2 * ((bits >> MASK_BITS) & 1) - 1
    return by_mask + np.int64(node.kind < MASK) * (by_threshold - by_mask)


@kernel
def route(nodes: Array, list_code: Array, list_branch: Array, cells: Array, stops: Array, moving: Array) -> None:
    """Set `stops[row]` to the node at which the row stops, for each row in `moving`, which is overwritten."""
    for start in range(0, len(moving), BATCH):
        batch = moving[start : start + BATCH]
        n_moving = len(batch)
        while n_moving:
            kept = 0
            for i in range(n_moving):
                row = batch[i]
                at = stops[row]
                node = nodes[at]
                cell = cells[node.feature, row]
                if node.kind == LIST:
                    branch = _listed_branch(node.test, cell, list_code, list_branch)
                else:
                    branch = _branch(node, cell)
                moves = np.int64(branch >= 0)
                stops[row] = at + moves * (node.child + branch - at)
                batch[np.uint64(kept)] = row
                kept += moves  # type: ignore[assignment]
            n_moving = kept
