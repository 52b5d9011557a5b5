"""Which nodes of a tree a picture has room for. The work grows with the picture, and not with the tree."""

import heapq
from bisect import bisect_right
from dataclasses import dataclass
from itertools import pairwise

from ..targets import Target
from ..trees.tree import Tree

MOST_DRAWN = 150
MOST_BRANCHES = 30
MOST_STEPPED = 70  # the nodes of a growing tree that are laid out together at first
STEPS_A_PICTURE = 8  # after those
LEVELS_OF_CONTEXT = 10
FEWEST_SIBLINGS = 4
NODES_A_LEVEL = 4  # a path too long to leave each of its levels this much room starts part of the way down


@dataclass(frozen=True)
class View:
    """What a picture shows. The paths to `current`, `path_to` and `steps` are drawn whatever the limits."""

    root: int = 0
    depth: int | None = None  # levels below the root
    current: int | None = None
    path_to: int | None = None  # the node at which a highlighted path ends
    n_opened: int | None = None  # for a tree still growing: nodes from this number on have not been opened
    steps: range = range(0)  # nodes that are drawn with their children, to be uncovered one at a time
    cut: frozenset[int] = frozenset()  # nodes whose subtrees pruning removes
    most: int | None = MOST_DRAWN
    fewest_rows: int = 0  # no node of fewer rows is drawn, or can be worked out from those that are
    shaded_by: int | None = None  # the index of the class whose rate colours every node; 0 for a number's mean
    target: Target | None = None  # if it has a cut-off, that decides each leaf's class

    def is_opened(self, node: int) -> bool:
        return self.n_opened is None or node < self.n_opened


@dataclass(frozen=True)
class Folding:
    """`children` has an entry for each node drawn, parents first; `hidden` counts the nodes folded away below one."""

    top: int
    children: dict[int, list[int]]
    hidden: dict[int, int]


def fold(tree: Tree, view: View) -> Folding:
    """Open the nodes that must be seen, then the others by their number of rows for as long as there is room."""
    room = view.most or len(tree)
    top, paths = _paths(tree, view)
    wanted: dict[int, set[int]] = {node: set() for path in paths for node in path}
    for path in paths:
        for parent, child in pairwise(path):
            wanted[parent].add(child)
    fewest = FEWEST_SIBLINGS if view.steps else 2
    widest = max(fewest, min(MOST_BRANCHES, room // len(wanted) - 1)) if view.most else len(tree)

    children: dict[int, list[int]] = {}
    waiting, n_drawn = [(False, 0, top, 0)], 1
    while waiting:
        is_optional, _, node, level = heapq.heappop(waiting)
        branches = _grown_children(tree, view, node)
        width = MOST_BRANCHES if view.most and (is_optional or node in view.steps) else widest
        shown = _window(branches, wanted.get(node, set()), width)
        if view.fewest_rows:
            shown = _without_small_groups(tree, node, shown, view.fewest_rows)
        cost = len(shown) + (len(shown) < len(branches))
        if is_optional and (n_drawn + cost > room or (view.depth is not None and level >= view.depth)):
            shown, cost = [], 0
        children[node], n_drawn = shown, n_drawn + cost
        for child in shown:
            heapq.heappush(waiting, (child not in wanted, -int(tree.n_rows[child]), child, level + 1))

    hidden = {
        node: _count_below(tree, view, node) - sum(1 + _count_below(tree, view, child) for child in shown)
        for node, shown in children.items()
        if len(shown) < len(_grown_children(tree, view, node))
    }
    return Folding(top, dict(sorted(children.items())), hidden)


def stepping_view(tree: Tree, node: int) -> View:
    """Return the picture for the step that opens a node. It is the same for all of its `steps`, so no node moves.

    A small tree has one. A large tree's first holds its top, and each later one a few neighbours on one level.
    """
    n_first = max(1, bisect_right(range(len(tree)), MOST_STEPPED, key=lambda each: tree.children(each).stop))
    if node < n_first:
        return View(depth=0, n_opened=n_first, steps=range(n_first), most=4 * MOST_STEPPED)
    path = tree.path(node)[-LEVELS_OF_CONTEXT:]
    level = range(path[0], path[0] + 1)
    for _ in path[1:]:
        level = _level_below(tree, level)
    start = node - (node - max(level.start, n_first)) % STEPS_A_PICTURE
    steps = range(start, min(start + STEPS_A_PICTURE, level.stop))
    return View(root=path[0], depth=0, n_opened=steps.stop, steps=steps, most=MOST_STEPPED)


def depth_with_room(tree: Tree, root: int, most: int) -> int:
    """Return the most levels below a node that hold no more than `most` nodes, or 1 if even the first does not."""
    level, n_nodes, depth = range(root, root + 1), 1, 0
    while (level := _level_below(tree, level)) and (n_nodes := n_nodes + len(level)) <= most:
        depth += 1
    return max(depth, 1)


def _paths(tree: Tree, view: View) -> tuple[int, list[list[int]]]:
    """Return the node at the top of the picture, and the paths from it to the nodes that must be seen."""
    paths = [tree.path(end) for end in (view.current, view.path_to, *view.steps) if end is not None]
    levels = view.most // NODES_A_LEVEL if view.most else len(tree)
    from_root = next((path[path.index(view.root) :] for path in paths if view.root in path), [view.root])
    top = from_root[-levels:][0]
    return top, [[top], *(path[path.index(top) :][:levels] for path in paths if top in path)]


def _grown_children(tree: Tree, view: View, node: int) -> range:
    return tree.children(node) if view.is_opened(node) else range(0)


def _window(branches: range, wanted: set[int], width: int) -> list[int]:
    """Return a run of branches around those wanted."""
    if len(branches) <= width:
        return list(branches)
    start = max(branches.start, min(min(wanted, default=0) - width // 2, branches.stop - width))
    return sorted({*range(start, start + width), *wanted})


def _without_small_groups(tree: Tree, node: int, branches: list[int], fewest_rows: int) -> list[int]:
    """Drop the small branches. If they have too few rows even together, the next smallest goes with them."""
    kept = sorted((each for each in branches if tree.n_rows[each] >= fewest_rows), key=tree.n_rows.__getitem__)
    n_left_out = int(tree.n_rows[node]) - int(tree.n_rows[kept].sum())
    return sorted(kept[1:] if 0 < n_left_out < fewest_rows else kept)


def _level_below(tree: Tree, level: range) -> range:
    return range(tree.children(level[0]).start, tree.children(level[-1]).stop)


def _count_below(tree: Tree, view: View, node: int) -> int:
    """Return the number of grown nodes below one. Breadth-first numbering makes each level of them one run."""
    n_opened = len(tree) if view.n_opened is None else view.n_opened
    level, count = range(node, node + 1), 0
    while opened := range(level.start, min(level.stop, n_opened)):
        level = _level_below(tree, opened)
        count += len(level)
    return count
