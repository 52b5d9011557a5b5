"""Which step is shown, and the steps around it. Step 1 opens the root, and the rest follow breadth first."""

import time
from collections.abc import Iterator
from functools import partial

from engine.rendering import stepping_view, to_dot
from engine.trees import Tree

from ..components.stepper import Step, last_message, stepper
from ..components.tree_viewer import growing_tree_viewer
from ..state import Workspace
from ..trees.place import kept_node
from .slots import step_at

PICTURE = "growing"
STEPS_AHEAD = 10
STEPS_BEHIND = 3
SECONDS_FOR_STEPS_AHEAD = 0.25


def _scene(ws: Workspace) -> str:
    return ws.key("tree", "shown")


def show_node(ws: Workspace, node: int) -> None:
    """Go to the step at which a node is opened."""
    ws.grow.step.set(node + 1)
    ws.grow.place.set(None)


def current_node(ws: Workspace, tree: Tree) -> int:
    """Return the node of the current step. When a setting grows the single tree again, the step keeps its place."""
    step = ws.grow.step.among(range(1, len(tree) + 1))
    if (node := kept_node(ws, tree, step.value - 1, ws.grow.place)) != step.value - 1:
        step.set(node + 1)
    return node


def step_controls(ws: Workspace, tree: Tree, node: int) -> None:
    edition = f"{_scene(ws)} {ws.grow.is_guessing.value}"
    stepper(tree, node, _steps_to_send(ws, tree, node, edition), _scene(ws), edition, PICTURE, partial(_follow, ws))


def _follow(ws: Workspace) -> None:
    """Take over what was done in the browser, unless it was done to another tree."""
    message = last_message()
    if message is None or message.scene != _scene(ws):
        return
    ws.grow.step.set(message.node + 1)
    for kind, node, value in message.picks:
        if kind == "guess":
            ws.grow.guesses.at(node, None).set(value)
        else:
            ws.grow.worked.at(node, "").set(value)


def _steps_to_send(ws: Workspace, tree: Tree, node: int, edition: str) -> Iterator[Step]:
    """Yield this step and any that changed, then the nearest that the browser lacks, for as long as that is quick."""
    message = last_message()
    held, picked = frozenset[int](), []
    if message and message.edition == edition:
        held, picked = message.held, [each for _, each, _ in message.picks if 0 <= each < len(tree)]
    needed = {node, *picked}
    yield from (step_at(ws, tree, each) for each in sorted(needed))
    deadline = time.monotonic() + SECONDS_FOR_STEPS_AHEAD
    for each in sorted(_around(tree, node), key=lambda each: abs(each - node - 2)):
        if each not in held and each not in needed and time.monotonic() < deadline:
            yield step_at(ws, tree, each)


def _around(tree: Tree, node: int) -> range:
    return range(max(node - STEPS_BEHIND, 0), min(node + STEPS_AHEAD + 1, len(tree)))


def growing_picture(ws: Workspace, tree: Tree, node: int, height: str) -> None:
    """Draw the tree so far. The pictures for the steps around are laid out too, before they are needed."""
    views = dict.fromkeys(stepping_view(tree, each) for each in _around(tree, node))
    pictures = {view: ws.memo("shown", ("picture", view), partial(to_dot, tree, view)) for view in views}
    growing_tree_viewer(pictures, PICTURE, _scene(ws), height)
