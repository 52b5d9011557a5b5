"""The criteria by which splits are ranked: each one's name, words and arithmetic.

This module needs only NumPy, so that the command's help can list the names at once.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from .arguments import check_choice
from .arrays import Array


@dataclass(frozen=True)
class Impurity:
    """A measure of how much some rows' targets differ.

    It is the sum of a term for each class's share. For a number, it is the mean of a term for each row's deviation.
    """

    name: str
    word: str  # its name within a line of figures
    remainder: str  # the name of what is left of it after a split
    split_name: str  # the name of the same measure of the branches' sizes, by which a ratio divides
    columns: tuple[str, str, str, str]  # `gain_table`'s names for the remainder, gain, split impurity and ratio
    letter: str  # its symbol in formulas
    unit: str  # with its leading space; empty for a pure number
    term: Callable[[Array], Array]
    is_quadratic: bool  # whether it is made of squares, rather than of logarithms
    gain_name: str = "Gain"  # the name of what a split removes of it

    @property
    def gain_label(self) -> str:
        """The title of an axis that shows how much of it is removed."""
        return f"Gain,{self.unit}" if self.unit else f"{self.word.capitalize()} {self.gain_name.lower()}"

    def of(self, counts: Any) -> Any:
        """Return the impurity along the last axis of an array of class counts."""
        counts = np.asarray(counts, dtype=np.float64)
        totals = counts.sum(axis=-1, keepdims=True)
        return self.term(counts / np.where(totals > 0, totals, 1)).sum(axis=-1) + 0.0  # adding zero clears -0.0


def _entropy_term(shares: Array) -> Array:
    return np.asarray(-shares * np.log2(np.where(shares > 0, shares, 1)))


def _gini_term(shares: Array) -> Array:
    return np.asarray(shares * (1 - shares))


ENTROPY = Impurity(
    name="Entropy",
    word="entropy",
    remainder="Conditional entropy",
    split_name="Split information",
    columns=("conditional_entropy", "gain", "split_info", "gain_ratio"),
    letter="H",
    unit=" bits",
    term=_entropy_term,
    is_quadratic=False,
)
GINI = Impurity(
    name="Gini impurity",
    word="Gini",
    remainder="Weighted Gini",
    split_name="Split Gini",
    columns=("conditional_gini", "gini_gain", "split_gini", "gini_ratio"),
    letter="G",
    unit="",
    term=_gini_term,
    is_quadratic=True,
)
VARIANCE = Impurity(
    name="Variance",
    word="variance",
    remainder="Conditional variance",
    split_name="Split Gini",
    columns=("conditional_variance", "variance_reduction", "split_gini", "variance_ratio"),
    letter="V",
    unit="",
    term=np.square,
    is_quadratic=True,
    gain_name="Reduction",
)


@dataclass(frozen=True, eq=False)
class Criterion:
    """How a node's candidate splits are ranked: by their gain in an impurity, or by their gain ratio."""

    name: str  # in arguments, flags, links and files
    label: str  # in menus
    impurity: Impurity
    achievement: str  # what a column does, with {} for its score
    task: str  # what a student is asked to do at a node
    is_ratio: bool = False  # divide each gain by the split's impurity, and bar columns below the mean gain
    aliases: tuple[str, ...] = ()

    @property
    def headings(self) -> dict[str, str]:
        """A gain table's headings, by the name of the `Candidate` attribute under each. The last is the score."""
        if self.is_ratio:
            return {"gain": "Gain", "split_impurity": self.impurity.split_name, "ratio": self.label}
        return {"remainder": self.impurity.remainder, "gain": self.impurity.gain_name}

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
            achievement="gains {} bits",
            task="work out the entropy in bits, then each column's conditional entropy and gain. "
            "Choose the column that gains the most.",
            aliases=("entropy",),
        ),
        Criterion(
            name="gain_ratio",
            label="Gain ratio",
            impurity=ENTROPY,
            achievement="has a gain ratio of {}",
            task="work out the entropy in bits, then each column's gain, split information and gain ratio. "
            "Of the columns with at least the mean gain, choose the one with the highest ratio.",
            is_ratio=True,
        ),
        Criterion(
            name="gini",
            label="Gini",
            impurity=GINI,
            achievement="lowers the Gini impurity by {}",
            task="work out the Gini impurity, then each column's weighted Gini impurity and gain. "
            "Choose the column that gains the most.",
        ),
    )
}
DEFAULT_CRITERION = next(iter(CRITERIA))
VARIANCE_REDUCTION = Criterion(
    name="variance",
    label="Variance reduction",
    impurity=VARIANCE,
    achievement="lowers the variance by {}",
    task="work out the variance, dividing by the number of rows, then each column's conditional variance and "
    "reduction. Choose the column that lowers it the most.",
    aliases=("squared_error",),
)
NUMBER_CRITERIA = {VARIANCE_REDUCTION.name: VARIANCE_REDUCTION}
CATEGORICAL_SPLITS = ("multiway", "binary")


def criterion_named(name: Any, criteria: dict[str, Criterion] | None = None) -> Criterion:
    """Return the criterion with this name or alias, among some or all."""
    criteria = criteria or CRITERIA | NUMBER_CRITERIA
    for criterion in criteria.values():
        if isinstance(name, str) and name in criterion.aliases:
            return criterion
    return criteria[check_choice("criterion", name, criteria)]


def mutual_information(first: Array, second: Array) -> float:
    """Return H(first) + H(second) - H(both), in bits, for two arrays of codes from 0 up."""
    shape = int(first.max()) + 1, int(second.max()) + 1
    pairs = first.astype(np.int64) * shape[1] + second
    if shape[0] * shape[1] < 4 * len(pairs):
        both = np.bincount(pairs, minlength=shape[0] * shape[1]).reshape(shape)
        firsts, seconds = both.sum(axis=1), both.sum(axis=0)
    else:  # a table of every pair would be mostly zeros
        both, firsts, seconds = np.unique(pairs, return_counts=True)[1], np.bincount(first), np.bincount(second)
    bits = [ENTROPY.term(counts / len(pairs)).sum() for counts in (firsts, seconds, both)]
    return max(0.0, float(bits[0] + bits[1] - bits[2]))
