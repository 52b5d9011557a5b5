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
from .jit import copy_record, kernel, step, u64
from .lanes import LANES, WIDTH, above, at_most, equal, in_mask, load, store, where
from .layout import LIST, MASK, MASK_BITS, MISSING_RIGHT
from .routing import Routes, listed_branch

PASS_RATIO, FAIL_RATIO, PASS_CREDIT, FAIL_CREDIT = TERMS = range(4)
MOST_COMPARED = 64  # with more categories at a node, it is quicker to look each row up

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
    """Points in (0, 1) and their weights, for the nodes whose paths test from `fewest` to `most` distinct columns."""

    points: Array
    weights: Array
    fewest: int
    most: int


class PathState(NamedTuple):
    """Scratch arrays. The first four have an entry for each depth."""

    path: Array  # uint32: the branches on the present path
    passes: Array  # uint64: s, a bit a lane
    products: Array  # float64 by vector, point and lane
    sums: Array  # float64 by vector, point and lane
    terms: Array  # float64 by point: a branch's ratios or credits, if a row passes it and if it first fails
    n_changes: Array  # uint32: how many branches before each index change the value


@kernel
def order_depth_first(by_node: Array, path: Array, last_depth: Array, ordered: Array) -> None:
    """Fill `ordered` from branches that are numbered breadth first, working out what depends on their paths.

    `path` has room for an index a node, and `last_depth` holds a zero for each column.
    """
    for node in range(len(by_node) - 1, 0, -1):
        by_node[by_node[node].parent].size += by_node[node].size
    copy_record(ordered[0], by_node[0])
    path[0] = index = 0
    for node in range(1, len(by_node)):
        is_first_child = node == 1 or by_node[node].parent != by_node[node - 1].parent
        index = path[by_node[node].parent] + 1 if is_first_child else index + by_node[node - 1].size
        by_node[node].depth = by_node[by_node[node].parent].depth + 1
        path[node] = index
        copy_record(ordered[index], by_node[node])

    for index in range(1, len(ordered)):
        branch = ordered[index]
        for depth in range(ordered[index - 1].depth, branch.depth - 1, -1):
            last_depth[ordered[path[depth]].column] = ordered[path[depth]].previous
        branch.previous = last_depth[branch.column]
        branch.w = branch.share * ordered[path[branch.previous]].w
        branch.n_columns = ordered[path[branch.depth - 1]].n_columns + (branch.previous == 0)
        path[branch.depth], last_depth[branch.column] = index, branch.depth


@step
def _takes_branch(routes: Routes, branch: Any, cells: Array) -> Any:
    """Return a bit for each row: whether its cell leads down this branch."""
    split = routes.nodes[branch.parent]
    branch_index = np.int64(branch.node) - np.int64(split.child)
    if split.kind == MASK:
        return in_mask(cells, split.test >> (branch_index * MASK_BITS))
    if split.kind == LIST:
        return _takes_listed(routes, branch.parent, branch_index, cells)
    threshold = np.int64(split.test).view(np.float64)
    goes_right = ~at_most(cells, threshold) if split.kind & MISSING_RIGHT else above(cells, threshold)
    return goes_right if branch_index else ~goes_right


@step
def _takes_listed(routes: Routes, node: int, branch_index: int, cells: Array) -> Any:
    split, takers = routes.nodes[node], u64(0)
    first, n_codes = split.test >> 32, split.test & 0xFFFFFFFF
    has_one_category = routes.nodes[node + 1].child - split.child == n_codes
    if has_one_category and routes.list_branch[first + branch_index] == branch_index:
        return equal(cells, routes.list_code[first + branch_index])
    if n_codes <= MOST_COMPARED:
        for entry in range(first, first + n_codes):
            if routes.list_branch[entry] == branch_index:
                takers |= equal(cells, routes.list_code[entry])
    else:
        for lane in range(LANES):
            takers |= u64(listed_branch(routes, split.test, cells[lane]) == branch_index) << u64(lane)
    return takers


@step
def _set_ratios(w: float, w_before: float, scale: float, rule: Quadrature, terms: Array) -> None:
    """Work out the column's new factor over its old one, times `scale`. For a row that had failed, it is the share."""
    for point in range(len(rule.points)):
        t = rule.points[point]
        inverse = scale / (t + (1 - t) * w_before)
        terms[point, PASS_RATIO], terms[point, FAIL_RATIO] = (t + (1 - t) * w) * inverse, (1 - t) * w * inverse


