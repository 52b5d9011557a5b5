"""Choose a tree's number of leaves, and how it splits categories, by cross-validation on its training rows."""

from dataclasses import dataclass

import numpy as np

from ..arrays import TIE, Array
from ..kernels.sizing import NodeMeans, NodeShares, add_benefits
from ..splitters import AT_RANDOM, Fold, GroupSplitter, TimeSplitter
from ..targets import Quantity
from .grower import grow
from .leaf_limit import best_first
from .routing import EncodedTable, stops_in_block
from .training import Training
from .tree import Tree

N_FOLDS = 5
EVERY_SIZE_UP_TO = 64
SIZE_STEP = 1.08  # beyond that, each size tried is this much larger than the last
TOLERANCE = 0.5  # in standard errors
MOST_GIVEN_UP = 0.005  # the accuracy that a tree chosen for its shares may lose to the commonest class
MOST_COPIES = 25  # more identical rows than this are a common kind of row
MOST_LEVELS = 30  # a numeric column with more values is a measurement, in which rows seldom agree by chance
TAIL, WILD = 0.05, 100  # a value is wild if it lies this many times the range of the middle 90% outside that


@dataclass(frozen=True, eq=False)
class Sizing:
    """What cross-validation found for each leaf limit. Accuracies are weighted where the rows or classes are.

    No estimate of a number is counted as right, so there the squared error alone decides.
    """

    limits: Array  # ascending, from 1 to the full tree's number of leaves
    accuracies: Array  # one a limit
    standard_error: float  # of the best accuracy
    briers: Array  # one a limit: the mean squared error of the class shares, or of the estimates
    brier_errors: Array  # their standard errors
    n_folds: int
    margin: float = TIE  # squared errors this close are equal

    @property
    def rmses(self) -> Array:
        """For a numeric target, each limit's root mean squared error."""
        return np.asarray(np.sqrt(np.maximum(self.briers, 0)))

    @property
    def best(self) -> int:
        """The index of the most accurate limit."""
        return int(np.argmax(self.accuracies))

    @property
    def by_brier(self) -> bool:
        """Whether no size predicts the class better than a single leaf does, so that the shares decide instead."""
        return self._by_accuracy == 0

    @property
    def _by_accuracy(self) -> int:
        return int(np.argmax(self.accuracies >= self.accuracies[self.best] - TOLERANCE * self.standard_error - TIE))

    @property
    def chosen(self) -> int:
        """The index of the smallest limit within half a standard error of the best."""
        if not self.by_brier:
            return self._by_accuracy
        briers = np.where(self.accuracies >= self.accuracies[0] - MOST_GIVEN_UP, self.briers, np.inf)
        best = np.argmin(briers)
        return int(np.argmax(briers <= briers[best] + TOLERANCE * self.brier_errors[best] + self.margin))

    @property
    def limit(self) -> int:
        return int(self.limits[self.chosen])

    @property
    def full_leaves(self) -> int:
        return int(self.limits[-1])

    def beats(self, other: "Sizing") -> bool:
        """Whether this chosen tree is better than another on the same folds.

        Accuracy decides if it differs by over half a standard error. Then size does, unless either tree was chosen
        for its shares, and then the Brier score.
        """
        lead = self.accuracies[self.chosen] - other.accuracies[other.chosen]
        if abs(lead) > TOLERANCE * max(self.standard_error, other.standard_error) + TIE:
            return bool(lead > 0)
        if self.limit != other.limit and not (self.by_brier or other.by_brier):
            return self.limit < other.limit
        return bool(self.briers[self.chosen] < other.briers[other.chosen] - self.margin)


def choose_size(full: Tree, training: Training, table: EncodedTable, limit: int | None = None) -> Sizing:
    """Cross-validate the leaf limits of a full tree, or just the one `limit`. `table` holds its training rows."""
    weights = training.weights.astype(float) if len(training.weights) else np.ones(table.n_rows)
    training, unit = _tamed(training) if isinstance(training.target, Quantity) else (training, 1.0)
    folds, units = _assign_folds(training, weights)
    scored = np.concatenate([fold.held_out for fold in folds])  # by time, the earliest rows are only learned from
    weights /= np.sort(weights[scored]).sum()
    limits = _limits(full.n_leaves) if limit is None else np.array([min(limit, table.n_rows)], dtype=np.int64)
    sums = np.zeros((len(limits), 3))
    for learned, held_out in folds:
        repeats = np.zeros(table.n_rows, dtype=np.uint32)
        repeats[learned if len(learned) else held_out] = 1  # a table of one row has nothing else to learn from
        tree = grow(training, full.growth, training.entries(full.growth, repeats)).tree
        sums += _measure(
            tree, limits, _stops(tree, table, held_out), training.labels[held_out], weights[held_out], unit
        )
    accuracies, briers, squares = sums.T
    # With equal weights and no copies, this is 1 / the number of rows.
    one_in = np.sort(np.bincount(units[scored], weights[scored]) ** 2).sum()
    best = min(accuracies.max(), 1.0)
    error = np.sqrt(max(best * (1 - best), 0) * one_in)
    brier_errors = np.sqrt(np.maximum(squares - briers**2, 0) * one_in)
    return Sizing(limits, accuracies, float(error), briers * unit**2, brier_errors * unit**2, len(folds), TIE * unit**2)


