"""What a regression forest does once its first trees have grown: it measures them, and learns their errors.

The correction is Ghosal and Hooker's (2020): a second forest, grown on the first one's out-of-bag errors.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..arrays import Array
from ..targets import Quantity
from ..trees import MEANS, SPREAD, Block, EncodedTable, Ensemble, NodeValues
from .bagging import Bags
from .ranges import Ranges
from .scores import OutOfBag, Source, TreeScores


class HeldOutTotals(NamedTuple):
    """Rows by totals, from the trees that did not learn from each row."""

    plain: Array
    smoothed: Array
    spread: Array


@dataclass(frozen=True, eq=False)
class HeldOut:
    """A forest's answers to some rows: its training rows out of bag, or validation rows."""

    target: Quantity
    table: EncodedTable
    actual: Array
    answers: HeldOutTotals
    tree_scores: TreeScores

    @classmethod
    def of(
        cls,
        first: Ensemble,
        smoothing: float,
        table: EncodedTable,
        actual: Array,
        bags: Bags | None,
        n_jobs: int | None,
    ) -> "HeldOut":
        totals, errors = _walk(first, [MEANS, NodeValues(smoothing=smoothing), SPREAD], table, actual, bags, n_jobs)
        source: Source = "out-of-bag" if bags else "validation"
        return cls(first.trees[0].quantity, table, actual, HeldOutTotals(*totals), TreeScores.of(source, error=errors))

    @property
    def errors(self) -> Array:
        """What the smoothed trees miss each row by; 0 for a row that was in every bag."""
        return np.asarray(np.nan_to_num(self.actual - self.target.outputs(self.answers.smoothed)[:, 0]))

    def corrected(self, second: Ensemble, smoothing: float, bags: Bags | None, n_jobs: int | None) -> "HeldOut":
        [added], _ = _walk(second, [NodeValues(correction_smoothing=smoothing)], self.table, self.actual, bags, n_jobs)
        plain, smoothed, spread = self.answers
        return replace(self, answers=HeldOutTotals(plain + added, smoothed + added, spread))

    def ranges(self) -> Ranges:
        plain, smoothed = (self.actual - self.target.answer(totals) for totals in self.answers[:2])
        is_scored = ~np.isnan(plain)
        return Ranges.measure(
            self.target.spreads(self.answers.spread)[is_scored], plain[is_scored], smoothed[is_scored]
        )

    def out_of_bag(self, bags: Bags, n_counted: int) -> OutOfBag:
        squares = self.target.losses(self.answers.smoothed, self.actual)
        is_scored = ~np.isnan(squares)
        variance = float(self.actual[is_scored].var()) if is_scored.any() else 0.0
        score = 1 - float(squares[is_scored].mean()) / variance if variance else np.nan
        totals = sparse.csr_array(self.answers.smoothed)
        return OutOfBag(self.tree_scores, score, n_counted - int(np.count_nonzero(is_scored)), bags, totals)


def _walk(
    trees: Ensemble,
    tables: Sequence[NodeValues],
    table: EncodedTable,
    actual: Array,
    bags: Bags | None,
    n_jobs: int | None,
) -> tuple[Array, Array]:
    """Return tables by rows by totals, and each tree's mean squared error by the first table."""

    def answer(rows: slice, block: Block) -> tuple[Array, Array, Array]:
        asked, squares = bags.left_out(rows) if bags else None, np.zeros(len(trees))
        weights, errors = np.ones((len(tables), len(trees))), (actual[rows].copy(), squares)
        totals = trees.totals(block, tables, weights, asked=asked, errors=errors)
        return totals, squares, np.full(len(trees), len(block)) if asked is None else np.count_nonzero(asked, axis=1)

    width = len(tables) * Quantity.n_totals + len(trees) // 8
    totals, squares, counts = zip(*table.map_blocks(answer, n_jobs, width, fixed_blocks=True), strict=True)
    with np.errstate(invalid="ignore"):
        return np.hstack(totals), np.sum(squares, axis=0) / np.sum(counts, axis=0)
