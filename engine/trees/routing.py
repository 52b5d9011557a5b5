"""Send a table's rows down trees, a block at a time."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from ..arrays import Array
from ..encoding import Schema, as_frame
from ..kernels.routing import PARTY, WALKER, Kinds, Routes, route
from ..kernels.tallying import add_shares
from ..threads import count_threads, in_threads
from .tree import FlatTree, Tree

Result = TypeVar("Result")

_BLOCK_ROWS = 30_000  # enough to pay for bringing a tree into the cache
_BLOCK_CELLS = 4_000_000
_LEAST_SHARED = 500  # fewer rows than this are not worth a thread


@dataclass(frozen=True, eq=False)
class Block:
    """Some rows, ready to be routed."""

    cells: Array  # int64, rows by columns: a category's code, or the bits of a float64
    kinds: Kinds

    def __len__(self) -> int:
        return len(self.cells)


class EncodedTable:
    """A table read as a model's columns."""

    def __init__(self, schema: Schema, X: Any, model: str = "the model") -> None:
        frame = schema.select(as_frame(X), model)
        self.n_rows = len(frame)
        read = [column.read(values) for column, values in schema.pair(frame)]
        numbers = [values for column, values in zip(schema.columns, read, strict=True) if column.numeric]
        self._kinds = Kinds(bool(numbers), any(np.isnan(each).any() for each in numbers), len(numbers) < len(read))
        self._columns = [values.view(np.int64) if values.dtype.kind == "f" else values for values in read]

    def block(self, rows: slice = slice(None)) -> Block:
        by_column = np.array([column[rows] for column in self._columns], dtype=np.int64)
        return Block(np.ascontiguousarray(by_column.T), self._kinds)

    def map_blocks(
        self, function: Callable[[slice, Block], Result], n_jobs: int | None, width: int = 1
    ) -> list[Result]:
        """Call `function(rows, block)` on each block. It may hold `width` numbers a row, and memory stays bounded."""
        most = min(_BLOCK_ROWS, _BLOCK_CELLS // max(width, len(self._columns)))
        n_threads = max(1, min(count_threads(n_jobs), self.n_rows // _LEAST_SHARED))
        n_blocks = n_threads * max(1, -(-self.n_rows // (most * n_threads)))

        def run(place: int) -> Result:
            rows = slice(place * self.n_rows // n_blocks, (place + 1) * self.n_rows // n_blocks)
            return function(rows, self.block(rows))

        return in_threads(run, range(n_blocks), n_threads)


def stops_in_block(flat: FlatTree, block: Block, rows: Array | None = None) -> Array:
    """The node at which each row stops. If `rows` are given, the others stay at the root."""
    stops = np.zeros(len(block), dtype=np.uint32)
    rows = np.arange(len(block), dtype=np.uint32) if rows is None else rows.astype(np.uint32)
    tree, party = Routes(flat.nodes, flat.list_code, flat.list_branch), np.empty(PARTY, dtype=WALKER)
    route(tree, block.cells.ravel(), block.cells.shape[1], block.kinds, rows, party, stops)
    return stops


def find_stops(tree: Tree, X: Any, model: str = "the model") -> Array:
    """A row stops at a leaf, or earlier where its category has no branch."""
    return np.concatenate(
        EncodedTable(tree.schema, X, model).map_blocks(lambda _, block: stops_in_block(tree.flat, block), 1)
    )


def add_class_shares(flat: FlatTree, stops: Array, totals: Array) -> None:
    add_shares(flat.mix_start, flat.mix_class, flat.mix_weight, stops, totals)


class RowIndex:
    """Which rows of a table pass through each node. A look-up costs nothing that grows with the table."""

    def __init__(self, tree: Tree, X: Any) -> None:
        self.tree = tree
        self.stops = find_stops(tree, X)
        places = tree.preorder[self.stops]
        self._rows = np.argsort(places, kind="stable")
        self._starts = np.r_[0, np.cumsum(np.bincount(places, minlength=len(tree)))]

    def rows_at(self, node: int) -> Array:
        """The rows' positions in the table, grouped by where they stop."""
        first = self.tree.preorder[node]
        return self._rows[self._starts[first] : self._starts[first + self.tree.sizes[node]]]
