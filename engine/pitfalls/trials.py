"""The sample that the checks look at, and the small forests that they measure with."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from ..arrays import Array
from ..metrics import curves, margin_of_mean
from ..models import ForestOptions, Predictor, Voters, fit_forest
from ..splitters import Splitter
from ..targets import Target
from ..trees import smoothed

MOST_ROWS = 5_000
N_TREES = 24
MOST_TRIED = 2  # columns of groups, and columns of dates
OUT_OF_BAG_SHARE = 0.368  # of the trees, for any one row
SMOOTHING = 3.0
LOPSIDED = 0.8  # where one of two classes has this share of the rows, accuracy hardly moves, so AUC is quoted
# A rise in error is clear if it is beyond chance, and at least this much in itself and as a share of the error.
LEAST_RISE, LEAST_RELATIVE_RISE = 0.02, 0.1


@dataclass(frozen=True, eq=False)
class Sample:
    """Some of a table's labelled rows, in random order, with all of its columns but the target."""

    frame: pd.DataFrame
    target: Target
    labels: Array
    splitter: Splitter

    def __len__(self) -> int:
        return len(self.labels)

    def take(self, rows: Array) -> Self:
        return type(self)(self.frame.iloc[rows], self.target, self.labels[rows], self.splitter.take(rows))

    def split_by(self, splitter: Splitter) -> Self:
        return replace(self, splitter=splitter)

    @property
    def dates(self) -> list[str]:
        return [str(name) for name, dtype in self.frame.dtypes.items() if dtype.kind == "M"]

    @cached_property
    def codes(self) -> dict[str, Array]:
        """Each column's values as whole numbers, in the order of any numbers, and -1 for a gap."""
        return {
            str(name): pd.factorize(column, sort=column.dtype.kind in "fiuM")[0].astype(np.int16)
            for name, column in self.frame.items()
        }

    @cached_property
    def baseline_loss(self) -> float:
        """The Brier score of giving every row the classes' overall shares."""
        return float(1 - ((np.bincount(self.labels) / len(self)) ** 2).sum())

    def drawn(self, keys: list[str]) -> Self:
        """Return at most MOST_ROWS rows. Rows that are equal in the `keys` come together, if they are hard to find."""
        random = np.random.default_rng(0)
        rows = random.choice(len(self), min(len(self), MOST_ROWS), replace=False)
        if len(self) > MOST_ROWS and (telling := _telling_columns(self.frame.iloc[rows], keys)):
            hashes = pd.util.hash_pandas_object(self.frame[telling], index=False).to_numpy()
            rows = random.permutation(np.sort(np.argpartition(hashes, MOST_ROWS)[:MOST_ROWS]))
        return self.take(rows)


def _telling_columns(frame: pd.DataFrame, keys: list[str]) -> list[str]:
    """Return a few of the keys that tell most of these rows apart, so that a draw by their values is as if random."""
    by_variety, hashes = frame[keys].nunique().sort_values(ascending=False, kind="stable").index.tolist(), np.uint64(0)
    for count, name in enumerate(by_variety, 1):
        hashes = pd.util.hash_array(hashes ^ pd.util.hash_pandas_object(frame[name], index=False).to_numpy())
        if len(pd.unique(hashes)) > 0.7 * len(frame):
            return by_variety[:count]
    return []


@dataclass(frozen=True, eq=False)
class Trial:
    """A model's class shares for rows of a sample that it did not learn from."""

    sample: Sample
    rows: Array
    outputs: Array

    def on(self, rows: Array) -> "Trial":
        """Return the part of a whole sample's trial that is about these rows."""
        return Trial(self.sample, rows, self.outputs[rows])

    @cached_property
    def errors(self) -> Array:
        """Each row's Brier score over the baseline's. Their mean is the error, and skill is 1 - error."""
        return self.sample.target.losses(self.outputs, self.sample.labels[self.rows]) / self.sample.baseline_loss

    @property
    def error(self) -> float:
        return float(self.errors.mean())

    def is_clearly_worse_than(self, other: "Trial", groups: Array | None = None) -> bool:
        """Compare two trials on the same rows. A group's rows count as one piece of evidence."""
        rises = self.errors - other.errors
        evidence = rises if groups is None else np.bincount(groups, rises)
        is_large = rises.mean() >= max(LEAST_RISE, LEAST_RELATIVE_RISE * other.error)
        return bool(is_large and evidence.mean() > margin_of_mean(evidence))

    @property
    def figure(self) -> str:
        """Its score in words: `82.8% right`, or `AUC 0.91`."""
        sample, labels = self.sample, self.sample.labels[self.rows]
        if len(sample.target) == 2 and np.bincount(sample.labels).max() >= LOPSIDED * len(sample) and np.ptp(labels):
            return f"AUC {curves(labels == 1, self.outputs[:, 1]).roc_auc:.2f}"
        return f"{sample.target.is_right(self.outputs, labels).mean():.1%} right"


@dataclass(frozen=True, eq=False)
class ForestTrial(Trial):
    """Every row of the sample, answered by the trees that left it, and any group of its, out."""

    predictor: Predictor
    voters: Voters

    @classmethod
    def of(cls, sample: Sample, features: list[str]) -> Self:
        predictor, rows = small_forest(sample, features, N_TREES), np.arange(len(sample))
        bags = predictor.model.forest.out_of_bag.bags
        assert bags is not None
        voters = Voters(bags, rows)
        return cls(sample, rows, outputs_for(sample, predictor, rows, voters), predictor, voters)


def small_forest(sample: Sample, features: list[str], n_trees: int) -> Predictor:
    options = ForestOptions(n_estimators=n_trees, random_state=0)
    model = fit_forest(sample.frame[features], sample.labels, options, splitter=sample.splitter)
    return Predictor(model, smoothed(SMOOTHING), np.ones(n_trees))


def outputs_for(sample: Sample, predictor: Predictor, rows: Array, voters: Voters | None = None) -> Array:
    """Return shares for all of the table's classes, from a model that may have met only some."""
    outputs = np.zeros((len(rows), len(sample.target)))
    outputs[:, predictor.target.labels] = predictor.outputs(sample.frame[predictor.schema.names].iloc[rows], voters)
    return outputs
