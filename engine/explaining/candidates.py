"""One candidate split of a node, with the figures that a gain table shows."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from ..arrays import Array
from ..criteria import Criterion, Impurity
from ..encoding import Column
from ..trees.branches import Branch, Categories, Side
from ..trees.grower import grow
from ..trees.settings import GrowthParams, Override
from ..trees.training import Training
from ..trees.tree import Tree


@dataclass(frozen=True, eq=False)
class Candidate:
    """One split of a node. A rival column's is the root of a stump, grown by the same kernel as the tree."""

    tree: Tree
    node: int = 0
    measured_by: Impurity | None = None  # for figures by another impurity than the tree's own

    @property
    def column(self) -> Column:
        return self.tree.column(self.node)

    @property
    def feature(self) -> str:
        return self.column.name

    @cached_property
    def children(self) -> slice:
        """Its branches' nodes in `tree`."""
        children = self.tree.children(self.node)
        return slice(children.start, children.stop)

    @property
    def n_branches(self) -> int:
        return len(self.tree.children(self.node))

    def branch(self, index: int) -> Branch:
        return self.tree.branch_into(self.children.start + index)

    def class_weights(self, index: int) -> Array:
        """Return the rows of each class down one branch, or their weights where rows or classes are weighted."""
        return self.tree.class_weights(self.children.start + index)

    @property
    def threshold(self) -> float:
        """NaN for a categorical column."""
        return first.threshold if self.column.numeric and isinstance(first := self.branch(0), Side) else np.nan

    @cached_property
    def branch_shares(self) -> Array:
        weights = self.tree.weights[self.children]
        return np.asarray(weights / weights.sum())

    @property
    def missing_side(self) -> Literal["left", "right"] | None:
        """The side of a threshold that missing numbers go to, where "left" is ≤. None if the node has none."""
        left = self.branch(0) if self.column.numeric else None
        if not isinstance(left, Side) or not left.saw_missing or np.isinf(left.threshold):
            return None
        return "left" if left.takes_missing else "right"

    @cached_property
    def impurity(self) -> Impurity:
        return self.measured_by or self.tree.criterion.impurity

    @cached_property
    def remainder(self) -> float:
        """The branches' impurities, averaged by weight."""
        return float(self.branch_shares @ self.tree.impurities(self.impurity)[self.children])

    @cached_property
    def gain(self) -> float:
        return max(0.0, self.tree.impurity_at(self.node, self.impurity) - self.remainder)

    @cached_property
    def split_impurity(self) -> float:
        """The impurity of the branches' sizes: for entropy, the split information."""
        return float(self.impurity.of(self.branch_shares))

    @property
    def ratio(self) -> float:
        return self.gain / self.split_impurity

    @cached_property
    def n_categories(self) -> int:
        """The number of a categorical column's values at the node, with "missing" as one."""
        return sum(len(each.values) for each in self.tree.branches(self.node) if isinstance(each, Categories))

    @cached_property
    def charge(self) -> float:
        """What a forest's category penalty takes from the gain while columns compete."""
        tree, impurity = self.tree, self.tree.criterion.impurity
        if not (penalty := tree.growth.penalty_for(self.column)):
            return 0.0
        bit = 2 * np.log(2) * tree.impurity_at(self.node, impurity) if impurity.is_quadratic else 1.0
        return float(penalty * (self.n_categories - 2) * bit / tree.weights[self.node])

    @property
    def net_gain(self) -> float:
        return self.gain - self.charge

    @property
    def net_score(self) -> float:
        return self.score(self.tree.criterion)

    def score(self, criterion: Criterion) -> float:
        """Return the figure by which the tree's criterion ranks columns, after any charge."""
        return self.net_gain / self.split_impurity if criterion.is_ratio else self.net_gain


def try_column(
    training: Training, growth: GrowthParams, entries: Array, column: int, threshold: float | None = None
) -> Candidate | None:
    """Return the split of these rows on one column, or None if it cannot split them."""
    forced = replace(growth, max_depth=1, max_leaves=None, overrides=(Override((), column, threshold),))
    stump = grow(training, forced, entries).tree
    return Candidate(stump) if len(stump) > 1 else None
