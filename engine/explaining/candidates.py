"""One way to split one node, with the figures that a gain table shows."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Array
from ..criteria import ENTROPY, GINI, Criterion, Impurity
from ..encoding import Column
from ..trees.branches import Branch, Side
from ..trees.grower import grow
from ..trees.settings import GrowthParams, Override
from ..trees.training import Training
from ..trees.tree import Tree


@dataclass(frozen=True, eq=False)
class Candidate:
    """One split of a node. A column on trial is the root of a stump, which the kernel grew as it grew the tree."""

    tree: Tree
    node: int = 0

    @property
    def column(self) -> Column:
        return self.tree.column(self.node)

    @property
    def feature(self) -> str:
        return self.column.name

    @cached_property
    def _children(self) -> slice:
        children = self.tree.children(self.node)
        return slice(children.start, children.stop)

    @property
    def n_branches(self) -> int:
        return len(self.tree.children(self.node))

    def branch(self, turn: int) -> Branch:
        return self.tree.branch_into(self._children.start + turn)

    def class_weights(self, turn: int) -> Array:
        """Return the rows of each class down one branch, or their weights where rows or classes are weighted."""
        return self.tree.class_weights(self._children.start + turn)

    @property
    def threshold(self) -> float:
        """NaN for a categorical column."""
        return first.threshold if self.column.numeric and isinstance(first := self.branch(0), Side) else np.nan

    @cached_property
    def branch_shares(self) -> Array:
        weights = self.tree.weights[self._children]
        return np.asarray(weights / weights.sum())

    def remaining(self, impurity: Impurity) -> float:
        """Return the branches' impurities, averaged by weight."""
        return float(self.branch_shares @ self.tree.impurities(impurity)[self._children])

    def removed(self, impurity: Impurity) -> float:
        """Return the node's impurity less what remains in the branches."""
        return max(0.0, float(impurity.of(self.tree.class_weights(self.node))) - self.remaining(impurity))

    @cached_property
    def conditional_entropy(self) -> float:
        return self.remaining(ENTROPY)

    @cached_property
    def gain(self) -> float:
        return self.removed(ENTROPY)

    @cached_property
    def split_info(self) -> float:
        return float(ENTROPY.of(self.branch_shares))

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
    forced = replace(growth, max_depth=1, max_leaves=None, overrides=(Override((), place, threshold),))
    stump = Tree(grow(training, forced, entries).arrays, training.schema, np.arange(training.n_classes), forced)
    return Candidate(stump) if len(stump) > 1 else None
