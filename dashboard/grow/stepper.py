"""Which step is shown, and the steps around it. Step 1 opens the root, and the rest follow breadth first."""

import time
from collections.abc import Iterator
from functools import partial

from engine.rendering import stepping_view, to_dot
from engine.trees import Tree

from ..components.stepper import Step, last_message, stepper
from ..components.tree_viewer import growing_tree_viewer
from ..state import Scope, Workspace
from ..trees.position import kept_node
from .slots import step_at

PICTURE = "growing"
STEPS_AHEAD = 10
STEPS_BEHIND = 3
SECONDS_FOR_STEPS_AHEAD = 0.25


def _scene(workspace: Workspace) -> str:
    return workspace.widget_key("tree", Scope.SHOWN_TREE)


def current_node(workspace: Workspace, tree: Tree) -> int:
    """Return the node of the current step. When a setting grows the single tree again, the step keeps its place."""
    step = workspace.grow.step.among(range(1, len(tree) + 1))
    if (node := kept_node(workspace, tree, step.value - 1, workspace.grow.node_path)) != step.value - 1:
        step.set(node + 1)
    return node


def step_controls(workspace: Workspace, tree: Tree, node: int) -> None:
    edition = f"{_scene(workspace)} {workspace.grow.is_guessing.value}"
    steps = _steps_to_send(workspace, tree, node, edition)
    stepper(tree, node, steps, _scene(workspace), edition, PICTURE, partial(_follow, workspace))


def _follow(workspace: Workspace) -> None:
    """Take over what was done in the browser, unless it was done to another tree."""
    message = last_message()
    if message is None or message.scene != _scene(workspace):
        return
    workspace.grow.step.set(message.node + 1)
    for kind, node, value in message.picks:
        if kind == "guess":
            workspace.grow.guesses.at(node, None).set(value)
        else:
            workspace.grow.worked.at(node, "").set(value)


def _steps_to_send(workspace: Workspace, tree: Tree, node: int, edition: str) -> Iterator[Step]:
    """Yield this step and any that changed, then the nearest that the browser lacks, for as long as that is quick."""
    message = last_message()
    held, picked = frozenset[int](), []
    if message and message.edition == edition:
        held, picked = message.held, [each for _, each, _ in message.picks if 0 <= each < len(tree)]
    needed = {node, *picked}
    yield from (step_at(workspace, tree, each) for each in sorted(needed))
    deadline = time.monotonic() + SECONDS_FOR_STEPS_AHEAD
    for each in sorted(_around(tree, node), key=lambda each: abs(each - node - 2)):
        if each not in held and each not in needed and time.monotonic() < deadline:
            yield step_at(workspace, tree, each)


def _around(tree: Tree, node: int) -> range:
    return range(max(node - STEPS_BEHIND, 0), min(node + STEPS_AHEAD + 1, len(tree)))


def growing_picture(workspace: Workspace, tree: Tree, node: int, height: str) -> None:
    """Draw the tree so far. The pictures for the steps around are laid out too, before they are needed."""
    views = dict.fromkeys(stepping_view(tree, each) for each in _around(tree, node))
    pictures = {
        view: workspace.memo(Scope.SHOWN_TREE, ("picture", view), partial(to_dot, tree, view)) for view in views
    }
    growing_tree_viewer(pictures, PICTURE, _scene(workspace), height)
