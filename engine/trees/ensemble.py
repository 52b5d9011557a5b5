"""Several trees over the same columns and classes, and the one function that adds up their answers."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from ..arrays import Array
from ..encoding import MANY_COLUMNS
from ..kernels.routing import BATCH, POSITION
from ..kernels.tallying import Walk, add_trees
from .routing import Block, EncodedTable, stops_in_block
from .tree import Tree
from .values import NodeValues, addresses_of, as_ways, room_for_ancestors

_EVERY_ROW, _NO_BALLOTS = np.empty((0, 0), dtype=bool), np.empty((0, 0), dtype=np.int16)
_MAJORITY = 0.5 + 1e-9  # of all the weight: a class with more than this wins, and not by a tie


class Ensemble:
    """Trees made ready to be walked together. Make it once and keep it."""

    def __init__(self, trees: Sequence[Tree]) -> None:
        self.trees = tuple(trees)
        self.schema, self.classes = trees[0].schema, trees[0].classes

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
        """The places of the columns that some tree splits on, ascending."""
        return np.unique(np.concatenate([tree.columns_tested for tree in self.trees]))

    def read_to_predict(self, X: Any, model: str = "the model") -> EncodedTable:
        """Like `read`, but a wide table is read no more than these trees need: its blocks are fit only for them."""
        is_wide = len(self.schema.columns) > MANY_COLUMNS
        return EncodedTable(self.schema, X, model, only=self.columns_tested if is_wide else None)

    def read(self, X: Any, model: str = "the model") -> EncodedTable:
        """Return a table's rows as these trees read them."""
        return EncodedTable(self.schema, X, model)

    def stops(self, block: Block) -> Array:
        """Return trees by rows: the node at which each row stops."""
        return np.array([stops_in_block(tree.flat, block) for tree in self.trees])

    def totals(
        self,
        block: Block,
        kinds: Sequence[NodeValues],
        weights: Array,
        *,
        asked: Array | None = None,
        ballots: Array | None = None,
        out: Array | None = None,
        decisive: bool = False,
    ) -> Array:
        """Return ways by rows by classes: the weighted sum of the values at which each row stops in each tree.

        A way is one of `kinds` with its row of `weights`, which is ways by trees.
        `asked`, trees by rows, limits each tree to some rows. `ballots`, trees by rows, receives each tree's class,
        or -1 where it was not asked. The sums are added to `out` if that is given. With `decisive`, a row's sum may
        stop as soon as its largest class can no longer change.
        """
        n_rows, n_classes = len(block), len(self.classes)
        totals = np.zeros((len(kinds), n_rows, n_classes)) if out is None else out
        weights = np.array(weights, dtype=np.float64, order="C")
        for array, shape in (
            (block.cells, (n_rows, len(self.schema.columns))),
            (totals, (len(kinds), n_rows, n_classes)),
            (weights, (len(kinds), len(self))),
            (asked, (len(self), n_rows)),
            (ballots, (len(self), n_rows)),
        ):
            if array is not None and array.shape != shape:  # the kernel checks no bounds
                raise ValueError(f"An array has the shape {array.shape} where {shape} is needed.")
        if ballots is not None:
            ballots.fill(-1)
        may_stop = decisive and len(kinds) == 1 and asked is None and ballots is None and out is None
        addresses, _masks = self._in_memory
        add_trees(
            addresses,
            block.strided(),
            as_ways(kinds),
            weights,
            _EVERY_ROW if asked is None else np.ascontiguousarray(asked, dtype=bool),
            _NO_BALLOTS if ballots is None else ballots,
            weights.sum() * _MAJORITY if may_stop else np.inf,
            Walk(np.arange(n_rows, dtype=np.uint32), np.empty(n_rows, dtype=np.uint32), np.empty(BATCH, POSITION)),
            room_for_ancestors(addresses, kinds, n_rows, n_classes),
            totals,
        )
        return totals
