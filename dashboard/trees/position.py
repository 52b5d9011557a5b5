"""Staying at the same node when a setting grows the single tree again."""

from engine.trees import Tree

from ..state import Choice, Scope, Workspace


def kept_node(workspace: Workspace, tree: Tree, node: int, last_path: Choice[tuple[str, tuple] | None]) -> int:
    """Return the node to show, and remember the path to it in `last_path`. With a new tree, `node` is 0."""
    if not workspace.shows_single_tree:
        return node
    scene = workspace.widget_key("tree", Scope.SHOWN_TREE)
    if last_path.value and last_path.value[0] != scene and node == 0:
        node = _furthest_along(tree, last_path.value[1])
    last_path.set((scene, tuple(tree.conditions(node))))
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


def show_node(workspace: Workspace, node: int) -> None:
    """Go to the step at which a node is opened."""
    workspace.grow.step.set(node + 1)
    workspace.grow.node_path.set(None)
