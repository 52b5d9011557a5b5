"""The controls for which tree is shown, and for the single tree's size and settings."""

from collections.abc import Iterable
from enum import StrEnum

import streamlit as st
from msgspec import structs
from streamlit.delta_generator import DeltaGenerator

from engine.criteria import CRITERIA, NUMBER_CRITERIA
from engine.reading import SAMPLES
from engine.rendering import size_sentence
from engine.trees import Tree

from .. import text
from ..components.widgets import number_setting, switch
from ..state import Choice, ModelKind, TreeSettings, Workspace
from ..state.project import usual_tree_settings
from ..state.settings import Controls
from .analysis import explainer_of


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
LEAST_GAINS = {"classes": ("Least gain", 0.01), "number": ("Least reduction", 1.0)}  # a label and a step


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


def split_options(controls: Controls) -> list[tuple[str, Choice[str], dict[str, str]]]:
    """Return the label, the choice and its options' names, for each way in which splits can differ."""
    categories = {"multiway": "A branch each", "binary": "Two groups"}
    if isinstance(controls.settings.value, TreeSettings):
        categories["auto"] = "The better"
    options: list[tuple[str, Choice[str], dict[str, str]]] = [("Categories", controls.categorical_split, categories)]
    if controls.criterion.value in NUMBER_CRITERIA:  # there is only one
        return options
    return [("Choose splits by", controls.criterion, {name: each.label for name, each in CRITERIA.items()}), *options]


def tree_settings(workspace: Workspace) -> DeltaGenerator:
    """Draw the menu, and return a place at its top for a page's own settings."""
    with st.popover("Settings", icon=":material/tune:"):
        top = st.container()
        if not workspace.training_rows:
            st.caption("An opened model's trees stay as they were saved.")
            if (n_trees := len(workspace.opened_model.members)) > 1:
                _tree_picker(workspace.shown_index, range(n_trees))
            return top
        if workspace.forest is not None:
            _tree_picker(workspace.shown_index, [None, *range(workspace.forest_settings.n_estimators)])
        if workspace.shows_single_tree:
            _growth(workspace)
        else:
            st.caption("A forest's trees take their settings from the Forest and voting page.")
    return top


def _tree_picker(shown: Choice, options: Iterable[int | None]) -> None:
    names = {_tree_name(index): index for index in options}
    st.selectbox("Tree shown", list(names), **shown.shown_as(_tree_name, names.__getitem__).bind())


def _tree_name(index: int | None) -> str:
    return "The single tree" if index is None else f"Tree {index + 1} of the forest"


def _growth(workspace: Workspace) -> None:
    controls = workspace.tree_controls
    for label, choice, names in split_options(controls):
        st.segmented_control(label, list(names), format_func=names.__getitem__, required=True, **choice.bind())
    with st.container(horizontal=True):
        number_setting("Greatest depth", controls.max_depth, width=130, value=None, placeholder="No limit")
        number_setting("Fewest rows a leaf", controls.min_samples_leaf, width=130)
        least, step = LEAST_GAINS[workspace.dataset.kind]
        number_setting(least, controls.min_gain, width=130, step=step, format="%g")
    if workspace.dataset.kind == "classes":
        pruning_controls(workspace, "settings")
        tip = "Weigh the rows so that every class counts the same."
        st.toggle("Balance the classes", help=tip, **controls.is_balanced.bind())
    usual = usual_tree_settings(workspace.data)
    st.button("Reset", on_click=controls.settings.set, args=(usual,), disabled=workspace.tree_settings == usual)


def pruning_controls(workspace: Workspace, key_part: str) -> None:
    """`key_part` tells apart the copies of these controls on one page."""
    confidence = workspace.tree_controls.prune_confidence.keyed(key_part)
    is_on = confidence.shown_as(bool, lambda on: USUAL_CONFIDENCE if on else None).keyed("on")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.toggle("Prune", help="Replace a subtree with a leaf wherever C4.5 expects no more mistakes.", **is_on.bind())
        if is_on.value:
            tip = "0.25 is usual. A lower confidence prunes more."
            number_setting("Confidence", confidence, width=130, step=0.05, format="%g", help=tip)


def forest_tree_notice(workspace: Workspace, tree: Tree) -> None:
    """Say which tree is shown, with a way back, unless it is the visitor's single tree."""
    if not workspace.training_rows:
        which = (
            f"Tree {(workspace.shown_index.value or 0) + 1} of the"
            if len(workspace.opened_model.members) > 1
            else "The"
        )
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            st.caption(f"**{which} opened model.**")
            st.button(
                "Your own tree",
                icon=":material/undo:",
                on_click=workspace.model_kind.set,
                args=(ModelKind.TREE,),
                wrap=False,
            )
        return
    index = workspace.shown_index.value
    if index is None:
        return
    n_draws, n_distinct = int(tree.n_rows[0]), explainer_of(workspace, tree).n_distinct(0)
    n_left_out = len(workspace.dataset.training.y) - n_distinct
    shuffled = " It learned from **shuffled labels**." if tree.growth.shuffled else ""
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        st.caption(
            f"**{_tree_name(index)}.** Its {n_draws:,} rows are {n_distinct:,} different ones and "
            f"{n_draws - n_distinct:,} repeats; {n_left_out:,} are out of its bag.{shuffled}"
        )
        st.button("Single tree", icon=":material/undo:", on_click=workspace.shown_index.set, args=(None,), wrap=False)


def lesson(workspace: Workspace) -> None:
    """What to notice in a sample, so long as its target is the one that the lesson is about."""
    sample = SAMPLES.get(workspace.data.source) if isinstance(workspace.data.source, str) else None
    if sample and sample.target == workspace.dataset.target:
        st.caption(f":material/lightbulb: {text.markdown(sample.lesson)}")
