"""What the training rows say of the trees whose bootstrap samples left them out."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from ..arrays import Array
from ..trees import Block, EncodedTable, Ensemble, winners
from .aggregation import Aggregator, as_shares, ballot_type, majority_vote
from .bagging import Bags
from .scores import TreeScores
from .smoothing import RowSample, first_lowest, smoothing_scores


class Smoothing:
    """A forest's smoothing. It is chosen when first asked for, so that a fit under another rule does not wait for it.

    `Smoothing(3.0)` is one that is known. `Smoothing()` is that of a model file that stored none, and is 0.
    """

    def __init__(
        self, value: float | None = None, evidence: tuple[Ensemble, Bags, RowSample, int | None] | None = None
    ) -> None:
        self.was_chosen = value is not None or evidence is not None
        self._value, self._evidence = value or 0.0, evidence

    @property
    def value(self) -> float:
        if evidence := self._evidence:
            self._value = first_lowest(smoothing_scores(*evidence)["brier"])
            self._evidence = None
        return self._value

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle holds the choice, and none of the training rows that it was made on."""
        return Smoothing, (self.value if self.was_chosen else None,)


@dataclass(frozen=True, eq=False)
class OutOfBag:
    """A model file holds the first four fields. The others need the training rows, and only `fit` has those."""

    tree_scores: TreeScores
    score: float  # the accuracy of majority voting; NaN if every row was in every bag
    n_left_out: int  # rows that were in every bag, and so are not in the score
    smoothing: Smoothing
    bags: Bags | None = None
    totals: sparse.csr_array | None = None  # rows by classes. With many classes, few have a vote on any one row


def measure_out_of_bag(
    ensemble: Ensemble, bags: Bags, table: EncodedTable, labels: Array, n_jobs: int | None
) -> tuple[TreeScores, float, int, sparse.csr_array]:
    """From one walk: the trees' scores, majority voting's accuracy, the number of rows that it scored, its totals."""
    aggregator, small = majority_vote(ensemble, n_jobs), ballot_type(len(ensemble.classes))

    def vote(rows: slice, block: Block) -> tuple[list[Array], list[Array], int, int, sparse.csr_array]:
        asked, actual = bags.left_out(rows), labels[rows].astype(small)
        ballots = np.empty(asked.shape, np.int16)
        [totals] = aggregator.totals(block, asked=asked, ballots=ballots)
        votes, answers = [], []
        for cast, kept in zip(ballots, map(np.flatnonzero, asked), strict=True):
            votes.append(cast.take(kept).astype(small))
            answers.append(actual.take(kept))
        scored = asked.any(axis=0)
        n_right = np.count_nonzero(scored & (winners(totals) == actual))
        return votes, answers, int(n_right), int(np.count_nonzero(scored)), sparse.csr_array(totals)

    blocks = aggregator.map_blocks(table, vote, keeps_ballots=True)
    votes, answers, n_right, n_scored, totals = zip(*blocks, strict=True)
    by_tree = (map(np.concatenate, zip(*by_block, strict=True)) for by_block in (votes, answers))
    accuracy = sum(n_right) / sum(n_scored) if any(n_scored) else np.nan
    return TreeScores.measure("out-of-bag", *by_tree), accuracy, sum(n_scored), sparse.vstack(totals, format="csr")


def out_of_bag_totals(aggregator: Aggregator, bags: Bags, table: EncodedTable) -> sparse.csr_array:
    """Rows by classes: each training row's totals, in an aggregator's one way, among the trees that left it out."""

    def vote(rows: slice, block: Block) -> sparse.csr_array:
        return sparse.csr_array(aggregator.totals(block, asked=bags.left_out(rows))[0])

    return sparse.vstack(aggregator.map_blocks(table, vote, keeps_ballots=True), format="csr")


def shares_of(totals: sparse.csr_array) -> Array:
    return as_shares(totals.toarray())
