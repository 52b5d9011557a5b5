"""The single tree's one visible choice: its size."""

from dataclasses import replace

import streamlit as st

from engine.rendering import size_sentence

from .. import text
from ..components.number_setting import number_setting
from ..state import Choice, TreeSettings, Workspace

RIGHT_SIZE, FULL, SLIDE = "Right size", "Full ID3", "For a slide"
SIZES: dict[str, dict] = {
    RIGHT_SIZE: {"max_leaf_nodes": "auto", "categorical_split": "multiway"},
    FULL: {"max_leaf_nodes": None, "categorical_split": "multiway"},
    SLIDE: {"max_leaf_nodes": 8, "categorical_split": "binary"},
}


def size_choice(workspace: Workspace) -> None:
    """Only the single tree has one."""
    if not workspace.shows_single_tree:
        return

    def resize(size: str) -> None:
        workspace.tree_settings = replace(workspace.tree_settings, **SIZES[size])

    size = Choice("size", lambda: _size_of(workspace.tree_settings), resize)
    st.segmented_control("Size of the tree", list(SIZES), required=True, label_visibility="collapsed", **size.bind())
    if size.value == SLIDE:
        st.markdown("Leaves", width="content")
        number_setting("Leaves", workspace.tree_controls.max_leaf_nodes, width=130, label_visibility="collapsed")


def size_note(workspace: Workspace) -> str:
    """Return, as Markdown, what the size leaves out of the tree that is shown; nothing if it is whole."""
    return text.markdown(size_sentence(workspace.id3_tree)) if workspace.shows_single_tree else ""


def _size_of(settings: TreeSettings) -> str:
    return next(
        (size for size in (RIGHT_SIZE, FULL) if SIZES[size]["max_leaf_nodes"] == settings.max_leaf_nodes), SLIDE
    )
