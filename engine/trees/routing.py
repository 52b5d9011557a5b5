"""Send a table's rows down trees, a block at a time."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import as_strided

from ..arrays import Array
from ..encoding import MANY_COLUMNS, Column, Schema, as_frame
from ..kernels.routing import BATCH, POSITION, CellKinds, StridedCells, route
from ..threads import Progress, count_threads, in_threads
from .flat import FlatTree
from .tree import Tree

Result = TypeVar("Result")

_BLOCK_ROWS = 65_000  # enough to pay for bringing a tree into the cache
_BLOCK_CELLS = 4_000_000
_LEAST_SHARED = 500  # fewer rows than this are not worth a thread
_FIXED_AT_ONCE = 4


@dataclass(frozen=True, eq=False)
class Block:
    """Some rows, ready to be routed."""

    cells: Array  # int64, rows by columns, in either order: a category's code, or the bits of a float64
    kinds: CellKinds
    schema: Schema

    def __len__(self) -> int:
        return len(self.cells)

    def feature_cells(self) -> Array:
        """Return rows by features. The parts are derived anew, so whoever changes a date changes them with it."""
        columns = self.schema.columns
        parts = [
            cells.view(np.int64)
            for index in self.schema.with_parts
            for cells in columns[index].derive(self.cells[:, index].view(np.float64))
        ]
        return np.column_stack([self.cells, *parts]) if parts else self.cells

    def strided(self) -> StridedCells:
        """Return the features in the form that kernels take. Without derived parts, it is the same memory."""
        cells = self.feature_cells()
        cells = cells if min(cells.strides) >= 0 else cells.copy()
        (n_rows, n_columns), (by_row, by_column) = cells.shape, (stride // 8 for stride in cells.strides)
        length = (n_rows - 1) * by_row + (n_columns - 1) * by_column + 1 if n_rows else 0
        return StridedCells(as_strided(cells, (length,), (8,), writeable=False), by_row, by_column, self.kinds)


class EncodedTable:
    """A table read as a model's columns.

    With `only`, the indices of the columns that are needed, the others may be left as zeros, and blocks may be views
    of the caller's own table, infinities and all.
    """

    def __init__(self, schema: Schema, X: Any, only: Array | None = None) -> None:
        frame = as_frame(X)
        self.n_rows, self._n_columns, self._schema = len(frame), len(schema.columns), schema
        self._parts = schema.read(frame, only)
        numbers = [values for _, values in self._parts if values.dtype.kind == "f"]
        self._is_borrowed = only is not None and len(numbers) == 1 and numbers[0].shape[1:] == (self._n_columns,)
        has_gaps = self._is_borrowed or not all(np.isfinite(values).all() for values in numbers)
        self._kinds = CellKinds(bool(numbers), has_gaps, len(numbers) < len(self._parts) or bool(schema.with_parts))

    def block(self, rows: slice = slice(None)) -> Block:
        if self._is_borrowed:
            return Block(self._parts[0][1][rows].view(np.int64), self._kinds, self._schema)
        cells = np.zeros((len(range(self.n_rows)[rows]), self._n_columns), dtype=np.int64, order="F")
        for indices, values in self._parts:
            part = values[rows]
            if part.dtype.kind == "f":
                part = (np.where(np.isinf(part), np.nan, part) if self._kinds.missing_numbers else part).view(np.int64)
            if part.shape == cells.shape:
                return Block(part.copy(), self._kinds, self._schema)
            cells[:, indices] = part
        return Block(
            cells if self._n_columns > MANY_COLUMNS else np.ascontiguousarray(cells), self._kinds, self._schema
        )

    def map_blocks(
        self,
        function: Callable[[slice, Block], Result],
        n_jobs: int | None,
        width: int = 1,
        progress: Progress | None = None,
        fixed_blocks: bool = False,
    ) -> list[Result]:
        """Call `function(rows, block)` on each block. It may hold `width` numbers a row, and memory stays bounded.

        `fixed_blocks` are the same for any number of threads, so that a sum over them is too, to the last bit.
        """
        done: list[int] = []
        most = min(_BLOCK_ROWS, _BLOCK_CELLS // max(width, 1 if self._is_borrowed else self._n_columns))
        n_threads = max(1, min(count_threads(n_jobs), self.n_rows // _LEAST_SHARED))
        at_once = max(1, min(_FIXED_AT_ONCE, self.n_rows // _LEAST_SHARED)) if fixed_blocks else n_threads
        n_blocks = at_once * max(1, -(-self.n_rows // (most * at_once)))

        def run(index: int) -> Result:
            rows = slice(index * self.n_rows // n_blocks, (index + 1) * self.n_rows // n_blocks)
            result = function(rows, self.block(rows))
            if progress:
                done.append(rows.stop - rows.start)
                progress(sum(done), self.n_rows)
            return result

        return in_threads(run, range(n_blocks), n_threads)


def stops_in_block(flat: FlatTree, block: Block, rows: Array | None = None) -> Array:
    """The node at which each row stops. If `rows` are given, the others stay at the root."""
    stops = np.zeros(len(block), dtype=np.uint32)
    rows = np.arange(len(block), dtype=np.uint32) if rows is None else rows.astype(np.uint32)
    route(flat.routes(), block.strided(), rows, np.empty(BATCH, POSITION), stops)
    return stops


def find_stops(tree: Tree, X: Any) -> Array:
    """A row stops at a leaf, or earlier where its category has no branch."""
    only = tree.columns_tested if len(tree.schema.columns) > MANY_COLUMNS else None
    table = EncodedTable(tree.schema, X, only)
    return np.concatenate(table.map_blocks(lambda _, block: stops_in_block(tree.flat, block), 1))


class RowIndex:
    """Which rows of a table pass through each node. A look-up costs nothing that grows with the table."""

    def __init__(self, tree: Tree, X: Any) -> None:
        self.tree = tree
        self.stops = find_stops(tree, X)
        indices = tree.preorder[self.stops]
        self._rows = np.argsort(indices, kind="stable")
        self._starts = np.r_[0, np.cumsum(np.bincount(indices, minlength=len(tree)))]

    def rows_at(self, node: int) -> Array:
        """The rows' positions in the table, grouped by where they stop."""
        first = self.tree.preorder[node]
        return self._rows[self._starts[first] : self._starts[first + self.tree.sizes[node]]]


def as_cells(column: Column, values: Any) -> Array:
    """Return some values of a column, none of them missing, as a block holds them."""
    if column.numeric:
        return column.read(pd.Series(values)).view(np.int64)
    return column.read(pd.Series(values, dtype=object)).astype(np.int64)


def number_in(block: Block, column: int) -> float:
    """Return the first row's number in a numeric column."""
    return float(block.cells[0, column].view(np.float64))


def changed_copies(row: Block, columns: Array, cells: Array) -> Block:
    """Return copies of one row. `columns` and `cells` are copies by changes, and a column of -1 changes nothing."""
    copies = np.repeat(row.cells, len(columns), axis=0)
    copy, change = np.nonzero(columns >= 0)
    copies[copy, columns[copy, change]] = cells[copy, change]
    return replace(row, cells=copies)
