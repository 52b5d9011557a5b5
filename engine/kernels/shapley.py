"""Exact path-dependent Shapley values of one tree, by Gauss-Legendre quadrature.

A row's value is the root's plus a `change` for each branch that it takes: the child's value less the parent's.
A row that stops at an inner node takes no further branch, and so needs no case of its own.

On the path to a node, let s be 1 if the row passes all the tests on a column, and w the product of those branches'
shares of weight. The column's factor at a point t is t s + (1 - t) w. Going down, the walk carries the product of the
factors. Coming up, it carries the sum of change times product over the subtree. A branch credits its column with that
sum times (s - w) / factor, less the same for the column's previous branch, which has counted this subtree as its own.
"""

from typing import Any, NamedTuple

import numpy as np

from ..arrays import Array
from .jit import kernel, step
from .layout import LIST, MASK, MASK_BITS, MISSING_RIGHT
from .routing import Routes, listed_branch

LANES = 64  # rows that are walked together, as the innermost loop

# The branch into a node. A tree is an array of these, depth first, in which the root has index 0 and depth 0.
BRANCH = np.dtype(
    [
        ("share", "f8"),  # of its parent's weight
        ("w", "f8"),  # the product of the shares of the branches on this column, down to this one
        ("column", "u4"),
        ("node", "u4"),
        ("parent", "u4"),
        ("size", "u4"),  # the nodes in its subtree
        ("depth", "u4"),
        ("previous", "u4"),  # the depth of the last branch above it on the same column, or 0
        ("n_columns", "u4"),  # the distinct columns down to here
    ],
    align=True,
)


class Quadrature(NamedTuple):
    """Points in (0, 1) and their weights."""

    points: Array
    weights: Array


class PathState(NamedTuple):
    """Scratch arrays. All but `n_changes` have an entry for each depth."""

    path: Array  # uint32: the branches on the present path
    passes: Array  # float64 by lane: s
    products: Array  # float64 by point and lane
    sums: Array  # float64 by point and lane
    n_changes: Array  # uint32: how many branches before each index change the value


@kernel
def order_depth_first(by_node: Array, path: Array, last_depth: Array, ordered: Array) -> None:
    """Fill `ordered` from branches that are numbered breadth first, working out what depends on their paths.

    `path` has room for an index a node, and `last_depth` holds a zero for each column.
    """
    for node in range(len(by_node) - 1, 0, -1):
        by_node[by_node[node].parent].size += by_node[node].size
    ordered[0] = by_node[0]
    path[0] = index = 0
    for node in range(1, len(by_node)):
        is_first_child = node == 1 or by_node[node].parent != by_node[node - 1].parent
        index = path[by_node[node].parent] + 1 if is_first_child else index + by_node[node - 1].size
        by_node[node].depth = by_node[by_node[node].parent].depth + 1
        path[node], ordered[index] = index, by_node[node]

    for index in range(1, len(ordered)):
        branch = ordered[index]
        for depth in range(ordered[index - 1].depth, branch.depth - 1, -1):
            last_depth[ordered[path[depth]].column] = ordered[path[depth]].previous
        branch.previous = last_depth[branch.column]
        branch.w = branch.share * ordered[path[branch.previous]].w
        branch.n_columns = ordered[path[branch.depth - 1]].n_columns + (branch.previous == 0)
        path[branch.depth], last_depth[branch.column] = index, branch.depth


@step
def _test_rows(routes: Routes, branch: Any, cells: Array, before: Array, passes: Array) -> None:
    """Set s for each row: whether it passed the column's earlier tests, and takes this branch too."""
    split = routes.nodes[branch.parent]
    branch_index = np.int64(branch.node) - np.int64(split.child)
    if split.kind == MASK:
        bits = split.test >> (branch_index * MASK_BITS)
        for lane in range(LANES):
            passes[lane] = before[lane] if bits >> (cells[lane] & 63) & 1 else 0.0
    elif split.kind == LIST:
        first, n_codes = split.test >> 32, split.test & 0xFFFFFFFF
        has_one_category = routes.nodes[branch.parent + 1].child - split.child == n_codes
        if has_one_category and routes.list_branch[first + branch_index] == branch_index:
            code = routes.list_code[first + branch_index]
            for lane in range(LANES):
                passes[lane] = before[lane] if cells[lane] == code else 0.0
        else:
            for lane in range(LANES):
                passes[lane] = before[lane] if listed_branch(routes, split.test, cells[lane]) == branch_index else 0.0
    else:
        threshold, is_above = np.int64(split.test).view(np.float64), branch_index == 1
        takes_missing = (split.kind & MISSING_RIGHT) == branch_index
        for lane in range(LANES):
            number = np.int64(cells[lane]).view(np.float64)
            takes = (number > threshold) == is_above if number == number else takes_missing
            passes[lane] = before[lane] if takes else 0.0


