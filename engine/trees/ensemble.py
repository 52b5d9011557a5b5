"""Several trees over the same columns and classes, and the one function that adds up their answers."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..arrays import Array
from .routing import Block, EncodedTable, stops_in_block
from .tree import Tree
from .values import NodeValues


class Ensemble:
    """Trees made ready to be walked together. Make it once and keep it."""

    def __init__(self, trees: Sequence[Tree]) -> None:
        self.trees = tuple(trees)
        self.schema, self.classes = trees[0].schema, trees[0].classes

    def __len__(self) -> int:
        return len(self.trees)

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
        totals = np.zeros((len(kinds), len(block), len(self.classes))) if out is None else out
        for place, tree in enumerate(self.trees):
            if ballots is None and not weights[:, place].any():
                continue
            rows = np.arange(len(block)) if asked is None else np.flatnonzero(asked[place])
            stops = stops_in_block(tree.flat, block, rows)[rows]
            if ballots is not None:
                ballots[place] = -1
                ballots[place, rows] = tree.predictions[stops]
            for kind, weight, sums in zip(kinds, weights[:, place], totals, strict=True):
                if weight and kind.is_vote:
                    sums[rows, tree.predictions[stops]] += weight
                elif weight:
                    sums[rows] += weight * tree.values(kind, stops)
        return totals
