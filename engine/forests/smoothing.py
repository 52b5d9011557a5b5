"""Choose how much smoothed voting smooths, from held-out rows, and set out its arithmetic for one node."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from ..arrays import TIE, Array
from ..targets import Quantity
from ..trees import SHARES, Block, Ensemble, Tree, smoothed
from ..trees.training import Training
from .bagging import Bags

SMOOTHINGS = (0.0, 1.0, 3.0, 10.0, 30.0, 100.0, 300.0)
# A correction with nothing to learn needs to be smoothed away altogether.
NUMBER_SMOOTHINGS = (*SMOOTHINGS, 1e3, 3e3, 1e4, 3e4, 1e5)
# The choice is made on a sample of the rows, which is smaller where there are many trees or columns.
MOST_ROWS, FEWEST_ROWS, MOST_CELLS = 4_000, 500, 1_000_000


@dataclass(frozen=True, eq=False)
class RowSample:
    """Some of a table's rows, each with its position, its encoded target and its weight."""

    X: pd.DataFrame
    positions: Array
    labels: Array
    weights: Array

    @classmethod
    def of(cls, frame: pd.DataFrame, training: Training) -> Self:
        """All the training rows."""
        weights = np.ones(len(frame)) if training.chances is None else training.chances
        return cls(frame, np.arange(len(frame)), training.labels, weights)

    def take(self, rows: Array) -> "RowSample":
        return RowSample(self.X.take(rows).copy(), self.positions[rows], self.labels[rows], self.weights[rows])

    def draw(self, most: int) -> "RowSample":
        """At most `most` of the rows that have any weight, and the same ones every time."""
        rows = np.flatnonzero(self.weights)
        if len(rows) > most:
            rows = np.sort(np.random.default_rng(0).choice(rows, most, replace=False))
        return self.take(rows)


def smoothing_sample(rows: RowSample, n_trees: int) -> RowSample:
    """Those of the rows on which a forest's smoothing is chosen."""
    most = MOST_CELLS // max(n_trees, rows.X.shape[1])
    return rows.draw(min(MOST_ROWS, max(FEWEST_ROWS, most)))


class Smoothing:
    """A forest's smoothing. It is chosen when first asked for, so that a fit under another rule does not wait for it.

    `Smoothing(3.0)` is one that is known. `Smoothing()` is that of a model file that stored none, and is 0.
    """

    def __init__(
        self, value: float | None = None, evidence: tuple[Ensemble, Bags | None, RowSample, int | None] | None = None
    ) -> None:
        self.was_chosen = value is not None or evidence is not None
        self._value, self._evidence = value or 0.0, evidence

    @property
    def value(self) -> float:
        if evidence := self._evidence:
            self._value = first_lowest(smoothing_scores(*evidence).iloc[:, 0])
            self._evidence = None
        return self._value

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle holds the choice, and none of the training rows that it was made on."""
        return Smoothing, (self.value if self.was_chosen else None,)


def smoothing_scores(ensemble: Ensemble, bags: Bags | None, sample: RowSample, n_jobs: int | None) -> pd.DataFrame:
    """A row for each smoothing: the sample's `brier` score and `accuracy`, or for a number its squared `error`.

    They are NaN if no tree may answer any row. With `bags`, the rows are training rows, and each is answered
    by the trees that left it out.
    """
    if isinstance(ensemble.target, Quantity):
        return _squared_errors(ensemble, bags, sample, n_jobs)
    target, tables = ensemble.target, [smoothed(smoothing) for smoothing in SMOOTHINGS]
    weights = np.ones((len(tables), len(ensemble)))

    def score_rows(rows: slice, block: Block) -> Array:
        asked, labels = bags.left_out_at(sample.positions[rows]) if bags else None, sample.labels[rows]
        outputs = target.outputs(ensemble.totals(block, tables, weights, asked=asked))
        return np.stack([target.losses(outputs, labels), target.is_right(outputs, labels)], axis=2)

    scores = np.hstack(
        ensemble.map_blocks(ensemble.read(sample.X), score_rows, n_jobs, len(tables), keeps_ballots=True)
    )
    is_scored = ~np.isnan(scores[0, :, 0])
    means = np.average(scores[:, is_scored], axis=1, weights=sample.weights[is_scored]) if is_scored.any() else np.nan
    return pd.DataFrame(means, SMOOTHINGS, ["brier", "accuracy"])


def _squared_errors(ensemble: Ensemble, bags: Bags | None, sample: RowSample, n_jobs: int | None) -> pd.DataFrame:
    smoothings = np.array(NUMBER_SMOOTHINGS)

    def answer(rows: slice, block: Block) -> Array:
        asked = bags.left_out_at(sample.positions[rows]) if bags else np.ones((len(ensemble), len(block)), bool)
        sums = np.zeros((len(block), len(smoothings)))
        for index, is_asked in enumerate(asked):
            ensemble.add_each_smoothing(index, block, np.flatnonzero(is_asked), smoothings, sums)
        with np.errstate(invalid="ignore"):
            return np.asarray(sums / asked.sum(axis=0)[:, None])

    squares = (np.vstack(ensemble.read(sample.X).map_blocks(answer, n_jobs)) - sample.labels[:, None]) ** 2
    is_scored = ~np.isnan(squares[:, 0])
    means = np.average(squares[is_scored], axis=0, weights=sample.weights[is_scored]) if is_scored.any() else np.nan
    return pd.DataFrame({"error": means}, NUMBER_SMOOTHINGS)


def first_lowest(scores: pd.Series) -> float:
    """The label of the lowest score. A tie goes to the first, and so does having no score at all."""
    return float((scores <= scores.min() + TIE * scores.max()).idxmax())


def smoothing_steps(tree: Tree, node: int, index: int, smoothing: float) -> pd.DataFrame:
    """A row for each node from the root down to this one, about the class at `index`, or a number at 0.

    `weight` and `share`, which for a number is its mean, are the node's own. `kept` is the part of the change
    from its parent's share that counts, and `value` is the smoothed share.
    """
    path = tree.path(node)
    weights = tree.weights[path]
    return pd.DataFrame(
        {
            "weight": weights,
            "share": tree.values(SHARES, np.array(path))[:, index],
            "kept": np.r_[np.nan, 1 / (1 + smoothing / weights[:-1])],
            "value": tree.values(smoothed(smoothing), np.array(path))[:, index],
        },
        pd.Index(path, name="node"),
    )
