"""Trees as one TreeEnsemble node, which says where each row stops in each of them.

Its leaves hold the stops' numbers, and tables hold their values. A leaf can hold only one value, and onnxruntime
answers wrongly where it has merged tests of categories whose leaves hold equal ones.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...arrays import Array
from ...trees import Tree
from ...trees.plain_arrays import owners, plain_array, starts
from .graph import ML, Integers, Value

AT_MOST, MEMBER = 0, 6  # ONNX's BRANCH_LEQ and BRANCH_MEMBER


class _Tests(NamedTuple):
    """A tree's two-way tests. A threshold is one; categories are one for each branch, tried in turn.

    An outcome is the number of the next test, or the complement (~) of a stop's number.
    """

    feature: Array
    mode: Array
    threshold: Array
    missing_passes: Array
    if_passed: Array
    if_failed: Array
    members: Array  # the codes of each test of categories, and then NaN


def stop_nodes(tree: Tree) -> Array:
    """Return the nodes at which a row can stop: leaves, and splits that may lack a branch for its category."""
    return np.flatnonzero(np.isnan(tree.thresholds))


def find_stops(features: Value, trees: Sequence[Tree]) -> Value:
    """Return rows by trees: the index of each stop among the `stop_nodes` of all the trees in turn."""
    n_stops = np.array([len(stop_nodes(tree)) for tree in trees])
    by_tree, roots = [], [0]
    for tree, first_stop in zip(trees, starts(n_stops), strict=False):
        by_tree.append(_tests_of(tree, roots[-1], first_stop))
        roots.append(roots[-1] + len(by_tree[-1].feature))
    tests = _Tests(*map(np.concatenate, zip(*by_tree, strict=True)))
    return features.apply(
        "TreeEnsemble",
        domain=ML,
        n_targets=len(trees),
        tree_roots=roots[:-1],
        nodes_featureids=Integers(tests.feature),
        nodes_modes=tests.mode.astype(np.uint8),
        nodes_splits=tests.threshold,
        nodes_missing_value_tracks_true=Integers(tests.missing_passes),
        nodes_trueleafs=Integers(tests.if_passed < 0),
        nodes_truenodeids=Integers(np.maximum(tests.if_passed, ~tests.if_passed)),
        nodes_falseleafs=Integers(tests.if_failed < 0),
        nodes_falsenodeids=Integers(np.maximum(tests.if_failed, ~tests.if_failed)),
        leaf_targetids=Integers(owners(n_stops)),
        leaf_weights=np.arange(n_stops.sum(), dtype=np.float64),
        **({"membership_values": tests.members} if len(tests.members) else {}),
    ).cast(np.int64)


def _tests_of(tree: Tree, first_test: int, first_stop: int) -> _Tests:
    if tree.is_leaf(0):  # a root must be a test
        zero, stop = np.zeros(1, int), np.array([~first_stop])
        return _Tests(zero, zero + AT_MOST, np.zeros(1), zero, stop, stop, np.empty(0))
    n_children, can_stop = tree.n_children, np.isnan(tree.thresholds)
    n_tests = np.where(can_stop, n_children, 1)
    first, node = starts(n_tests)[:-1], owners(n_tests)
    stop = ~(first_stop + np.cumsum(can_stop) - 1)
    entry = np.where(tree.leaves, stop, first_test + first)  # the outcome that leads to each node

    index, is_member = np.arange(len(node)), can_stop[node]
    branch = index - first[node]
    child = 1 + starts(n_children)[node] + branch
    if_failed = np.where(branch + 1 < n_tests[node], first_test + index + 1, stop[node])
    if_failed[~is_member] = entry[child[~is_member] + 1]

    member_of = first[owners(plain_array(tree, "node_categories"))] + plain_array(tree, "category_branch")
    members = np.r_[plain_array(tree, "category_code"), np.full(np.count_nonzero(is_member), np.nan)]
    return _Tests(
        feature=tree.features[node],
        mode=np.where(is_member, MEMBER, AT_MOST),
        threshold=plain_array(tree, "node_threshold")[node],
        missing_passes=~is_member & ~plain_array(tree, "node_missing_branch")[node],
        if_passed=entry[child],
        if_failed=if_failed,
        members=members[np.argsort(np.r_[member_of, index[is_member]], kind="stable")],
    )
