"""The presenting view: the tree, the gain table and the arithmetic on one screen, in large type."""

import streamlit as st

from engine import ID3Classifier
from engine.explaining import NodeGains
from engine.trees import Tree

from ..components.stepper import fitted_slots, slot
from ..state import Workspace
from . import plane
from .stepper import growing_picture, step_controls

BAR_HEIGHT, MAP_HEIGHT, NOTE_HEIGHT = 75, 270, 90


def start_button(workspace: Workspace) -> None:
    tip = "Fill the window with this step, in large type."
    st.button(
        "Present", icon=":material/co_present:", help=tip, on_click=workspace.grow.is_presenting.set, args=(True,)
    )


def _room_kept(tree: Tree, has_map: bool) -> int:
    """Return the pixels of the window's height that the picture leaves to the controls and the map."""
    if not has_map:
        return BAR_HEIGHT
    return BAR_HEIGHT + MAP_HEIGHT + (NOTE_HEIGHT if len(tree.schema.columns) > 2 else 15)


def presentation(workspace: Workspace, model: ID3Classifier, gains: NodeGains) -> None:
    """Cover the page. The stepper's style sheet sizes everything by the height of the window."""
    tree, node, leave = model.tree_, gains.node, workspace.grow.is_presenting.set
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
