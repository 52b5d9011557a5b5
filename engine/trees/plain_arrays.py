"""Between the kernels' packed nodes and plain arrays that can be stored, one tree at a time."""

from collections.abc import Callable

import numpy as np

from ..arrays import Array
from ..kernels import layout
from ..kernels.layout import LEAF, LIST, MASK, MASK_BITS, MISSING_RIGHT, SAW_MISSING
from .flat import FlatTree, parents_of
from .node_stats import ClassCounts, Moments, NodeStats
from .tree import Tree

Arrays = dict[str, Array]
STOP_CODES = {reason: code for code, reason in enumerate(layout.STOP_REASONS)}  # the values of `node_stop`


def starts(counts: Array) -> Array:
    """Where each run of these lengths starts, and lastly where they all end."""
    return np.r_[0, np.cumsum(counts, dtype=np.int64)]


def owners(counts: Array) -> Array:
    """For each entry of runs of these lengths, the run that it is in."""
    return np.repeat(np.arange(len(counts)), counts)


def plain_array(tree: Tree, name: str) -> Array:
    """Return one of the arrays in which docs/model-file.md lays out a tree's nodes."""
    flat, nodes = tree.flat, tree.flat.nodes
    numeric = nodes["kind"] < MASK
    makers: dict[str, Callable[[], Array]] = {
        "node_children": lambda: tree.n_children,
        "node_column": lambda: tree.features,
        "node_threshold": lambda: np.where(numeric, nodes["test"].view(np.float64), 0.0),
        "node_missing_branch": lambda: numeric & (nodes["kind"] & MISSING_RIGHT > 0),
        "node_saw_missing": lambda: numeric & (nodes["kind"] & SAW_MISSING > 0),
        "node_categories": lambda: _category_counts(nodes),
        "node_classes": lambda: np.diff(flat.counts.class_start),
        "node_rows": lambda: flat.n_rows,
        "node_prediction": lambda: flat.counts.predictions,
        "node_stop": lambda: nodes["stop"],
        "category_code": lambda: _categories(flat)[0],
        "category_branch": lambda: _categories(flat)[1],
        "mix_class": lambda: flat.counts.class_id,
        "mix_weight": lambda: flat.counts.class_weight,
        "node_weight": lambda: flat.moments.weight,
        "node_mean": lambda: flat.moments.mean,
        "node_variance": lambda: flat.moments.variance,
    }
    return makers[name]()


def _category_counts(nodes: Array) -> Array:
    in_mask, in_list = np.bitwise_count(nodes["test"].view(np.uint64)), nodes["test"] & 0xFFFFFFFF
    return np.select([nodes["kind"] == MASK, nodes["kind"] == LIST], [in_mask, in_list], 0)


def _categories(flat: FlatTree) -> tuple[Array, Array]:
    """The code and branch of every category that has a branch, ordered by node and then by code."""
    tests, masked, listed = flat.nodes["test"], *(np.flatnonzero(flat.nodes["kind"] == kind) for kind in (MASK, LIST))
    bits = np.flatnonzero(np.unpackbits(tests[masked].view(np.uint8), bitorder="little"))
    counts = tests[listed] & 0xFFFFFFFF
    indices = np.arange(counts.sum()) + np.repeat((tests[listed] >> 32) - starts(counts)[:-1], counts)
    owner = np.r_[masked[bits // (2 * MASK_BITS)], np.repeat(listed, counts)]
    code = np.r_[bits % MASK_BITS, flat.list_code[indices]]
    branch = np.r_[bits // MASK_BITS % 2, flat.list_branch[indices]]
    order = np.argsort(owner << 32 | code, kind="stable")
    return code[order], branch[order]


def from_plain(arrays: Arrays, n_categories: Array) -> FlatTree:
    """Pack one tree's checked arrays. `n_categories` is each column's number of them."""
    n_children, counts = arrays["node_children"], arrays["node_categories"]
    nodes = np.zeros(len(n_children), dtype=layout.NODE)
    nodes["child"] = 1 + starts(n_children)[:-1]
    nodes["feature"] = np.maximum(arrays["node_column"], 0)
    nodes["stop"] = arrays["node_stop"]

    # A mask needs a bit for each category, for a missing value and for an unseen one.
    masked = (counts > 0) & (n_children == 2) & (n_categories[nodes["feature"]] + 2 <= MASK_BITS)
    listed = (counts > 0) & ~masked
    numeric = (counts == 0) & (n_children > 0)
    flags = MISSING_RIGHT * arrays["node_missing_branch"] + SAW_MISSING * arrays["node_saw_missing"]
    nodes["kind"] = np.select([numeric, masked, listed], [layout.THRESHOLD + flags.astype(int), MASK, LIST], LEAF)

    code, branch, in_mask = arrays["category_code"], arrays["category_branch"], np.repeat(masked, counts)
    bits = np.int64(1) << (code[in_mask] + MASK_BITS * branch[in_mask])
    nodes["test"][numeric] = arrays["node_threshold"][numeric].view(np.int64)
    nodes["test"][masked] = np.bitwise_or.reduceat(bits, starts(counts[masked])[:-1])
    nodes["test"][listed] = starts(counts[listed])[:-1] << 32 | counts[listed]

    return FlatTree(
        nodes=nodes,
        parents=parents_of(n_children),
        n_rows=arrays["node_rows"].astype(np.uint32),
        stats=_stats(arrays),
        list_code=code[~in_mask].astype(np.uint32),
        list_branch=branch[~in_mask].astype(np.uint32),
    )


def _stats(arrays: Arrays) -> NodeStats:
    if "node_mean" in arrays:
        return Moments(_narrowed(arrays["node_weight"]), arrays["node_mean"].copy(), arrays["node_variance"].copy())
    return ClassCounts(
        predictions=arrays["node_prediction"].astype(np.uint16),
        class_start=starts(arrays["node_classes"]).astype(np.uint32),
        class_id=arrays["mix_class"].astype(np.uint16),
        class_weight=_narrowed(arrays["mix_weight"]),
    )


def _narrowed(weights: Array) -> Array:
    are_small_counts = weights.max() <= 2**24 and (weights == np.rint(weights)).all()
    return weights.astype(np.float32 if are_small_counts else np.float64)
