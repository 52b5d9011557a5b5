"""The controls for the single tree's size and settings."""

from collections.abc import Callable
from enum import StrEnum
from typing import NamedTuple

import streamlit as st
from msgspec import structs
from streamlit.delta_generator import DeltaGenerator

from engine.criteria import CRITERIA, NUMBER_CRITERIA, Criterion
from engine.rendering import size_sentence

from .. import text
from ..components.widgets import number_setting, switch
from ..state import Choice, TreeSettings, Workspace
from ..state.project import usual_tree_settings
from ..state.settings import Controls
from .shown_tree import shown_tree_picker


class Size(StrEnum):
    RIGHT = "Right size"
    FULL = "Full ID3"
    SLIDE = "For a slide"


SIZES = {
    Size.RIGHT: TreeSettings(max_leaf_nodes="auto", categorical_split="auto"),
    Size.FULL: TreeSettings(),
    Size.SLIDE: TreeSettings(max_leaf_nodes=8, categorical_split="binary"),
}
USUAL_CONFIDENCE = 0.25


def size_choice(workspace: Workspace) -> None:
    """Draw the choice of size, if the single tree is shown."""
    if not workspace.shows_single_tree:
        return

    def resize(size: Size) -> None:
        workspace.tree_settings = structs.replace(
            workspace.tree_settings,
            max_leaf_nodes=SIZES[size].max_leaf_nodes,
            categorical_split=SIZES[size].categorical_split,
        )

    size = Choice("size", lambda: _size_of(workspace.tree_settings), resize)
    switch("Size of the tree", SIZES, size)
    if size.value == Size.SLIDE:
        st.markdown("Leaves", width="content")
        number_setting("Leaves", workspace.tree_controls.max_leaf_nodes, width=130, label_visibility="collapsed")


def size_note(workspace: Workspace) -> str:
    """Return, as Markdown, what the size leaves out of the tree that is shown; nothing if it is whole."""
    return text.markdown(size_sentence(workspace.single_tree.unedited)) if workspace.shows_single_tree else ""


def _size_of(settings: TreeSettings) -> Size:
    return next((size for size in Size if SIZES[size].max_leaf_nodes == settings.max_leaf_nodes), Size.SLIDE)


def split_controls(controls: Controls, target_kind: str) -> None:
    """Draw the choice of criterion, if there is one to make, and that of how categories are split."""
    categories = {"multiway": "A branch each", "binary": "Two groups"}
    if isinstance(controls.settings.value, TreeSettings):
        categories["auto"] = "The better"
    for label, choice, names in (
        (
            "Choose splits by",
            controls.criterion,
            {name: each.label for name, each in KINDS[target_kind].criteria.items()},
        ),
        ("Categories", controls.categorical_split, categories),
    ):
        if len(names) > 1:
            st.segmented_control(label, list(names), format_func=names.__getitem__, required=True, **choice.bind())


def tree_settings(workspace: Workspace) -> DeltaGenerator:
    """Draw the menu, and return a place at its top for a page's own settings."""
    with st.popover("Settings", icon=":material/tune:"):
        top = st.container()
        if not workspace.training_rows:
            st.caption("An opened model's trees stay as they were saved.")
            if (n_trees := len(workspace.opened_model.members)) > 1:
                shown_tree_picker(workspace.shown_index, range(n_trees))
            return top
        if workspace.forest is not None:
            shown_tree_picker(workspace.shown_index, [None, *range(workspace.forest_settings.n_estimators)])
        if workspace.shows_single_tree:
            _growth(workspace)
        else:
            st.caption("A forest's trees take their settings from the Forest and voting page.")
    return top


def _growth(workspace: Workspace) -> None:
    controls, kind = workspace.tree_controls, KINDS[workspace.dataset.kind]
    split_controls(controls, workspace.dataset.kind)
    with st.container(horizontal=True):
        number_setting("Greatest depth", controls.max_depth, width=130, value=None, placeholder="No limit")
        number_setting("Fewest rows a leaf", controls.min_samples_leaf, width=130)
        number_setting(kind.least_gain, controls.min_gain, width=130, step=kind.gain_step, format="%g")
    kind.more_controls(workspace)
    usual = usual_tree_settings(workspace.data)
    st.button("Reset", on_click=controls.settings.set, args=(usual,), disabled=workspace.tree_settings == usual)


def _class_controls(workspace: Workspace) -> None:
    pruning_controls(workspace, "settings")
    tip = "Weigh the rows so that every class counts the same."
    st.toggle("Balance the classes", help=tip, **workspace.tree_controls.is_balanced.bind())


class _Kind(NamedTuple):
    criteria: dict[str, Criterion]
    least_gain: str  # the label of that setting
    gain_step: float
    more_controls: Callable[[Workspace], None]


KINDS = {
    "classes": _Kind(CRITERIA, "Least gain", 0.01, _class_controls),
    "number": _Kind(NUMBER_CRITERIA, "Least reduction", 1.0, lambda _: None),
}


def pruning_controls(workspace: Workspace, key_part: str) -> None:
    """`key_part` tells apart the copies of these controls on one page."""
    confidence = workspace.tree_controls.prune_confidence.keyed(key_part)
    is_on = confidence.shown_as(bool, lambda on: USUAL_CONFIDENCE if on else None).keyed("on")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.toggle("Prune", help="Replace a subtree with a leaf wherever C4.5 expects no more mistakes.", **is_on.bind())
        if is_on.value:
            tip = "0.25 is usual. A lower confidence prunes more."
            number_setting("Confidence", confidence, width=130, step=0.05, format="%g", help=tip)