def _tamed(training: Training) -> tuple[Training, float]:
    """Return the rows with any wild values drawn in, and the range of the values then.

    One such value would make every size's error the same to many digits, and leave the tree a single leaf.
    """
    values = np.sort(training.labels[training.counted])
    tail = int(np.ceil(TAIL * (len(values) - 1)))
    low, high = values[tail], values[-1 - tail]
    if high > low:
        values = values[(values >= low - WILD * (high - low)) & (values <= high + WILD * (high - low))]
    return training.with_values(np.clip(training.labels, values[0], values[-1])), float(np.ptp(values)) or 1.0


def _limits(n_leaves: int) -> Array:
    n_steps = max(0, int(np.log(n_leaves / EVERY_SIZE_UP_TO) / np.log(SIZE_STEP)) + 1)
    limits = np.r_[np.arange(1, EVERY_SIZE_UP_TO), EVERY_SIZE_UP_TO * SIZE_STEP ** np.arange(n_steps)].astype(np.int64)
    return np.append(limits[limits < n_leaves], n_leaves)


def _assign_folds(training: Training, weights: Array) -> tuple[list[Fold], Array]:
    """Return the folds, which have no row of no weight, and a code a row that only copies of one row share.

    Rows are sorted by a hash of their cells before they are shuffled, so their order in the table changes nothing.
    """
    hashes = np.zeros(len(weights), dtype=np.uint64)
    for column in range(len(training.schema.features)):
        hashes = (hashes + training.codes.of(column) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
        hashes ^= hashes >> np.uint64(29)
    order = np.lexsort((weights, hashes, training.labels))
    order = order[weights[order] > 0]
    splitter, units = training.splitter.take(order), np.zeros(len(weights), dtype=np.int64)
    units[order] = _copies(training, order, hashes[order])
    if isinstance(splitter, TimeSplitter) and not splitter.times.any():  # no row is later than another
        splitter = AT_RANDOM
    if splitter.split.kind == "random" and units.max() + 1 < len(order):
        splitter = GroupSplitter(units[order])
    folds = splitter.folds(
        np.arange(len(order)), training.target.strata(training.labels[order]), N_FOLDS, np.random.RandomState(0)
    )
    return [Fold(order[learned], order[held_out]) for learned, held_out in folds], units


def _copies(training: Training, rows: Array, hashes: Array) -> Array:
    """Return a code for each of the rows, which identical rows share unless they are a common kind of row.

    A tree must not be scored on a copy of a row that it learned. But where new rows will repeat old ones too, as with
    three columns of yes and no, holding a kind out altogether would hide what the tree can rightly learn.
    """
    _, codes, sizes = np.unique(hashes, return_inverse=True, return_counts=True)
    if len(sizes) == len(rows) or _fill_their_space(training, rows, len(sizes)):
        return np.arange(len(rows))
    codes = np.where(sizes[codes] > MOST_COPIES, len(sizes) + np.arange(len(rows)), codes)
    return np.asarray(np.unique(codes, return_inverse=True)[1])


def _fill_their_space(training: Training, rows: Array, n_distinct: int) -> bool:
    """Whether the rows hold at least half of the likely combinations of their columns' values."""
    n_combinations = 1.0
    for index, column in enumerate(training.schema.features):
        shares = np.bincount(training.codes.of(index)[rows]) / len(rows)
        n_combinations /= float(shares @ shares)  # so a rare value counts for little
        if n_combinations > 2 * n_distinct or (column.numeric and np.count_nonzero(shares) > MOST_LEVELS):
            return False
    return True


def _stops(tree: Tree, table: EncodedTable, rows: Array) -> Array:
    asked = np.zeros(table.n_rows, dtype=bool)
    asked[rows] = True
    blocks = table.map_blocks(lambda span, block: stops_in_block(tree.flat, block, np.flatnonzero(asked[span])), 1)
    return np.asarray(np.concatenate(blocks)[rows])


def _measure(tree: Tree, limits: Array, stops: Array, labels: Array, weights: Array, unit: float) -> Array:
    """Return limits by three weighted sums over some rows: of being right, of the squared error and of its square.

    A number's errors are in so many of its units.
    """
    flat, benefits, at_root = tree.flat, np.zeros((len(tree), 3)), np.zeros(3)
    if isinstance(tree.target, Quantity):
        add_benefits(NodeMeans(flat.parents, tree.means / unit), stops, labels / unit, weights, benefits, at_root)
    else:
        counts = flat.counts
        shares = NodeShares(flat.parents, counts.predictions, counts.class_start, counts.class_id, counts.shares())
        add_benefits(shares, stops, labels, weights, benefits, at_root)
    return np.asarray(at_root + best_first(tree, limits, benefits)[1])
