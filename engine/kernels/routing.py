"""Send rows down a finished tree.

Rows go down in a party, each taking one step in turn. No step jumps on the row's value, so the processor overlaps many.
"""

from typing import Any, NamedTuple

import numpy as np

from .jit import kernel, pick, step
from .layout import LIST, MASK, MASK_BITS, MISSING_RIGHT, Array

PARTY = 64
STEPS_A_ROUND = 4  # between rounds, rows that have stopped give their places to new ones
WALKER = np.dtype([("node", "u4"), ("row", "u4"), ("first_cell", "u4")], align=True)

u64 = np.uint64


class Routes(NamedTuple):
    """The part of a tree that routing reads."""

    nodes: Array
    list_code: Array
    list_branch: Array


class Kinds(NamedTuple):
    """What a block's cells hold. A step skips the tests that no cell needs."""

    numbers: bool
    missing_numbers: bool
    categories: bool


@step
def _listed_branch(tree: Routes, test: int, code: int) -> Any:
    """-1 if the category has no branch."""
    low = test >> 32
    high = low + (test & 0xFFFFFFFF) - 1
    while low < high:
        middle = (low + high) >> 1
        is_below = tree.list_code[u64(middle)] < code
        low, high = pick(is_below, middle + 1, low), pick(is_below, high, middle)
    return np.int64(tree.list_branch[u64(low)]) if tree.list_code[u64(low)] == code else -1


@step
def _next_node(tree: Routes, cells: Array, kinds: Kinds, walker: Any) -> Any:
    """The child that a row moves to, or its own node if it stops there. A leaf reads as a mask with no category."""
    node, here = tree.nodes[walker.node], np.int64(walker.node)
    cell, child = cells[u64(walker.first_cell) + u64(node.feature)], np.int64(node.child)
    target = here
    if kinds.categories:
        if node.kind == LIST:
            branch = _listed_branch(tree, node.test, cell)
            return pick(branch < 0, here, child + branch)
        bits = node.test >> (cell & 63)
        target = pick(bits & 1 != 0, child, pick(bits & (1 << MASK_BITS) != 0, child + 1, here))
    if kinds.numbers:
        value = np.int64(cell).view(np.float64)
        right = np.int64(value > np.int64(node.test).view(np.float64))
        if kinds.missing_numbers:
            right = pick(value != value, node.kind & MISSING_RIGHT, right)
        target = pick(node.kind < MASK, child + right, target)
    return target


@step
def _walk(tree: Routes, cells: Array, width: int, kinds: Kinds, rows: Array, party: Array, stops: Array) -> None:
    n_walking = n_started = 0
    while n_walking or n_started < len(rows):
        for row in rows[n_started : n_started + len(party) - n_walking]:
            walker = party[u64(n_walking)]
            walker.node, walker.row, walker.first_cell = 0, row, row * width
            n_walking, n_started = n_walking + 1, n_started + 1
        for _ in range(STEPS_A_ROUND - 1):
            for i in range(n_walking):
                party[i].node = _next_node(tree, cells, kinds, party[i])
        n_kept = 0
        for i in range(n_walking):
            walker, kept = party[i], party[u64(n_kept)]
            stops[walker.row] = target = _next_node(tree, cells, kinds, walker)
            n_kept += target != walker.node
            kept.node, kept.row, kept.first_cell = target, walker.row, walker.first_cell
        n_walking = n_kept


@kernel
def route(tree: Routes, cells: Array, width: int, kinds: Kinds, rows: Array, party: Array, stops: Array) -> None:
    """Set `stops[row]` to the node at which each of the rows stops. `cells` holds `width` of them a row.

    The kinds are spelt out as constants so that each case is compiled without the tests that it skips.
    """
    if kinds.missing_numbers:
        _walk(tree, cells, width, Kinds(True, True, True), rows, party, stops)
    elif kinds.numbers and kinds.categories:
        _walk(tree, cells, width, Kinds(True, False, True), rows, party, stops)
    elif kinds.numbers:
        _walk(tree, cells, width, Kinds(True, False, False), rows, party, stops)
    else:
        _walk(tree, cells, width, Kinds(False, False, True), rows, party, stops)
