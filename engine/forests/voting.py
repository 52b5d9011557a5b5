"""The voting rules: how much say each tree has, and how votes add up."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import TIE, Array
from ..errors import InputError
from ..trees.impurity import entropy_of, mutual_information

RULES = ("majority", "performance", "entropy", "soft")


@dataclass(frozen=True, eq=False)
class Marks:
    """How well each tree did on rows that it did not learn from. NaN where that could not be measured."""

    source: str  # "validation" or "out-of-bag"
    accuracy: Array
    information: Array  # the share of the uncertainty about the class that the tree's answer removes

    @classmethod
    def measure(cls, source: str, votes: Iterable[Array], actual: Iterable[Array]) -> "Marks":
        """From each tree's votes, and the classes of the rows on which it cast them."""
        marks = np.array([_mark(*pair) for pair in zip(votes, actual, strict=True)])
        return cls(source, marks[:, 0], marks[:, 1])

    def weights(self, rule: str, power: float) -> Array:
        if rule in ("majority", "soft"):
            return np.ones(len(self.accuracy))
        marks = self.accuracy if rule == "performance" else self.information
        measured = ~np.isnan(marks)
        weights = marks**power
        if not weights[measured].any():
            return np.ones(len(marks))
        return np.where(measured, weights, weights[measured].mean())


def _mark(votes: Array, actual: Array) -> tuple[float, float]:
    if not len(votes):
        return np.nan, np.nan
    uncertainty = entropy_of(np.bincount(actual))
    removed = mutual_information(actual, votes)
    information = min(1.0, removed / uncertainty) * (removed > TIE) if uncertainty else np.nan
    return np.count_nonzero(votes == actual) / len(votes), information


def winners(totals: Array) -> Array:
    """The place of each row's winning class. A tie goes to the first."""
    return np.asarray(np.argmax(totals >= totals.max(axis=1, keepdims=True) * (1 - TIE), axis=1))


def tally(votes: Any, weights: Any = None) -> pd.Series:
    """The total vote for each class, in class order, so that `idxmax()` breaks a tie as a forest does."""
    votes = pd.Series(votes).reset_index(drop=True)
    if votes.isna().any():
        raise InputError(f"Vote {int(votes.isna().argmax()) + 1} is missing: give each tree a class.")
    if weights is None:
        says = pd.Series(np.ones(len(votes), dtype=np.int64))
    else:
        says = pd.to_numeric(pd.Series(weights).reset_index(drop=True), errors="coerce").astype(float)
        if len(says) != len(votes):
            raise InputError(f"There are {len(votes):,} votes but {len(says):,} weights.")
        if (bad := ~np.isfinite(says) | (says < 0)).any():
            raise InputError(f"Weight {int(bad.argmax()) + 1} must be a number of 0 or more.")
        says = says if says.any() else says + 1
    totals = says.groupby(votes).sum().rename("votes").rename_axis("class")
    return totals.mask(totals >= totals.max() * (1 - TIE), totals.max())  # rounding noise must not settle a tie
