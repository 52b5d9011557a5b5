"""A vote written out as HTML, in which each tree may be a button."""

from collections.abc import Callable

from ..state import widget_state
from .assets import component_named

KEY = "vote-board"


def vote_board(html: str, on_tree: Callable[[int], None] | None = None) -> None:
    """`on_tree` is given the `data-tree` of a button that is pressed."""

    def clicked() -> None:
        if on_tree and type(tree := widget_state(KEY).get("tree")) is int:
            on_tree(tree)

    component_named("vote_board")(key=KEY, data={"html": html}, on_tree_change=clicked)
