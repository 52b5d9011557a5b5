"""How well the trees do on rows that they did not learn from, and the weights that follow."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, Self

import numpy as np
from scipy import sparse

from ..arrays import TIE, Array
from ..criteria import ENTROPY, mutual_information
from ..targets import Classes
from ..trees import Block, EncodedTable, Ensemble
from ..voting import VotingRule
from .bagging import Bags

Source = Literal["validation", "out-of-bag"]


@dataclass(frozen=True, eq=False)
class TreeScores:
    """A number a tree, NaN where it was not measured. Classes have the first two, from 0 to 1, and a number `error`."""

    source: Source
    accuracy: Array
    information: Array  # the share of the uncertainty about the class that the tree's answer removes
    error: Array = field(default_factory=lambda: np.empty(0))  # the mean squared error

    @classmethod
    def of(cls, source: Source, **measured: Array) -> Self:
        """Take the scores that a target's `tree_scores` name."""
        unmeasured = np.full(max(map(len, measured.values())), np.nan)
        return cls(source, **{"accuracy": unmeasured, "information": unmeasured} | measured)

    @property
    def precision(self) -> Array:
        """1 over each tree's error. A tree that made none counts as much as the best that made some."""
        made_some = self.error > np.finfo(float).tiny * len(self.error) / TIE
        return np.asarray(1 / np.maximum(self.error, self.error[made_some].min() if made_some.any() else 1.0))

    @classmethod
    def measure(cls, source: Source, votes: Iterable[Array], actual: Iterable[Array]) -> Self:
        """The scores of each tree's votes, against the classes of the rows on which it cast them."""
        scores = np.array([_score(*pair) for pair in zip(votes, actual, strict=True)])
        return cls(source, scores[:, 0], scores[:, 1])

    def weights(self, rule: VotingRule, power: float) -> Array:
        """Each tree's weight. An unmeasured tree gets the mean, and weights that are all zero become equal."""
        if rule.score is None:
            return np.ones(len(self.accuracy))
        scores = rule.score(self)
        measured = ~np.isnan(scores)
        unit = scores[measured].max(initial=0) if len(self.error) else 1.0  # so that no power of a precision overflows
        weights = (scores / (unit or 1.0)) ** power * unit
        if not weights[measured].any():
            return np.ones(len(scores))
        return np.where(measured, weights, weights[measured].mean())


def _score(votes: Array, actual: Array) -> tuple[float, float]:
    if not len(votes):
        return np.nan, np.nan
    accuracy, uncertainty = np.count_nonzero(votes == actual) / len(votes), ENTROPY.of(np.bincount(actual))
    if not uncertainty:
        return accuracy, np.nan
    removed = mutual_information(actual, votes)
    return accuracy, min(1.0, removed / uncertainty) if removed > TIE else 0.0


@dataclass(frozen=True, eq=False)
class OutOfBag:
    """What the training rows say of the trees whose bootstrap samples left them out.

    A model file holds the first three fields. The others are about single rows, so only a new fit has them.
    """

    tree_scores: TreeScores
    score: float  # the accuracy of majority voting, or the R² of smoothed voting; NaN if every row was in every bag
    n_left_out: int  # rows that were in every bag, and so are not in the score
    bags: Bags | None = None
    totals: sparse.csr_array | None = None  # rows by totals. With many classes, few have a vote on any one row


def measure_out_of_bag(
    ensemble: Ensemble, bags: Bags, table: EncodedTable, labels: Array, n_counted: int, n_jobs: int | None
) -> OutOfBag:
    """Score each tree, and majority voting, in one walk. `n_counted` is the number of rows that have any weight."""
    small, target = _ballot_type(ensemble), ensemble.trees[0].classes

    def vote(rows: slice, block: Block) -> tuple[list[Array], list[Array], int, int, sparse.csr_array]:
        asked, actual = bags.left_out(rows), labels[rows].astype(small)
        ballots = np.empty(asked.shape, np.int16)
        totals = ensemble.count_votes(block, asked=asked, ballots=ballots)
        votes, answers = [], []
        for cast, kept in zip(ballots, map(np.flatnonzero, asked), strict=True):
            votes.append(cast.take(kept).astype(small))
            answers.append(actual.take(kept))
        scored = asked.any(axis=0)
        n_right = np.count_nonzero(scored & target.is_right(totals, actual))
        return votes, answers, int(n_right), int(np.count_nonzero(scored)), sparse.csr_array(totals)

    blocks = ensemble.map_blocks(table, vote, n_jobs, keeps_ballots=True)
    votes, answers, n_right, n_scored, totals = zip(*blocks, strict=True)
    by_tree = (map(np.concatenate, zip(*by_block, strict=True)) for by_block in (votes, answers))
    scores = TreeScores.measure("out-of-bag", *by_tree)
    accuracy = sum(n_right) / sum(n_scored) if any(n_scored) else np.nan
    return OutOfBag(scores, accuracy, n_counted - sum(n_scored), bags, sparse.vstack(totals, format="csr"))


def collect_ballots(ensemble: Ensemble, table: EncodedTable, n_jobs: int | None) -> Array:
    """Return trees by rows: the class that each tree gives each row, or its estimate."""
    if not isinstance(ensemble.target, Classes):

        def answer(_: slice, block: Block) -> Array:
            pairs = zip(ensemble.trees, ensemble.stops(block), strict=True)
            return np.array([tree.means[stops] for tree, stops in pairs])

        return np.hstack(table.map_blocks(answer, n_jobs, len(ensemble)))
    ballots = np.empty((len(ensemble), table.n_rows), _ballot_type(ensemble))

    def collect(rows: slice, block: Block) -> None:
        cast = np.empty((len(ensemble), len(block)), np.int16)
        ensemble.count_votes(block, ballots=cast)
        ballots[:, rows] = cast

    ensemble.map_blocks(table, collect, n_jobs, keeps_ballots=True)
    return ballots


def _ballot_type(ensemble: Ensemble) -> Any:
    return np.int8 if len(ensemble.target) <= np.iinfo(np.int8).max else np.int16
