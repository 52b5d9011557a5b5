"""Which tree is shown, and how the single tree grows."""

from collections.abc import Iterable

import streamlit as st

from engine.criteria import CRITERIA
from engine.reading import SAMPLES
from engine.scoring import trees_of
from engine.trees import Tree

from .. import text
from ..components.number_setting import number_setting
from ..state import TREE, Choice, Workspace
from ..state.controls import GrowthControls
from .evidence import explainer_of

USUAL_CONFIDENCE = 0.25


def split_options(controls: GrowthControls) -> list[tuple[str, Choice[str], dict[str, str]]]:
    """Return the label, the choice and its options' names, for each way in which splits can differ."""
    return [
        ("Choose splits by", controls.criterion, {name: criterion.label for name, criterion in CRITERIA.items()}),
        ("Categories", controls.categorical_split, {"multiway": "A branch each", "binary": "Two groups"}),
    ]


def tree_settings(workspace: Workspace) -> None:
    with st.popover("Settings", icon=":material/tune:"):
        if workspace.opened_tree is not None:
            st.caption("An opened model's trees stay as they were saved.")
            if (n_trees := _n_opened_trees(workspace)) > 1:
                _tree_picker(workspace.shared.opened_tree, range(n_trees))
            return
        if workspace.forest is not None:
            _tree_picker(workspace.shown_index, [None, *range(workspace.forest_settings.n_estimators)])
        if workspace.shows_single_tree:
            _growth(workspace)
        else:
            st.caption("A forest's trees take their settings from the Forest and voting page.")


def _n_opened_trees(workspace: Workspace) -> int:
    return len(trees_of(workspace.opened_model)) if workspace.opened_model is not None else 0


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
        number_setting("Least gain", controls.min_gain, width=130, step=0.01, format="%g")
    pruning_controls(workspace, "settings")
    tip = "Weigh the rows so that every class counts the same."
    st.toggle("Balance the classes", help=tip, **controls.is_balanced.bind())
    usual = workspace.usual_tree_settings
    st.button(
        "Reset", on_click=setattr, args=(workspace, "tree_settings", usual), disabled=workspace.tree_settings == usual
    )


def pruning_controls(workspace: Workspace, place: str) -> None:
    """`place` tells apart the copies of these controls on one page."""
    confidence = workspace.tree_controls.prune_confidence.keyed(place)
    is_on = confidence.shown_as(bool, lambda on: USUAL_CONFIDENCE if on else None).keyed("on")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.toggle("Prune", help="Replace a subtree with a leaf wherever C4.5 expects no more mistakes.", **is_on.bind())
        if is_on.value:
            tip = "0.25 is usual. A lower confidence prunes more."
            number_setting("Confidence", confidence, width=130, step=0.05, format="%g", help=tip)


def forest_tree_notice(workspace: Workspace, tree: Tree) -> None:
    """Say which tree is shown, with a way back, unless it is the visitor's single tree."""
    if workspace.opened_tree is not None:
        which = f"Tree {workspace.shared.opened_tree.value + 1} of the" if _n_opened_trees(workspace) > 1 else "The"
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            st.caption(f"**{which} opened model.**")
            st.button(
                "Your own tree", icon=":material/undo:", on_click=workspace.model_kind.set, args=(TREE,), wrap=False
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
