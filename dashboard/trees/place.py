"""Staying at the same node when a setting grows the single tree again."""

from engine.trees import Tree

from ..state import Choice, Workspace


def kept_node(workspace: Workspace, tree: Tree, node: int, place: Choice[tuple[str, tuple] | None]) -> int:
    """Return the node to show, and remember the way to it in `place`. With a new tree, `node` is 0."""
    if not workspace.shows_single_tree:
        return node
    scene = workspace.key("tree", "shown")
    if place.value and place.value[0] != scene and node == 0:
        node = _furthest_along(tree, place.value[1])
    place.set((scene, tuple(tree.conditions(node))))
    return node


def _furthest_along(tree: Tree, conditions: tuple) -> int:
    """Return the node that these conditions lead to or, if it is gone, the last one on the way."""
    node = 0
    for condition in conditions:
        branches = tree.branches(node)
        if condition not in branches:
            break
        node = tree.children(node)[branches.index(condition)]
    return node
