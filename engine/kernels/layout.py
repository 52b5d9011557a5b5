"""The arrays that kernels exchange. Widths are fixed, since each new type would compile again."""

from typing import Any, NamedTuple

import numpy as np

from ..arrays import TIE as TIE
from ..arrays import Array as Array

Record = Any  # one element of a structured array

# Kinds of node. The eight bytes of `test` hold, for each kind in turn:
THRESHOLD = 0  # the bits of a float64; this kind may have the two flags below added to it
MASK = 4  # a bit a category: the low half goes left, the high half right
LIST = 5  # where its categories start in the tree's lists (high half) and how many they are (low half)
LEAF = 6  # zero
MISSING_RIGHT, SAW_MISSING = 1, 2
MASK_BITS = 32

# Why a leaf is one. `STOP_REASONS` names them. Model files hold these numbers, so new ones go at the end.
SPLIT, PURE, INSEPARABLE, MAX_DEPTH, MIN_SAMPLES_LEAF, MIN_GAIN, PRUNED, BY_HAND, MAX_LEAF_NODES = range(9)
STOP_REASONS = (
    *(None, "pure", "inseparable", "max_depth", "min_samples_leaf", "min_gain"),
    *("pruned", "by_hand", "max_leaf_nodes"),
)

# All that routing reads, in 16 bytes so that a step costs one cache line. Siblings are adjacent from `child` on.
NODE = np.dtype([("test", "<i8"), ("child", "<u4"), ("feature", "<u2"), ("kind", "u1"), ("stop", "u1")], align=True)

# A row of the sample that a tree is grown on. A bootstrap sample holds each row once, with how often it was drawn.
ENTRY = np.dtype([("row", "u4"), ("label", "u2"), ("repeats", "u2")], align=True)
NUMBER_ENTRY = np.dtype([("row", "u4"), ("repeats", "u4"), ("label", "f8")], align=True)
MOST_REPEATS = 2**16 - 1  # a row drawn more often takes several entries

# What else is known of a node while its tree grows. Its class weights are `n_labels` long from `class_start` on.
SUMMARY = np.dtype(
    [("class_start", "u4"), ("n_rows", "u4"), ("n_children", "u4"), ("n_labels", "u2"), ("prediction", "u2")],
    align=True,
)
# The same for a numeric target. A row's moment is its weight times its label's height above the node's least, times
# `scale`, as a whole number: so moments add exactly, in any order, and each node has all the digits to itself.
NUMBER_SUMMARY = np.dtype(
    [
        ("n_rows", "u4"),
        ("n_children", "u4"),
        ("n_labels", "i8"),  # distinct ones, counted up to 2
        ("weight", "i8"),
        ("moment", "i8"),
        ("scale", "f8"),  # a power of two
        ("cost", "f8"),  # the variance times the weight, times the square of `scale`
        ("mean", "f8"),
    ],
    align=True,
)
NUMBER_TIE = 1e-10  # gains that differ by this part of their node's variance are equal

# A node that waits to be opened. `key` depends on the path to it alone, and seeds its draw of columns.
# `constant` has a bit for each of the first 64 columns that was seen to have one value at an ancestor.
PENDING = np.dtype(
    [("key", "u8"), ("constant", "i8"), ("node", "u4"), ("start", "u4"), ("end", "u4"), ("depth", "u4")], align=True
)

# A decision made for the node with this key: a column (-1 for a leaf) and a threshold (NaN for the best).
FORCED = np.dtype([("key", "u8"), ("column", "i8"), ("threshold", "f8")], align=True)

# One column's best split of a node.
CANDIDATE = np.dtype(
    [
        ("cost", "f8"),  # the branches' impurities, each times its weight; infinite if the column cannot split
        ("size_terms", "f8"),  # the sum of the impurity's terms for the branches' weights, for a ratio
        ("charge", "f8"),  # added to the cost while columns compete, for having many categories
        ("column", "i8"),
        ("drawn_from", "u8"),  # its index among the columns still to be drawn
        ("n_bins", "i8"),  # values present at the node
        ("n_left", "i8"),  # how many of them, in scanning order, go left
        ("below", "i8"),  # the codes on either side of a threshold
        ("above", "i8"),
        ("left", "i8"),  # the packed counts of the left branch, at a node whose counts are packed
        ("missing_left", "?"),
        ("saw_missing", "?"),
    ],
    align=True,
)

# How far growth has come. It is kept in an array so that the kernel can return and then resume.
CURSOR = np.dtype(
    [
        *((name, "i8") for name in ("n_pending", "n_nodes", "n_weights", "n_listed", "n_drawn")),
        ("work", "i8"),  # done in this call; a column at a node costs the node's rows times its classes
        ("n_scored", "i8"),  # the columns already scored at the next pending node, if the last call paused there
    ],
    align=True,
)
# Python sees Ctrl+C only between calls, so growth pauses after this much work: about a tenth of a second's.
WORK_PER_CALL = 2**22

# A row's totals for a numeric target: the weighted sum of its values and the sum of the weights, in the first forest
# and in the correction.
SUM, WEIGHT, CORRECTION_SUM, CORRECTION_WEIGHT = range(4)
SQUARES = 2  # in a spread's totals, which are of the first forest alone
N_TOTALS = 4

NARROW_CODES = 256
MOST_FREE_CATEGORIES = 20  # a column with more is charged the category penalty

