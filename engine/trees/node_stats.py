"""What a tree keeps of the training rows at each node, and the tables of values that follow from it."""

from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from scipy import sparse

from ..arrays import TIE, Array
from ..criteria import Impurity
from ..errors import MAX_CLASSES
from ..kernels import layout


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
    """The weight of each class at each node. Only the classes that a node holds are listed.

    The methods that it shares with `Moments` are described where `Tree` calls them.
    """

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

    def impurity_at(self, node: int, impurity: Impurity) -> float:
        return float(impurity.of(self.class_weight[self.class_start[node] : self.class_start[node + 1]]))

    def tie_at(self, node: int) -> float:
        return TIE

    def rounded(self, merits: Array, splits: Array) -> Array:
        """Return what some splits remove of the root's impurity, without the noise that would part equal ones."""
        return merits.round(12)

    def answer(self, node: int, target: Any) -> int:
        return int(target.answer(self.at(node, len(target))))

    def answers(self, target: Any) -> Array:
        """Without a cut-off, growing has stored them already."""
        return self.predictions if target.cutoff is None else target.answer(self.dense(len(target)))

    def certainty(self, nodes: Array, answers: Array) -> dict[str, Array]:
        shares = sparse.csr_array(
            (self.shares(), self.class_id, self.class_start), (len(self.predictions), MAX_CLASSES)
        )
        return {"share": np.asarray(shares[nodes, answers])}

    def has_at_root(self, labels: Array, weights: Array) -> bool:
        given = np.bincount(labels, weights, int(self.class_id.max()) + 1)
        return np.allclose(given, self.at(0, len(given)), rtol=1e-9, atol=0)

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

    def impurity_at(self, node: int, impurity: Impurity) -> float:
        return float(self.variance[node])

    def tie_at(self, node: int) -> float:
        return layout.NUMBER_TIE * float(self.variance[node])

    def rounded(self, merits: Array, splits: Array) -> Array:
        """Each keeps ten digits, since one split may remove a million million times the variance that others do."""
        weights = self.weights
        is_noise = merits <= layout.NUMBER_TIE * (self.variance * weights)[splits] / weights[0]
        fractions, exponents = np.frexp(np.where(is_noise, 0.0, merits))
        return np.asarray(np.ldexp(fractions.round(10), exponents))

    def answer(self, node: int, target: Any) -> float:
        return float(self.mean[node])

    def answers(self, target: Any) -> Array:
        return self.mean

    def certainty(self, nodes: Array, answers: Array) -> dict[str, Array]:
        return {"std": np.sqrt(self.variance[nodes])}

    def has_at_root(self, labels: Array, weights: Array) -> bool:
        deviations, std = labels - self.mean[0], self.variance[0] ** 0.5
        misses = np.average(deviations, weights=weights), np.average(deviations**2, weights=weights) ** 0.5 - std
        rounding = 1e-9 * std + 4 * np.spacing(np.abs(labels).max())
        return bool(np.abs(misses).max() <= rounding) and np.allclose(weights.sum(), self.weights[0], 1e-9, 0)

    def of_nodes(self, kept: Array) -> "Moments":
        return Moments(*(array[kept] for array in self))


NodeStats: TypeAlias = ClassCounts | Moments
