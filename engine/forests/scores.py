"""How well each tree does on rows that it did not learn from, and the weights that follow."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from ..arrays import TIE, Array
from ..criteria import ENTROPY
from ..trees.impurity import mutual_information
from ..voting import VotingRule


@dataclass(frozen=True, eq=False)
class TreeScores:
    """A number a tree, from 0 to 1; NaN where it could not be measured."""

    source: str  # "validation" or "out-of-bag"
    accuracy: Array
    information: Array  # the share of the uncertainty about the class that the tree's answer removes

    @classmethod
    def measure(cls, source: str, votes: Iterable[Array], actual: Iterable[Array]) -> Self:
        """The scores of each tree's votes, against the classes of the rows on which it cast them."""
        scores = np.array([_score(*pair) for pair in zip(votes, actual, strict=True)])
        return cls(source, scores[:, 0], scores[:, 1])

    def weights(self, rule: VotingRule, power: float) -> Array:
        """Each tree's weight. An unmeasured tree gets the mean, and weights that are all zero become equal."""
        if rule.score is None:
            return np.ones(len(self.accuracy))
        scores = rule.score(self)
        measured, weights = ~np.isnan(scores), scores**power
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
