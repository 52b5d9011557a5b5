"""The exact search for a tree: visit its nodes in order of the least change that takes the row to them."""

import heapq
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Any, Self

import numpy as np

from ...arrays import Array
from ...trees import Block, Tree
from ...trees.routing import number_in
from .alternatives import Alternatives, Changes

_NO_ALTERNATIVES = Alternatives([], np.empty(0), np.empty(0))
_UNSEEN = object()


@dataclass(frozen=True)
class _NumberRange:
    """The alternatives from `start` up to `stop` pass a path's tests on a column; its `own` value does if `stays`."""

    among: Alternatives
    own: float
    stays: bool
    start: int
    stop: int

    def after(self, side: Any) -> Self:
        passes = side.takes_missing if math.isnan(self.own) else (self.own > side.threshold) == side.above
        cut = int(np.searchsorted(self.among.cells.view(np.float64), side.threshold, side="right"))
        start, stop = (max(self.start, cut), self.stop) if side.above else (self.start, min(self.stop, cut))
        return replace(self, stays=self.stays and passes, start=start, stop=stop)

    def nearest(self) -> int | None:
        return self.start + int(self.among.moves[self.start : self.stop].argmin()) if self.start < self.stop else None


@dataclass(frozen=True)
class _CategorySet:
    """The alternatives in `indices` pass a path's tests on a column; its `own` value does if `stays`."""

    among: Alternatives
    own: Any
    stays: bool
    indices: dict[Any, int]

    def after(self, branch: Any) -> Self:
        indices = {value: self.indices[value] for value in branch.values if value in self.indices}
        return replace(self, stays=self.stays and self.own in branch.values, indices=indices)

    def outside(self, branches: Sequence[Any]) -> Self:
        """Return what takes none of a node's branches, and so stops there."""
        taken = {value for branch in branches for value in branch.values}
        indices = {value: index for value, index in self.indices.items() if value not in taken}
        return replace(self, stays=self.stays and self.own not in taken, indices=indices)

    def nearest(self) -> int | None:
        return min(self.indices.values(), default=None)


_Allowed = _NumberRange | _CategorySet


def _everything(tree: Tree, row: Block, column: int, among: Alternatives) -> _Allowed:
    described = tree.schema.columns[column]
    if described.numeric:
        return _NumberRange(among, number_in(row, column), True, 0, len(among.moves))
    code = int(row.cells[0, column])
    own = described.category(code) if code <= len(described.categories) else _UNSEEN
    return _CategorySet(among, own, True, {value: index for index, value in enumerate(among.values)})


def search_tree(
    tree: Tree,
    row: Block,
    alternatives: dict[int, Alternatives],
    is_wanted: Array,
    margins: Array,
    is_possible: Callable[[Changes], bool],
) -> Iterator[Changes]:
    """Yield the changes that stop the row at a wanted node: fewest first, then smallest, then by the node's margin.

    A set of columns is given once, and no set that holds an earlier one is given, so no change is needless.
    """
    features, leaves, tie_break = tree.features, tree.leaves, count()
    queue: list[Any] = []
    found: list[set[int]] = []

    def visit(node: int, stops: bool, allowed: dict[int, _Allowed], changes: Changes) -> None:
        if not stops or is_wanted[node]:
            move = round(sum(alternatives[column].moves[index] for column, index in changes.items()), 12)
            heapq.heappush(queue, (len(changes), move, stops, -margins[node], next(tie_break), node, allowed, changes))

    visit(0, bool(leaves[0]), {}, {})
    while queue:
        _, _, stops, _, _, node, allowed, changes = heapq.heappop(queue)
        if any(columns <= changes.keys() for columns in found):
            continue
        if stops:
            if is_possible(changes):
                found.append(set(changes))
                yield changes
            continue
        column, branches = int(features[node]), tree.branches(node)
        before = allowed.get(column) or _everything(tree, row, column, alternatives.get(column, _NO_ALTERNATIVES))
        exits: list[tuple[int, bool, _Allowed]] = [
            (child, bool(leaves[child]), before.after(branch))
            for child, branch in zip(tree.children(node), branches, strict=True)
        ]
        if isinstance(before, _CategorySet):
            exits.append((node, True, before.outside(branches)))
        for target, ends, after in exits:
            if after.stays:
                visit(target, ends, allowed | {column: after}, changes)
            elif (index := after.nearest()) is not None:
                visit(target, ends, allowed | {column: after}, changes | {column: index})
