"""Several trees over the same columns and target, and the one function that adds up their answers."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from ..arrays import Array
from ..encoding import MANY_COLUMNS, Codes, Schema, learn_profiles, learn_ties
from ..kernels.averaging import TERM, Errors, add_each_smoothing, add_means
from ..kernels.layout import CORRECTION_SUM, MASK, SUM
from ..kernels.routing import BATCH, POSITION
from ..kernels.tallying import Walk, add_trees
from ..targets import Quantity
from ..threads import Progress
from .node_stats import VOTES, NodeValues
from .routing import Block, EncodedTable, stops_in_block
from .tree import Tree
from .values import addresses_of, as_records, room_for_ancestors, smoothed_means

Result = TypeVar("Result")
_EVERY_ROW, _NO_BALLOTS = np.empty((0, 0), dtype=bool), np.empty((0, 0), dtype=np.int16)
_NO_ERRORS = np.empty(0), np.empty(0)
_MAJORITY = 0.5 + 1e-9  # of all the weight: a class with more than this wins, and not by a tie


class Ensemble:
    """Trees made ready to be walked together. Make it once and keep it."""

    def __init__(self, trees: Sequence[Tree]) -> None:
        self.trees = tuple(trees)
        self.schema, self.target = trees[0].schema, trees[0].target
        self.corrects = np.array([tree.growth.corrects for tree in trees])
        self._means: dict[NodeValues, tuple[Array, list[Array]]] = {}
        self._lock = threading.Lock()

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
        return table.map_blocks(function, n_jobs, n_tables * self.target.n_totals + for_ballots, progress)

    def with_schema(self, schema: Schema) -> "Ensemble":
        return Ensemble([replace(tree, schema=schema) for tree in self.trees])

    def profiled(self, frame: pd.DataFrame, codes: Codes, counted: Array, n_jobs: int | None = None) -> "Ensemble":
        """Return the trees under a schema that remembers the values and ties of their `counted` training rows."""
        splits = (tree.flat.nodes.compress(tree.flat.nodes["kind"] < MASK) for tree in self.trees)
        tests = [(nodes["feature"].copy(), nodes["test"].view(np.float64).copy()) for nodes in splits]
        tested, thresholds = map(np.concatenate, zip(*tests, strict=True))
        is_own = tested < len(self.schema.columns)
        numbers = self.schema.with_numbers_for_dates(frame)
        profiles = learn_profiles(
            numbers, self.schema.numeric, counted, codes, tested[is_own], thresholds[is_own], n_jobs
        )
        ties = learn_ties(numbers, codes, counted, profiles, self.columns_tested)
        return self.with_schema(replace(self.schema, profiles=profiles, ties=ties))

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
        errors: tuple[Array, Array] | None = None,
    ) -> Array:
        """Return tables by rows by totals: the weighted sum of the values at which each row stops in each tree.

        Each of the `tables` of node values has its row of `weights`, which is tables by trees.
        `asked`, trees by rows, limits each tree to some rows. `ballots`, trees by rows, receives each tree's class,
        or -1 where it was not asked. The sums are added to `out` if that is given. With `decisive`, a row's sum may
        stop as soon as its largest class can no longer change.

        A regression forest has no ballots. Its `errors` are the rows' actual values, and an array to which each tree
        adds its squared errors by the first table.
        """
        n_rows, n_totals = len(block), self.target.n_totals
        totals = np.zeros((len(tables), n_rows, n_totals)) if out is None else out
        weights = np.array(weights, dtype=np.float64, order="C")
        for array, shape in (
            (block.cells, (n_rows, len(self.schema.columns))),
            (totals, (len(tables), n_rows, n_totals)),
            (weights, (len(tables), len(self))),
            (asked, (len(self), n_rows)),
            (ballots, (len(self), n_rows)),
            *(zip(errors, [(n_rows,), (len(self),)], strict=True) if errors else ()),
        ):
            if array is not None and array.shape != shape:  # the kernel checks no bounds
                raise ValueError(f"An array has the shape {array.shape} where {shape} is needed.")
        addresses, _masks = self._in_memory
        walk = Walk(np.arange(n_rows, dtype=np.uint32), np.empty(n_rows, dtype=np.uint32), np.empty(BATCH, POSITION))
        who = _EVERY_ROW if asked is None else np.ascontiguousarray(asked, dtype=bool)
        if isinstance(self.target, Quantity):
            terms, _values = self._terms(tables, weights)
            add_means(
                addresses, block.strided(), terms, self.target.mean, who, Errors(*errors or _NO_ERRORS), walk, totals
            )
            return totals
        if ballots is not None:
            ballots.fill(-1)
        may_stop = decisive and len(tables) == 1 and asked is None and ballots is None and out is None
        add_trees(
            addresses,
            block.strided(),
            as_records(tables),
            weights,
            who,
            _NO_BALLOTS if ballots is None else ballots,
            weights.sum() * _MAJORITY if may_stop else np.inf,
            walk,
            room_for_ancestors(addresses, tables, n_rows, n_totals),
            totals,
        )
        return totals

    def add_each_smoothing(self, index: int, block: Block, rows: Array, smoothings: Array, sums: Array) -> None:
        """Add one regression tree's answers to some of a block's rows, under each smoothing, to rows by smoothings."""
        flat, rows = self.trees[index].flat, rows.astype(np.uint32)
        stops, moments = stops_in_block(flat, block, rows), flat.moments
        add_each_smoothing(flat.parents, moments.weight, moments.mean, smoothings, rows, stops, sums)

    def _terms(self, tables: Sequence[NodeValues], weights: Array) -> tuple[Array, list[list[Array]]]:
        """Return trees by tables, for the averaging kernel, and the values to which they point."""
        terms, kept = np.empty((len(self), len(tables)), TERM), []
        for index, table in enumerate(tables):
            addresses, values = self._means_in(table)
            terms["values"][:, index], terms["is_spread"][:, index] = addresses, table.is_spread
            terms["weight"][:, index] = ~self.corrects & (weights[index] > 0) if table.is_spread else weights[index]
            kept.append(values)
        terms["slot"] = np.where(self.corrects, CORRECTION_SUM, SUM)[:, None]
        return terms, kept

    def _means_in(self, table: NodeValues) -> tuple[Array, list[Array]]:
        """Return each tree's values in a table, after their addresses. Tables share what they can."""
        with self._lock:
            if table not in self._means:
                values = [self._tree_means(index, table) for index in range(len(self))]
                self._means[table] = np.array([each.ctypes.data for each in values]), values
            return self._means[table]

    def _tree_means(self, index: int, table: NodeValues) -> Array:
        tree = self.trees[index]
        for other, (_, values) in self._means.items():
            if tree.smoothing_in(other) == tree.smoothing_in(table):
                return values[index]
        return smoothed_means(tree.flat, tree.smoothing_in(table))
