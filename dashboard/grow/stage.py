"""One step on the page, or filling the window for presenting: the controls, the tree so far and the gain table."""

import streamlit as st

from engine.explaining import NodeGains
from engine.models import FittedModel
from engine.reading import SAMPLES

from .. import text
from ..components.presenting import present_button, presenting
from ..components.stepper import fitted_slots, slot
from ..state import Workspace
from ..trees.settings import size_choice, size_note, tree_settings
from ..trees.shown_tree import forest_tree_notice
from . import decision_map, guessing, take_over
from .slots import PLOTS, lists_rows
from .stepper import growing_picture, step_controls

PICTURE_HEIGHT, MAPPED_HEIGHT, SHORT_PICTURE_HEIGHT = 500, 400, 325
PICTURE_OVER_PLOTS = 270
BAR_HEIGHT, MAP_HEIGHT, STRIP_HEIGHT = 75, 290, 225
MOST_BESIDE = 6  # a single split with more branches is presented across the whole window


def stage(workspace: Workspace, model: FittedModel, gains: NodeGains) -> None:
    """The arithmetic stands under the gain table, and a number's dots under the tree. A map swaps them."""
    tree, node, has_map = model.tree, gains.node, decision_map.is_shown(workspace, model)
    plots = list(PLOTS[tree.target.kind])
    with st.container(horizontal=True, vertical_alignment="center", key="step-bar"):
        step_controls(workspace, tree, node)
        if gains.has_rivals:
            guessing.toggle(workspace)
            take_over.controls(workspace, tree, gains)
        present_button(workspace)
        with tree_settings(workspace), st.container(horizontal=True, vertical_alignment="center"):
            size_choice(workspace)
            if gains.has_rivals:
                decision_map.toggle(workspace, model)
    slot("sentence")

    left, right = st.columns([7, 4] if has_map else 2)
    with left.container(gap="xsmall"):
        alone = SHORT_PICTURE_HEIGHT if lists_rows(workspace) else PICTURE_HEIGHT
        height = MAPPED_HEIGHT if has_map else PICTURE_OVER_PLOTS if plots else alone
        picture, *beside = st.columns(2 if has_map else 1)
        with picture:
            growing_picture(workspace, tree, node, f"min({height}px, 85vw)")
        if has_map:
            with beside[0]:
                note = decision_map.map_panel(workspace, model, gains, height)
            if note:
                st.container(key="follows-step-note").caption(note)
            slot("arithmetic")
        else:
            for name in plots:
                slot(name)
            if lists_rows(workspace):
                slot("rows")
        if note := size_note(workspace):
            st.caption(f"{note} The size is under Settings.")
        elif workspace.training_rows and not workspace.grow.is_guessing.value:
            _lesson(workspace)
    with right.container(gap="xsmall"):
        if gains.has_rivals:
            take_over.summary(workspace)
        forest_tree_notice(workspace, tree)
        slot("gains")
        for name in plots if has_map else ["arithmetic"]:
            slot(name)


def presentation(workspace: Workspace, model: FittedModel, gains: NodeGains) -> None:
    """Cover the page. The style sheets size everything by the height of the window."""
    tree, node, plots = model.tree, gains.node, list(PLOTS[model.target.kind])
    with presenting(workspace) as bar:
        with bar:
            step_controls(workspace, tree, node)
        slot("sentence")
        has_map = decision_map.is_shown(workspace, model)
        if not has_map and not plots and len(tree) - 1 == tree.n_leaves > MOST_BESIDE:
            growing_picture(workspace, tree, node, f"{STRIP_HEIGHT}px")
            columns = st.container(key="under-strip").columns([1, 2])
            for name, column in zip(("gains", "arithmetic"), columns, strict=True):
                with column:
                    fitted_slots(name)
            return
        picture, figures = st.columns([9, 11])
        with picture.container(gap="xsmall"):
            growing_picture(workspace, tree, node, f"min({46 if plots else 90}vh - {BAR_HEIGHT}px, 85vw)")
            for name in plots:
                slot(name)
        with figures.container(key="over-map" if has_map else None, gap=None):
            fitted_slots("gains", *([] if has_map else ["arithmetic"]))
            if has_map:
                st.caption(decision_map.growing_map(workspace, model, gains, MAP_HEIGHT))


def _lesson(workspace: Workspace) -> None:
    """What to notice in a sample, so long as its target is the one that the lesson is about."""
    sample = SAMPLES.get(workspace.data.source) if isinstance(workspace.data.source, str) else None
    if sample and sample.target == workspace.dataset.target:
        st.caption(f":material/lightbulb: {text.markdown(sample.lesson)}")
