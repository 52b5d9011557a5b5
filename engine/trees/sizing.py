"""Choose a tree's number of leaves by cross-validation on its training rows."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..kernels.sizing import add_benefits
from .grower import grow
from .leaf_limit import best_first
from .routing import EncodedTable, stops_in_block
from .training import Training
from .tree import Tree

N_FOLDS = 5
EVERY_SIZE_UP_TO = 64
SIZE_STEP = 1.08  # beyond that, each size tried is this much larger than the last
TOLERANCE = 0.5  # in standard errors


@dataclass(frozen=True, eq=False)
class Sizing:
    """What cross-validation found for each leaf limit. Accuracies are weighted where the rows or classes are."""

    limits: Array  # ascending, from 1 to the full tree's number of leaves
    accuracies: Array  # one a limit
    standard_error: float  # of the best accuracy
    n_folds: int
    full_nodes: int  # the size of the tree without a limit

    @property
    def best(self) -> int:
        """The place of the most accurate limit."""
        return int(np.argmax(self.accuracies))

    @property
    def chosen(self) -> int:
        """The place of the smallest limit within half a standard error of the best."""
        return int(np.argmax(self.accuracies >= self.accuracies[self.best] - TOLERANCE * self.standard_error))

    @property
    def limit(self) -> int:
        return int(self.limits[self.chosen])

    @property
    def full_leaves(self) -> int:
        return int(self.limits[-1])


def choose_size(full: Tree, training: Training, table: EncodedTable) -> Sizing:
    """Cross-validate the leaf limits of a full tree. `table` holds its training rows."""
    weights = training.weights if len(training.weights) else np.ones(table.n_rows, dtype=np.int64)
    folds, limits = _deal_folds(training, weights), _limits(full.n_leaves)
    n_folds = int(folds.max()) + 1
    right = np.zeros(len(limits))
    if len(limits) > 1:
        for fold in range(n_folds):
            entries = training.entries(full.growth, ((folds >= 0) & (folds != fold)).astype(np.uint32))
            tree = Tree(grow(training, full.growth, entries).arrays, full.schema, full.classes, full.growth)
            right += _weight_right(tree, limits, table, training.labels, np.where(folds == fold, weights, 0))
    else:
        right += weights[training.labels == full.predictions[0]].sum()
    shares = weights / weights.sum()
    accuracies = right / weights.sum()
    best = min(accuracies.max(), 1.0)
    return Sizing(limits, accuracies, float(np.sqrt(best * (1 - best) * np.sort(shares**2).sum())), n_folds, len(full))


def _limits(n_leaves: int) -> Array:
    n_steps = max(0, int(np.log(n_leaves / EVERY_SIZE_UP_TO) / np.log(SIZE_STEP)) + 1)
    limits = np.r_[np.arange(1, EVERY_SIZE_UP_TO), EVERY_SIZE_UP_TO * SIZE_STEP ** np.arange(n_steps)].astype(np.int64)
    return np.append(limits[limits < n_leaves], n_leaves)


def _deal_folds(training: Training, weights: Array) -> Array:
    """Return each row's fold, or -1 if it has no weight. Each class is dealt out evenly.

    Rows are shuffled by a hash of their cells, so their order in the table changes nothing.
    """
    hashes = np.zeros(len(weights), dtype=np.uint64)
    for column in range(len(training.schema.columns)):
        hashes = (hashes + training.codes.of(column) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
        hashes ^= hashes >> np.uint64(29)
    order = np.lexsort((weights, hashes, training.labels))
    order = order[weights[order] > 0]
    folds = np.full(len(weights), -1)
    folds[order] = np.arange(len(order)) % N_FOLDS
    return folds


def _weight_right(tree: Tree, limits: Array, table: EncodedTable, labels: Array, weights: Array) -> Array:
    """Return the weight of the rows that the tree gets right under each limit."""
    stops = np.concatenate(
        table.map_blocks(lambda rows, block: stops_in_block(tree.flat, block, np.flatnonzero(weights[rows])), 1)
    )
    benefits = np.zeros(len(tree), dtype=np.int64)
    add_benefits(tree.flat.parents, tree.predictions, stops, labels, weights, benefits)
    return np.asarray(weights[labels == tree.predictions[0]].sum() + best_first(tree, limits, benefits)[1])
