"""One way to split one node, with the figures that a gain table shows."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Array
from ..criteria import ENTROPY, GINI, Criterion, Impurity
from ..encoding import Column
from ..trees.branches import Branch, Side
from ..trees.grower import grow
from ..trees.impurity import entropy_of
from ..trees.settings import GrowthParams, Override
from ..trees.training import Training
from ..trees.tree import Tree


@dataclass(frozen=True, eq=False)
class Candidate:
    """A column's best split of a node. It is held as a stump, which the kernel grew just as it grew the tree."""

    stump: Tree

    @property
    def column(self) -> Column:
        return self.stump.column(0)

    @property
    def feature(self) -> str:
        return self.column.name

    @cached_property
    def branches(self) -> list[Branch]:
        return self.stump.branches(0)

    @property
    def n_branches(self) -> int:
        return len(self.stump) - 1

    def branch(self, turn: int) -> Branch:
        return self.stump.branch_into(turn + 1)

    def class_weights(self, turn: int) -> Array:
        """One row of `counts`."""
        return self.stump.class_weights(turn + 1)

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
        return self.stump.counts()[1:]

    @cached_property
    def branch_shares(self) -> Array:
        weights = self.stump.weights[1:]
        return np.asarray(weights / weights.sum())

    def remaining(self, impurity: Impurity) -> float:
        """Return the branches' impurities, averaged by weight."""
        return float(self.branch_shares @ self.stump.impurities(impurity)[1:])

    def removed(self, impurity: Impurity) -> float:
        """Return the node's impurity less what remains in the branches."""
        return max(0.0, float(impurity.of(self.stump.class_weights(0))) - self.remaining(impurity))

    @cached_property
    def conditional_entropy(self) -> float:
        return self.remaining(ENTROPY)

    @cached_property
    def gain(self) -> float:
        return self.removed(ENTROPY)

    @cached_property
    def split_info(self) -> float:
        return float(entropy_of(self.branch_shares))

    @property
    def gain_ratio(self) -> float:
        return self.gain / self.split_info

    @cached_property
    def conditional_gini(self) -> float:
        return self.remaining(GINI)

    @cached_property
    def gini_gain(self) -> float:
        return self.removed(GINI)

    def score(self, criterion: Criterion) -> float:
        """Return the figure by which a criterion ranks columns."""
        return float(getattr(self, criterion.score))


def try_column(
    training: Training, growth: GrowthParams, entries: Array, place: int, threshold: float | None = None
) -> Candidate | None:
    """Split these rows on the column at `place`. None if it cannot split them."""
    forced = replace(growth, max_depth=1, overrides=(Override((), place, threshold),))
    stump = Tree(grow(training, forced, entries).arrays, training.schema, np.arange(training.n_classes), forced)
    return Candidate(stump) if len(stump) > 1 else None
