"""The worked arithmetic of one split at the current node."""

import streamlit as st

from engine.explaining import Candidate, NodeGains

from ..components.stepper import slot
from ..state import Workspace
from . import guessing


def worked_split(workspace: Workspace, gains: NodeGains) -> Candidate | None:
    """Return the split to work through: the learner's pick, else the featured one unless that would give it away."""
    if gains.stop_reason == "pure" or gains.featured is None:
        return None
    usual = gains.candidates[0] if guessing.is_waiting(workspace, gains) else gains.featured
    by_place = {str(place): split for place, split in enumerate(gains.splits)}
    return by_place.get(workspace.grow.worked.value.get(gains.node, ""), usual)


def worked_arithmetic() -> None:
    formulas, counts = st.columns([11, 9])
    with formulas:
        slot("arithmetic")
    with counts:
        slot("counts")
