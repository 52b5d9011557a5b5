"""The small forests that the checks measure with, and their scores."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from ..arrays import Array
from ..metrics import margin_of_mean
from ..models import Predictor, Voters, fit_forest
from ..trees import smoothed
from .sample import ERROR_OF, Sample

N_TREES = 24
MOST_TRIED = 2  # columns of groups, and columns of dates
OUT_OF_BAG_SHARE = 0.368  # of the trees, for any one row
SMOOTHING = 3.0
# A rise in error is clear if it is beyond chance, and at least this much in itself and as a share of the error.
LEAST_RISE, LEAST_RELATIVE_RISE = 0.02, 0.1


@dataclass(frozen=True, eq=False)
class Trial:
    """A model's outputs for rows of a sample that it did not learn from."""

    sample: Sample
    rows: Array
    outputs: Array

    def on(self, rows: Array) -> "Trial":
        """Return the part of a whole sample's trial that is about these rows."""
        return Trial(self.sample, rows, self.outputs[rows])

    @cached_property
    def errors(self) -> Array:
        """Each row's loss over the baseline's. Their mean is the error, and skill is 1 - error."""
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
        """Its score in words: `82.8% right`, `AUC 0.91` or `an error of $1,200`."""
        return self.sample.figure(self.outputs, self.rows)

    @property
    def second_figure(self) -> str:
        """The same, after another in one sentence."""
        return self.figure.removeprefix(ERROR_OF)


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


def small_forest(sample: Sample, features: list[str], n_trees: int, **changes: Any) -> Predictor:
    options = replace(sample.forest_options, n_estimators=n_trees, random_state=0, **changes)
    model = fit_forest(sample.frame[features], sample.labels, options, splitter=sample.splitter)
    return Predictor(model, smoothed(SMOOTHING), np.ones(n_trees))


def outputs_for(sample: Sample, predictor: Predictor, rows: Array, voters: Voters | None = None) -> Array:
    return sample.widened(predictor.outputs(sample.frame[predictor.schema.names].iloc[rows], voters), predictor)