COLUMN = np.dtype(
    [
        ("slot", "i8"),  # its row in `narrow` or `wide`
        ("n_codes", "i8"),  # the last one stands for a missing value
        ("values_at", "i8"),  # where its bins start in `lows` and `highs`
        ("order_at", "i8"),  # where a scan lists its codes: numeric columns share a slice, categorical ones keep theirs
        ("scale", "f8"),  # the power of ten that brings its largest value to 15 digits
        ("wide", "?"),
        ("categorical", "?"),
    ],
    align=True,
)


class Codes(NamedTuple):
    """A number's code is its bin, and bins ascend. Columns are contiguous, a byte a cell where that is enough."""

    columns: Array  # COLUMN
    narrow: Array  # uint8, columns by rows
    wide: Array  # uint32
    narrow_by_row: Array  # the same two, rows by columns; or empty, in a table that fits in the cache
    wide_by_row: Array
    lows: Array  # each bin's least value; NaN for the bin of missing values
    highs: Array  # and its greatest

    def of(self, column: int) -> Array:
        record = self.columns[column]
        return (self.wide if record["wide"] else self.narrow)[record["slot"]]


class SplitRules(NamedTuple):
    """How splits are chosen."""

    is_quadratic: bool  # the Gini impurity, rather than entropy
    is_ratio: bool  # divide a gain by the impurity of the branches' sizes
    multiway: bool
    max_depth: int
    min_rows: int
    min_gain: float
    n_drawn: int  # columns a node; 0 tries them all, from left to right
    category_penalty: float  # in bits, for each category at a node beyond two


class TreeSample(NamedTuple):
    """The rows of one tree."""

    entries: Array  # ENTRY or NUMBER_ENTRY (2, rows): a node's rows lie in the half given by its depth's parity
    weights: Array  # int64 a table row, or empty where all weigh 1. Whole numbers add exactly, in any order
    terms: Array  # float64: an impurity's term for each small weight, in place of logarithms
    forced: Array  # FORCED
    scattered_below: int  # a node with fewer entries has them far apart, so it reads the codes that are laid out by row


class OpenNode(NamedTuple):
    """The node being split, where the target is classes. `NumberNode` has the fields that choosing reads, too."""

    entries: Array
    weights: Array
    terms: Array
    totals: Array  # int64 a class: its weight here, if it is present
    present: Array  # uint16: the classes here
    weight: int
    n_rows: int
    prediction: int
    packed: int  # `totals` in one word, or 0 where the packed steps do not apply
    is_quadratic: bool
    is_scattered: bool
    cost: float  # its impurity times its weight
    margin: float  # costs this close are equal
    least_gain: float  # as a cost
    work: int  # that scoring a column takes


class NumberNode(NamedTuple):
    """The node being split, where the target is a number. Costs are in the units of its summary's."""

    entries: Array
    weights: Array
    terms: Array
    moments: Array  # int64 an entry
    mean_moment: float  # for a weight of 1
    weight: int
    n_rows: int
    is_quadratic: bool
    is_scattered: bool
    cost: float
    margin: float
    least_gain: float
    work: int


Node = OpenNode | NumberNode


class Histograms(NamedTuple):
    """One column's values at one node. Counts, `heads` and bits are zero between columns."""

    histogram: Array  # int64 (256, classes), for narrow columns
    packs: Array  # int64 (256), in its place where the node's counts are packed
    keys: Array  # int64 (256): those bins, as they are sorted
    shifts: Array  # uint8 a class: where its count lies in a word
    heads: Array  # uint32 a code, for wide columns: 1 + the position of the last row with it
    links: Array  # uint32 a row: 1 + the position of the row before it with the same code
    occupied: Array  # uint64: a bit a code
    busy_words: Array  # uint64: a bit a word of `occupied`, so that small nodes never scan it
    sizes: Array  # int64 a code: its rows, counted only where a limit needs them
    order: Array  # uint32: the codes present, in scanning order
    shares: Array  # float64: the keys by which categories are sorted
    left: Array  # int64 a class: its weight on the left of a cut


class MomentBins(NamedTuple):
    """The same for a numeric target. The grower is compiled for whichever of the two it is given."""

    moments: Array  # int64 an entry, in step with the sample's
    sums: Array  # int64 a code: its moments
    weights: Array  # int64 a code
    sizes: Array  # int64 a code: its rows. Where all weigh 1, this is `weights` itself
    occupied: Array
    busy_words: Array
    order: Array
    shares: Array


class NodeScratch(NamedTuple):
    """Scratch arrays for one node."""

    totals: Array  # int64 a class
    labels: Array  # uint16: every class
    columns: Array  # uint16: every column, in order between draws
    candidates: Array  # CANDIDATE a column drawn
    branch_of: Array  # uint32 a category
    ends: Array  # uint32 a branch: where its rows end
    most_weights: int  # the most class weights that one node's children can have


class GrowingTree(NamedTuple):
    """A tree as it grows, depth first."""

    cursor: Array  # one CURSOR
    pending: Array  # PENDING, a stack
    nodes: Array  # NODE
    summaries: Array  # SUMMARY or NUMBER_SUMMARY; the root has no rows until growth begins
    class_id: Array  # uint16; empty for a numeric target
    class_weight: Array  # int64
    list_code: Array  # uint32, ascending within a node
    list_branch: Array  # uint32
