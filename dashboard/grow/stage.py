"""One step on the page, or filling the window for presenting: the controls, the tree so far and the gain table."""

import streamlit as st

from engine.explaining import NodeGains
from engine.models import FittedModel
from engine.trees import Tree

from ..components.stepper import fitted_slots, slot
from ..state import Workspace
from ..trees.settings import forest_tree_notice, lesson, size_choice, size_note, tree_settings
from . import guessing, plane, take_over
from .stepper import growing_picture, step_controls

PICTURE_HEIGHT = 430
BAR_HEIGHT, MAP_HEIGHT, NOTE_HEIGHT = 75, 270, 90


def stage(workspace: Workspace, model: FittedModel, gains: NodeGains) -> None:
    tree, node, has_map = model.tree, gains.node, plane.is_shown(workspace, model)
    with st.container(horizontal=True, vertical_alignment="center", key="step-bar"):
        step_controls(workspace, tree, node)
        _present_button(workspace)
        tree_settings(workspace)
    slot("sentence")

    pictures, table = st.columns([7, 4] if has_map else [11, 9])
    with pictures:
        picture, *beside = st.columns(2 if has_map else 1)
        with picture:
            growing_picture(workspace, tree, node, f"min({PICTURE_HEIGHT}px, 85vw)")
        if has_map:
            with beside[0]:
                note = plane.map_panel(workspace, model, gains, PICTURE_HEIGHT)
            if note:
                st.container(key="follows-step-note").caption(note)
        _size(workspace)
    with table:
        if gains.has_rivals:
            _switches(workspace, model, gains)
        forest_tree_notice(workspace, tree)
        slot("gains")


def _size(workspace: Workspace) -> None:
    """Draw the choice of size, beside what it leaves out or else the sample's lesson."""
    with st.container(horizontal=True, vertical_alignment="center", key="size-bar"):
        size_choice(workspace)
        if note := size_note(workspace):
            st.caption(note)
        elif workspace.training_rows and not workspace.grow.is_guessing.value:
            lesson(workspace)


def _switches(workspace: Workspace, model: FittedModel, gains: NodeGains) -> None:
    """Draw the controls that need the training rows."""
    with st.container(horizontal=True, vertical_alignment="center"):
        guessing.switch(workspace)
        plane.switch(workspace, model)
        st.space("stretch")
        take_over.controls(workspace, model.tree, gains)
    take_over.summary(workspace)


def _present_button(workspace: Workspace) -> None:
    tip = "Fill the window with this step, in large type."
    st.button(
        "Present", icon=":material/co_present:", help=tip, on_click=workspace.grow.is_presenting.set, args=(True,)
    )


def _room_kept(tree: Tree, has_map: bool) -> int:
    """Return the pixels of the window's height that the picture leaves to the controls and the map."""
    if not has_map:
        return BAR_HEIGHT
    return BAR_HEIGHT + MAP_HEIGHT + (NOTE_HEIGHT if len(tree.schema.columns) > 2 else 15)


def presentation(workspace: Workspace, model: FittedModel, gains: NodeGains) -> None:
    """Cover the page. The stepper's style sheet sizes everything by the height of the window."""
    tree, node, leave = model.tree, gains.node, workspace.grow.is_presenting.set
    has_map = plane.is_shown(workspace, model)
    with st.container(key="presenting", gap="xsmall"):
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            step_controls(workspace, tree, node)
            st.button("Leave", key="leave-presenting", icon=":material/close:", on_click=leave, args=(False,))
        slot("sentence")
        picture, figures = st.columns([9, 11])
        with picture:
            growing_picture(workspace, tree, node, f"min(90vh - {_room_kept(tree, has_map)}px, 85vw)")
            if has_map and (note := plane.growing_map(workspace, model, gains, MAP_HEIGHT)):
                st.caption(note)
        with figures:
            fitted_slots("gains", "arithmetic")