@step
def _ratios(t: float, w: float, w_before: float) -> Any:
    """Return the column's new factor over its old one: for a row that still passes, and for one that first fails."""
    inverse = 1 / (t + (1 - t) * w_before)
    return (t + (1 - t) * w) * inverse, (1 - t) * w * inverse


@step
def _credits(t: float, w: float, w_before: float) -> Any:
    """Return the rise in (s - w) / factor, for the same two rows. It is 0 for a row that had failed before."""
    before = (1 - w_before) / (t + (1 - t) * w_before)
    return (1 - w) / (t + (1 - t) * w) - before, -1 / (1 - t) - before


@step
def _descend(branch: Any, w_before: float, change: float, rule: Quadrature, state: PathState) -> None:
    depth, share = branch.depth, branch.share
    passes, passed = state.passes[depth], state.passes[branch.previous]
    for point in range(len(rule.points)):
        if_passes, if_fails = _ratios(rule.points[point], branch.w, w_before)
        above, products, sums = state.products[depth - 1, point], state.products[depth, point], state.sums[depth, point]
        for lane in range(LANES):
            ratio = if_fails if passed[lane] else share
            product = above[lane] * (if_passes if passes[lane] else ratio)
            products[lane], sums[lane] = product, change * product


@step
def _ascend(branch: Any, w_before: float, rule: Quadrature, state: PathState, credited: Array) -> None:
    depth = branch.depth
    passes, passed = state.passes[depth], state.passes[branch.previous]
    for point in range(len(rule.points)):
        if_passes, if_fails = _credits(rule.points[point], branch.w, w_before)
        if_passes, if_fails = if_passes * rule.weights[point], if_fails * rule.weights[point]
        sums, above = state.sums[depth, point], state.sums[depth - 1, point]
        for lane in range(LANES):
            total, credit = sums[lane], if_fails * passed[lane]
            credited[lane] += total * (if_passes if passes[lane] else credit)
            above[lane] += total


@step
def _walk(
    tree: Array, routes: Routes, changes: Array, rule: Quadrature, cells: Array, state: PathState, out: Array
) -> None:
    """Walk one group of rows through the tree, leaving out the subtrees in which the value never changes."""
    depth, index = 0, 1
    while depth or index < len(tree):
        if index == len(tree) or tree[index].depth <= depth:
            branch = tree[state.path[depth]]
            _ascend(branch, tree[state.path[branch.previous]].w, rule, state, out[branch.column])
            depth -= 1
        elif state.n_changes[index + tree[index].size] == state.n_changes[index]:
            index += tree[index].size
        else:
            branch, depth = tree[index], depth + 1
            state.path[depth] = index
            _test_rows(routes, branch, cells[branch.column], state.passes[branch.previous], state.passes[depth])
            _descend(branch, tree[state.path[branch.previous]].w, changes[index], rule, state)
            index += 1


@kernel
def add_shapley_values(
    tree: Array, routes: Routes, changes: Array, rule: Quadrature, cells: Array, state: PathState, out: Array
) -> None:
    """Add to `out` what these quadrature points give. It and `cells` are groups of rows by columns by lanes.

    At depth 0, `state` holds ones for `passes` and `products`, and zero for `places`.
    """
    state.n_changes[0] = 0
    for index in range(len(tree)):
        state.n_changes[index + 1] = state.n_changes[index] + (changes[index] != 0)
    for group in range(len(cells)):
        _walk(tree, routes, changes, rule, cells[group], state, out[group])
