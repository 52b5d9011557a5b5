"""The top of the page: the controls, the step's sentence, the tree so far and the gain table."""

import streamlit as st

from engine import ID3Classifier
from engine.explaining import NodeGains

from ..components.stepper import slot
from ..state import Workspace
from ..trees.settings import forest_tree_notice, lesson, tree_settings
from ..trees.size import size_choice, size_note
from . import guessing, plane, presenting, take_over
from .stepper import growing_picture, step_controls

PICTURE_HEIGHT = 430


def stage(workspace: Workspace, model: ID3Classifier, gains: NodeGains) -> None:
    tree, node, has_map = model.tree_, gains.node, plane.is_shown(workspace, model)
    with st.container(horizontal=True, vertical_alignment="center", key="step-bar"):
        step_controls(workspace, tree, node)
        presenting.start_button(workspace)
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
        elif workspace.opened_tree is None and not workspace.grow.is_guessing.value:
            lesson(workspace)


def _switches(workspace: Workspace, model: ID3Classifier, gains: NodeGains) -> None:
    """Draw the controls that need the training rows."""
    with st.container(horizontal=True, vertical_alignment="center"):
        guessing.switch(workspace)
        plane.switch(workspace, model)
        st.space("stretch")
        take_over.controls(workspace, model.tree_, gains)
    take_over.summary(workspace)
