"""Send rows down a finished tree.

Rows go down in a batch, each taking one step in turn. No step jumps on the row's value, so the processor overlaps many.
The rest of the time would go in waiting for memory, so rows and nodes are fetched before their turn.
"""

from typing import Any, NamedTuple

import numpy as np

from ..arrays import Array
from .jit import i64, kernel, pick, prefetch, step, u64
from .layout import LIST, MASK, MASK_BITS, MISSING_RIGHT

BATCH = 96
ROWS_AHEAD = 24  # a row's cells are fetched this long before it starts
MOST_FETCHED = 64  # cells; a longer row is mostly never read
STEPS_A_ROUND = 4  # between rounds, rows that have stopped are replaced by new ones
NO_MASK = -1  # no category can go both ways
POSITION = np.dtype([("node", "u4"), ("row", "u4"), ("first_cell", "u8")], align=True)


class Routes(NamedTuple):
    """The part of a tree that routing reads."""

    nodes: Array
    list_code: Array
    list_branch: Array
    list_mask: Array  # see `fill_list_masks`; it may be empty


class CellKinds(NamedTuple):
    """What a block's cells may hold. A step skips the tests that no cell needs."""

    numbers: bool
    missing_numbers: bool  # NaN, or an infinity
    categories: bool


class StridedCells(NamedTuple):
    """A block's cells, wherever they lie in memory: a category's code, or the bits of a float64."""

    values: Array  # int64, read-only
    row_stride: int
    column_stride: int
    kinds: CellKinds


@kernel
def fill_list_masks(tree: Routes) -> None:
    """Give each LIST node a mask for every 32 codes, as far as its stretch of the lists has room, to spare a search.

    A node with more than two branches gets NO_MASK.
    """
    for node in tree.nodes:
        if node.kind == LIST:
            start, count = node.test >> 32, node.test & 0xFFFFFFFF
            for i in range(start, start + count):
                word, bit = tree.list_code[i] // MASK_BITS, tree.list_code[i] % MASK_BITS
                if tree.list_branch[i] > 1:
                    for each in range(start, start + count):
                        tree.list_mask[each] = NO_MASK
                    break
                if word < count:
                    tree.list_mask[start + word] |= np.int64(1) << np.int64(bit + MASK_BITS * tree.list_branch[i])


@step
def _list_mask(tree: Routes, test: int, code: int) -> Any:
    word = u64(code) // u64(MASK_BITS)
    return tree.list_mask[u64(test >> 32) + word] if len(tree.list_mask) and word < u64(test & 0xFFFFFFFF) else NO_MASK


@step
def listed_branch(tree: Routes, test: int, code: int) -> Any:
    """Return the branch of a category at a LIST node, or -1 if it has none."""
    low, count = test >> 32, test & 0xFFFFFFFF
    while count > 1:
        half = count >> 1
        low = pick(tree.list_code[u64(low + half)] <= code, low + half, low)
        count -= half
    return pick(tree.list_code[u64(low)] == code, i64(tree.list_branch[u64(low)]), -1)


@step
def _next_node(tree: Routes, cells: StridedCells, kinds: CellKinds, position: Any) -> Any:
    """Return the child that a row moves to, or its own node if it stops. A leaf reads as a mask with no category."""
    node, here = tree.nodes[position.node], i64(position.node)
    cell = cells.values[position.first_cell + u64(node.feature) * u64(cells.column_stride)]
    child, target = i64(node.child), here
    if kinds.categories:
        bits = node.test >> (cell & 63)
        if node.kind == LIST:
            mask = _list_mask(tree, node.test, cell)
            if mask == NO_MASK:
                branch = listed_branch(tree, node.test, cell)
                return pick(branch < 0, here, child + branch)
            bits = mask >> (cell & (MASK_BITS - 1))
        target = pick(bits & 1 != 0, child, pick(bits & (1 << MASK_BITS) != 0, child + 1, here))
    if kinds.numbers:
        value = i64(cell).view(np.float64)
        right = i64(value > i64(node.test).view(np.float64))
        if kinds.missing_numbers:
            right = pick(value - value != 0, node.kind & MISSING_RIGHT, right)
        target = pick(node.kind < MASK, child + right, target)
    return target


@step
def _fetch_row(cells: StridedCells, row: int) -> None:
    if cells.row_stride <= MOST_FETCHED:
        for cell in range(0, cells.row_stride + 7, 8):  # a cache line holds eight
            prefetch(cells.values, row * cells.row_stride + cell)


@step
def _walk(tree: Routes, cells: StridedCells, kinds: CellKinds, rows: Array, batch: Array, stops: Array) -> None:
    n_walking = n_started = i64(0)
    while n_walking or n_started < len(rows):
        while n_walking < len(batch) and n_started < len(rows):
            position, row = batch[u64(n_walking)], rows[u64(n_started)]
            position.node, position.row, position.first_cell = 0, row, row * cells.row_stride
            _fetch_row(cells, rows[u64(min(n_started + ROWS_AHEAD, len(rows) - 1))])
            n_walking, n_started = n_walking + 1, n_started + 1
        for _ in range(STEPS_A_ROUND - 1):
            for i in range(n_walking):
                batch[i].node = target = _next_node(tree, cells, kinds, batch[i])
                prefetch(tree.nodes, target)
        n_kept = i64(0)
        for i in range(n_walking):
            position, kept = batch[i], batch[u64(n_kept)]
            stops[position.row] = target = _next_node(tree, cells, kinds, position)
            prefetch(tree.nodes, target)
            n_kept += target != position.node
            kept.node, kept.row, kept.first_cell = target, position.row, position.first_cell
        n_walking = n_kept


@step
def route_rows(tree: Routes, cells: StridedCells, rows: Array, batch: Array, stops: Array) -> None:
    """Set `stops[row]` to the node at which each of the rows stops.

    The kinds are spelt out as constants so that each case is compiled without the tests that it skips.
    """
    if cells.kinds.missing_numbers:
        _walk(tree, cells, CellKinds(True, True, True), rows, batch, stops)
    elif cells.kinds.numbers and cells.kinds.categories:
        _walk(tree, cells, CellKinds(True, False, True), rows, batch, stops)
    elif cells.kinds.numbers:
        _walk(tree, cells, CellKinds(True, False, False), rows, batch, stops)
    else:
        _walk(tree, cells, CellKinds(False, False, True), rows, batch, stops)


@kernel
def route(tree: Routes, cells: StridedCells, rows: Array, batch: Array, stops: Array) -> None:
    """Route rows down one tree. The first picture waits for this to compile, so it has one case for all kinds."""
    _walk(tree, cells, CellKinds(True, True, True), rows, batch, stops)