@step
def _set_credits(w: float, w_before: float, rule: Quadrature, terms: Array) -> None:
    """Work out the rise in (s - w) / factor, times the point's weight. For a row that had failed, it is 0."""
    for point in range(len(rule.points)):
        t = rule.points[point]
        if_fails = -rule.weights[point] / ((1 - t) * (t + (1 - t) * w_before))
        terms[point, PASS_CREDIT] = if_fails * (1 - t) * (w - w_before) / (t + (1 - t) * w)
        terms[point, FAIL_CREDIT] = if_fails


@step
def _bits(state: PathState, branch: Any, part: int) -> Any:
    """Return s for one vector of rows: after the branch, and before it."""
    return state.passes[branch.depth] >> u64(part * WIDTH), state.passes[branch.previous] >> u64(part * WIDTH)


@step
def _descend(branch: Any, w_before: float, change: float, rule: Quadrature, state: PathState) -> None:
    depth, share, terms = branch.depth, branch.share, state.terms
    _set_ratios(branch.w, w_before, 1.0, rule, terms)
    for part in range(LANES // WIDTH):
        passes, passed = _bits(state, branch, part)
        for point in range(len(rule.points)):
            ratios = where(passes, terms[point, PASS_RATIO], where(passed, terms[point, FAIL_RATIO], share))
            products = load(state.products[depth - 1, part, point]) * ratios
            store(state.products[depth, part, point], products)
            store(state.sums[depth, part, point], products * change)


@step
def _ascend(branch: Any, w_before: float, rule: Quadrature, state: PathState, credited: Array) -> None:
    depth, terms = branch.depth, state.terms
    _set_credits(branch.w, w_before, rule, terms)
    for part in range(LANES // WIDTH):
        (passes, passed), credit = _bits(state, branch, part), where(u64(0), 0.0, 0.0)
        for point in range(len(rule.points)):
            sums, parent = load(state.sums[depth, part, point]), state.sums[depth - 1, part, point]
            credit = credit + sums * where(passes, terms[point, PASS_CREDIT], terms[point, FAIL_CREDIT])
            store(parent, load(parent) + sums)
        store(credited[part], load(credited[part]) + where(passed, credit, 0.0))


@step
def _turn_back(
    branch: Any, w_before: float, change: float, rule: Quadrature, state: PathState, credited: Array
) -> None:
    """Descend and ascend at once, keeping nothing, where the value changes no further below."""
    depth, share, terms = branch.depth, branch.share * change, state.terms
    _set_ratios(branch.w, w_before, change, rule, terms)
    _set_credits(branch.w, w_before, rule, terms)
    for part in range(LANES // WIDTH):
        (passes, passed), credit = _bits(state, branch, part), where(u64(0), 0.0, 0.0)
        for point in range(len(rule.points)):
            ratios = where(passes, terms[point, PASS_RATIO], where(passed, terms[point, FAIL_RATIO], share))
            sums, parent = load(state.products[depth - 1, part, point]) * ratios, state.sums[depth - 1, part, point]
            credit = credit + sums * where(passes, terms[point, PASS_CREDIT], terms[point, FAIL_CREDIT])
            store(parent, load(parent) + sums)
        store(credited[part], load(credited[part]) + where(passed, credit, 0.0))


@step
def _counts(branch: Any, rule: Quadrature) -> Any:
    return rule.fewest <= branch.n_columns <= rule.most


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
            continue
        branch = tree[index]
        end = index + branch.size
        if state.n_changes[end] == state.n_changes[index]:
            index = end
            continue
        w_before, change = tree[state.path[branch.previous]].w, changes[index] * _counts(branch, rule)
        state.passes[depth + 1] = state.passes[branch.previous] & _takes_branch(routes, branch, cells[branch.column])
        if state.n_changes[end] == state.n_changes[index + 1]:
            _turn_back(branch, w_before, change, rule, state, out[branch.column])
            index = end
        else:
            _descend(branch, w_before, change, rule, state)
            state.path[depth + 1] = index
            depth, index = depth + 1, index + 1


@kernel
def add_shapley_values(
    tree: Array, routes: Routes, changes: Array, rule: Quadrature, cells: Array, state: PathState, out: Array
) -> None:
    """Add to `out` what these quadrature points give. `cells` is groups of rows by columns by lanes.

    `out` is the same, with each group's lanes divided into vectors. At depth 0, `state` holds every bit for
    `passes`, ones for `products`, and zero for `path`.
    """
    state.n_changes[0] = 0
    for index in range(len(tree)):
        state.n_changes[index + 1] = state.n_changes[index] + (changes[index] != 0 and _counts(tree[index], rule))
    for group in range(len(cells)):
        _walk(tree, routes, changes, rule, cells[group], state, out[group])
