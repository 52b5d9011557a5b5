"""Controls that step through a tree in the browser, filling slots on the page from steps that were sent ahead."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import streamlit as st

from engine.trees import Tree

from ..state import widget_state
from .assets import component_named

KEY = "stepper"


@dataclass(frozen=True)
class Step:
    """The HTML of each slot for one node. A step that waits for a guess is not open."""

    node: int
    is_open: bool
    slots: dict[str, str]


@dataclass(frozen=True)
class StepperMessage:
    """The stepper's latest state. `scene` identifies its tree, and `edition` the options behind its `held` steps."""

    id: int
    scene: str
    edition: str
    node: int
    held: frozenset[int]
    picks: tuple[tuple[str, int, str], ...]  # the kind of each control used, its node and its value


def last_message() -> StepperMessage | None:
    """Return what the browser last sent, if it makes sense."""
    try:
        sent = widget_state(KEY)["message"]
        picks = tuple((str(each["kind"]), int(each["node"]), str(each["value"])) for each in sent["picks"])
        held = frozenset(map(int, sent["held"]))
        return StepperMessage(int(sent["id"]), sent["scene"], sent["edition"], int(sent["node"]), held, picks)
    except (KeyError, TypeError, ValueError):
        return None


def slot(name: str) -> None:
    """Leave a slot on the page for one part of each step."""
    st.html(_slot_html(name))


def fitted_slots(*names: str) -> None:
    """Leave slots one above another, whose type shrinks if that makes them fit their box."""
    st.html(f"<div data-fit>{''.join(map(_slot_html, names))}</div>")


def _slot_html(name: str) -> str:
    return f'<div data-slot="{name}"></div>'


def stepper(
    tree: Tree,
    node: int,
    steps: Iterable[Step],
    scene: str,
    edition: str,
    picture: str,
    on_message: Callable[[], None],
) -> None:
    """Draw the controls. `picture` is the key of the `growing_tree_viewer` that follows them."""
    message = last_message()
    data: dict[str, Any] = {
        "size": len(tree),
        "levels": [level.start for level in tree.levels()],
        "node": node,
        "steps": [{"node": step.node, "isOpen": step.is_open, "slots": step.slots} for step in steps],
        "scene": scene,
        "edition": edition,
        "picture": f"st-key-{picture}",
        "answers": message.id if message else None,
    }
    # Its styles are not isolated, because they also dress the slots.
    component_named("stepper", isolate_styles=False)(key=KEY, data=data, on_message_change=on_message, height=38)
