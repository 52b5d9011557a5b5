"""The criteria by which splits are ranked: each one's name, words and arithmetic.

This module needs only NumPy, so that the command's help can list the names at once.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from .arrays import Array
from .checks import check_choice


@dataclass(frozen=True)
class Impurity:
    """A measure of how mixed some rows' classes are: the sum of one term for each class's share."""

    name: str
    word: str  # its name within a line of figures
    remainder: str  # the name of what is left of it after a split
    letter: str  # its symbol in formulas
    unit: str  # with its leading space; empty for a pure number
    term: Callable[[Array], Array]
    is_quadratic: bool  # whether it is made of squares, rather than of logarithms

    @property
    def gain_label(self) -> str:
        """The title of an axis that shows how much of it is removed."""
        return f"Gain,{self.unit}" if self.unit else f"{self.word} gain"

    def of(self, counts: Any) -> Any:
        """Return the impurity along the last axis of an array of class counts."""
        counts = np.asarray(counts, dtype=np.float64)
        totals = counts.sum(axis=-1, keepdims=True)
        return self.term(counts / np.where(totals > 0, totals, 1)).sum(axis=-1) + 0.0  # adding zero clears -0.0


def _entropy_term(shares: Array) -> Array:
    return np.asarray(-shares * np.log2(np.where(shares > 0, shares, 1)))


def _gini_term(shares: Array) -> Array:
    return np.asarray(shares * (1 - shares))


ENTROPY = Impurity("Entropy", "entropy", "Conditional entropy", "H", " bits", _entropy_term, is_quadratic=False)
GINI = Impurity("Gini impurity", "Gini", "Weighted Gini", "G", "", _gini_term, is_quadratic=True)


@dataclass(frozen=True, eq=False)
class Criterion:
    """A way to rank a node's candidate splits: by the impurity that each removes, or by its ratio to the split's."""

    name: str  # in arguments, flags, links and files
    label: str  # in menus
    impurity: Impurity
    headings: Mapping[str, str]  # the candidate's figures that a gain table shows; the last is its score
    achievement: str  # what a column does, with a place for its score
    task: str  # what a student is asked to do at a node
    is_ratio: bool = False
    aliases: tuple[str, ...] = ()

    @property
    def score(self) -> str:
        """The name of the candidate's figure that decides the winner."""
        return list(self.headings)[-1]

    @property
    def unit(self) -> str:
        """The unit of a score, with its leading space."""
        return "" if self.is_ratio else self.impurity.unit

    @property
    def superlative(self) -> str:
        return "the highest" if self.is_ratio else "the most"

    def achieves(self, score: str) -> str:
        """Return the words for a column with this score, as in "gains 0.2467 bits"."""
        return self.achievement.format(score)


CRITERIA = {
    criterion.name: criterion
    for criterion in (
        Criterion(
            name="information_gain",
            label="Information gain",
            impurity=ENTROPY,
            headings={"conditional_entropy": ENTROPY.remainder, "gain": "Gain"},
            achievement="gains {} bits",
            task="work out the entropy in bits, then each column's conditional entropy and gain. "
            "Choose the column that gains the most.",
            aliases=("entropy",),
        ),
        Criterion(
            name="gain_ratio",
            label="Gain ratio",
            impurity=ENTROPY,
            headings={"gain": "Gain", "split_info": "Split information", "gain_ratio": "Gain ratio"},
            achievement="has a gain ratio of {}",
            task="work out the entropy in bits, then each column's gain, split information and gain ratio. "
            "Of the columns with at least the mean gain, choose the one with the highest ratio.",
            is_ratio=True,
        ),
        Criterion(
            name="gini",
            label="Gini",
            impurity=GINI,
            headings={"conditional_gini": GINI.remainder, "gini_gain": "Gain"},
            achievement="lowers the Gini impurity by {}",
            task="work out the Gini impurity, then each column's weighted Gini impurity and gain. "
            "Choose the column that gains the most.",
        ),
    )
}
DEFAULT_CRITERION = next(iter(CRITERIA))
CATEGORICAL_SPLITS = ("multiway", "binary")


def criterion_named(name: Any) -> Criterion:
    """Return the criterion with this name or alias."""
    for criterion in CRITERIA.values():
        if isinstance(name, str) and name in criterion.aliases:
            return criterion
    return CRITERIA[check_choice("criterion", name, CRITERIA)]
