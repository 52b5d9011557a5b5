"""One way to split one node, with the figures that a gain table shows."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..encoding import Column
from ..kernels.layout import Array
from ..trees.branches import Branch, Side
from ..trees.grower import grow
from ..trees.impurity import entropy_of, gini_of
from ..trees.settings import Growth, Override
from ..trees.training import Training
from ..trees.tree import FlatTree, branch_of


@dataclass(frozen=True, eq=False)
class Candidate:
    """A column's best split of a node. It is held as a stump, which the kernel grew just as it grew the tree."""

    column: Column
    stump: FlatTree
    n_classes: int

    @property
    def feature(self) -> str:
        return self.column.name

    @cached_property
    def branches(self) -> list[Branch]:
        return self.stump.branches(0, self.column)

    @property
    def n_branches(self) -> int:
        return len(self.stump.nodes) - 1

    def branch(self, turn: int) -> Branch:
        return branch_of(self.stump, 0, self.column, turn, self.n_branches)

    def class_weights(self, turn: int) -> Array:
        """One row of `counts`."""
        return self.stump.class_weights(turn + 1, self.n_classes)

    @property
    def threshold(self) -> float:
        """NaN for a categorical column."""
        return first.threshold if self.column.numeric and isinstance(first := self.branches[0], Side) else np.nan

    @property
    def n_rows(self) -> Array:
        """The rows down each branch."""
        return self.stump.n_rows[1:].astype(np.int64)

    @property
    def counts(self) -> Array:
        """Branches by classes: numbers of rows, or their weights where rows or classes are weighted."""
        stump = self.stump
        counts = np.zeros((len(stump.nodes), self.n_classes))
        counts[np.repeat(np.arange(len(counts)), np.diff(stump.mix_start)), stump.mix_class] = stump.mix_weight
        return counts[1:]

    @cached_property
    def branch_shares(self) -> Array:
        weights = self.stump.weights[1:]
        return np.asarray(weights / weights.sum())

    @cached_property
    def conditional_entropy(self) -> float:
        return float(self.branch_shares @ self.stump.entropies[1:])

    @cached_property
    def gain(self) -> float:
        return max(0.0, float(entropy_of(self.stump.class_weights(0, self.n_classes))) - self.conditional_entropy)

    @cached_property
    def split_info(self) -> float:
        return float(entropy_of(self.branch_shares))

    @property
    def gain_ratio(self) -> float:
        return self.gain / self.split_info

    @cached_property
    def conditional_gini(self) -> float:
        return float(self.branch_shares @ self.stump.ginis[1:])

    @property
    def gini_gain(self) -> float:
        return max(0.0, float(gini_of(self.stump.class_weights(0, self.n_classes))) - self.conditional_gini)

    def score(self, criterion: str) -> float:
        """The figure by which a criterion ranks columns."""
        return self.gini_gain if criterion == "gini" else self.gain_ratio if criterion == "gain_ratio" else self.gain


def try_column(
    training: Training, growth: Growth, entries: Array, place: int, column: Column, threshold: float | None = None
) -> Candidate | None:
    """Split these rows on the column at `place`. None if it cannot split them."""
    forced = replace(growth, max_depth=1, overrides=(Override((), place, threshold),))
    stump = grow(training, forced, entries).flat
    return Candidate(column, stump, training.n_classes) if len(stump.nodes) > 1 else None
