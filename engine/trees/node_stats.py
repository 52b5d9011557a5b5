"""What a tree keeps of the training rows at each node, and the tables of values that follow from it."""

from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np

from ..arrays import Array
from ..criteria import Impurity


@dataclass(frozen=True)
class NodeValues:
    """A table of values, a number for each output, that every node of every tree has.

    All are worked out from the nodes' statistics. Only a forest's smoothed means are then kept.
    """

    is_vote: bool = False
    smoothing: float = 0.0
    correction_smoothing: float = 0.0  # in its place, for the trees that correct a regression forest
    is_spread: bool = False  # whether its totals say how far the first forest's trees differ, rather than what they say


VOTES = NodeValues(is_vote=True)  # 1 for the node's commonest class, 0 for the others
SHARES = MEANS = NodeValues()  # each class's share of the node's weight, or the node's mean
SPREAD = NodeValues(is_spread=True)


def smoothed(smoothing: float) -> NodeValues:
    """Return the shares, or the means, shrunk towards the ancestors', as in Agarwal, Tan, Ronen, Singh and Yu (2022).

    value(child) = value(parent) + (shares(child) - shares(parent)) / (1 + smoothing / weight(parent))
    """
    return NodeValues(smoothing=float(smoothing))


class ClassCounts(NamedTuple):
    """The weight of each class at each node. Only the classes that a node holds are listed."""

    predictions: Array  # uint16: each node's commonest class, which is its vote
    class_start: Array  # uint32, one more than there are nodes: node i's classes run from class_start[i] to the next
    class_id: Array  # uint16
    class_weight: Array  # float32 where that is exact (whole numbers of rows), else float64

    @property
    def weights(self) -> Array:
        return np.asarray(np.add.reduceat(self.class_weight, self.class_start[:-1], dtype=np.float64))

    def shares(self) -> Array:
        """Return each entry of `class_weight` as a share of its node's weight."""
        return np.asarray(self.class_weight / np.repeat(self.weights, np.diff(self.class_start)))

    def top_shares(self) -> Array:
        return np.asarray(np.maximum.reduceat(self.shares(), self.class_start[:-1]))

    def impurities(self, impurity: Impurity) -> Array:
        return np.asarray(np.add.reduceat(impurity.term(self.shares()), self.class_start[:-1]) + 0.0)

    def at(self, node: int, n_classes: int) -> Array:
        """Return one node's weight of every class."""
        span = slice(self.class_start[node], self.class_start[node + 1])
        weights = np.zeros(n_classes)
        weights[self.class_id[span]] = self.class_weight[span]
        return weights

    def dense(self, n_classes: int) -> Array:
        """Return nodes by classes."""
        counts = np.zeros((len(self.predictions), n_classes))
        counts[np.repeat(np.arange(len(counts)), np.diff(self.class_start)), self.class_id] = self.class_weight
        return counts

    def of_nodes(self, kept: Array) -> "ClassCounts":
        """Return the statistics of the nodes that a mask keeps."""
        n_classes = np.diff(self.class_start)
        entries = np.repeat(kept, n_classes)
        class_start = np.r_[0, np.cumsum(n_classes[kept])].astype(np.uint32)
        return ClassCounts(self.predictions[kept], class_start, self.class_id[entries], self.class_weight[entries])


class Moments(NamedTuple):
    """The weight, mean and variance of a numeric target at each node."""

    weight: Array  # float32 where that is exact, else float64
    mean: Array
    variance: Array  # about that mean, and divided by the weight

    @property
    def weights(self) -> Array:
        return self.weight.astype(np.float64)

    def impurities(self, impurity: Impurity) -> Array:
        return self.variance

    def of_nodes(self, kept: Array) -> "Moments":
        return Moments(*(array[kept] for array in self))


NodeStats: TypeAlias = ClassCounts | Moments
