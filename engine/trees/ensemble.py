"""Several trees over the same columns and classes, and the one function that adds up their answers."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from ..arrays import Array
from ..encoding import MANY_COLUMNS, Schema, learn_profiles
from ..kernels.layout import MASK
from ..kernels.routing import BATCH, POSITION
from ..kernels.tallying import Walk, add_trees
from ..threads import Progress
from .node_stats import VOTES, NodeValues
from .routing import Block, EncodedTable, stops_in_block
from .tree import Tree
from .values import addresses_of, as_records, room_for_ancestors

Result = TypeVar("Result")
_EVERY_ROW, _NO_BALLOTS = np.empty((0, 0), dtype=bool), np.empty((0, 0), dtype=np.int16)
_MAJORITY = 0.5 + 1e-9  # of all the weight: a class with more than this wins, and not by a tie


class Ensemble:
    """Trees made ready to be walked together. Make it once and keep it."""

    def __init__(self, trees: Sequence[Tree]) -> None:
        self.trees = tuple(trees)
        self.schema, self.target = trees[0].schema, trees[0].target

    def __len__(self) -> int:
        return len(self.trees)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy finds its own trees' addresses."""
        return Ensemble, (self.trees,)

    @cached_property
    def _in_memory(self) -> tuple[Array, list[Array]]:
        """The trees' addresses, and the masks to which they point, which must live as long."""
        masks = [tree.flat.routes(with_masks=True).list_mask for tree in self.trees]
        addresses = addresses_of([tree.flat for tree in self.trees])
        addresses["list_mask"] = [mask.ctypes.data for mask in masks]
        return addresses, masks

    @cached_property
    def columns_tested(self) -> Array:
        """The indices of the columns that some tree splits on, ascending."""
        return np.unique(np.concatenate([tree.columns_tested for tree in self.trees]))

    def read_to_predict(self, X: Any) -> EncodedTable:
        """Like `read`, but a wide table is read no more than these trees need: its blocks are fit only for them."""
        is_wide = len(self.schema.columns) > MANY_COLUMNS
        return EncodedTable(self.schema, X, only=self.columns_tested if is_wide else None)

    def read(self, X: Any) -> EncodedTable:
        """Return a table's rows as these trees read them."""
        return EncodedTable(self.schema, X)

    def map_blocks(
        self,
        table: EncodedTable,
        function: Callable[[slice, Block], Result],
        n_jobs: int | None,
        n_tables: int = 1,
        progress: Progress | None = None,
        keeps_ballots: bool = False,
    ) -> list[Result]:
        """Call `function(rows, block)` on blocks whose totals take bounded memory. Progress is in rows."""
        for_ballots = len(self) // 2 if keeps_ballots else 0  # a ballot is much smaller than a total
        return table.map_blocks(function, n_jobs, n_tables * len(self.target) + for_ballots, progress)

    def with_schema(self, schema: Schema) -> "Ensemble":
        return Ensemble([replace(tree, schema=schema) for tree in self.trees])

    def profiled(self, frame: pd.DataFrame, counted: Array, n_jobs: int | None = None) -> "Ensemble":
        """Return the trees under a schema that remembers the values of the `counted` rows on which they grew."""
        splits = (tree.flat.nodes.compress(tree.flat.nodes["kind"] < MASK) for tree in self.trees)
        tests = [(nodes["feature"].copy(), nodes["test"].view(np.float64).copy()) for nodes in splits]
        tested, thresholds = map(np.concatenate, zip(*tests, strict=True))
        is_own = tested < len(self.schema.columns)
        numbers = self.schema.with_numbers_for_dates(frame)
        profiles = learn_profiles(numbers, self.schema.numeric, counted, tested[is_own], thresholds[is_own], n_jobs)
        return self.with_schema(replace(self.schema, profiles=profiles))

    def count_votes(self, block: Block, **options: Any) -> Array:
        """Return rows by classes: the number of trees that vote for each. The options are those of `totals`."""
        return np.asarray(self.totals(block, [VOTES], np.ones((1, len(self))), **options)[0])

    def stops(self, block: Block) -> Array:
        """Return trees by rows: the node at which each row stops."""
        return np.array([stops_in_block(tree.flat, block) for tree in self.trees])

    def totals(
        self,
        block: Block,
        tables: Sequence[NodeValues],
        weights: Array,
        *,
        asked: Array | None = None,
        ballots: Array | None = None,
        out: Array | None = None,
        decisive: bool = False,
    ) -> Array:
        """Return tables by rows by classes: the weighted sum of the values at which each row stops in each tree.

        Each of the `tables` of node values has its row of `weights`, which is tables by trees.
        `asked`, trees by rows, limits each tree to some rows. `ballots`, trees by rows, receives each tree's class,
        or -1 where it was not asked. The sums are added to `out` if that is given. With `decisive`, a row's sum may
        stop as soon as its largest class can no longer change.
        """
        n_rows, n_classes = len(block), len(self.target)
        totals = np.zeros((len(tables), n_rows, n_classes)) if out is None else out
        weights = np.array(weights, dtype=np.float64, order="C")
        for array, shape in (
            (block.cells, (n_rows, len(self.schema.columns))),
            (totals, (len(tables), n_rows, n_classes)),
            (weights, (len(tables), len(self))),
            (asked, (len(self), n_rows)),
            (ballots, (len(self), n_rows)),
        ):
            if array is not None and array.shape != shape:  # the kernel checks no bounds
                raise ValueError(f"An array has the shape {array.shape} where {shape} is needed.")
        if ballots is not None:
            ballots.fill(-1)
        may_stop = decisive and len(tables) == 1 and asked is None and ballots is None and out is None
        addresses, _masks = self._in_memory
        add_trees(
            addresses,
            block.strided(),
            as_records(tables),
            weights,
            _EVERY_ROW if asked is None else np.ascontiguousarray(asked, dtype=bool),
            _NO_BALLOTS if ballots is None else ballots,
            weights.sum() * _MAJORITY if may_stop else np.inf,
            Walk(np.arange(n_rows, dtype=np.uint32), np.empty(n_rows, dtype=np.uint32), np.empty(BATCH, POSITION)),
            room_for_ancestors(addresses, tables, n_rows, n_classes),
            totals,
        )
        return totals
