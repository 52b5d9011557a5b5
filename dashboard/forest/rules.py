"""The voting rules as they are named and explained on screen."""

import streamlit as st

from ..state import Workspace

MEANINGS = {
    "majority": "Each tree has one vote.",
    "performance": "A tree's say is its accuracy.",
    "entropy": "A tree's say is the share of the uncertainty about the class that its answer removes.",
    "soft": "Each tree splits its vote as its leaf's rows are split among the classes.",
}


def rule_switch(workspace: Workspace) -> str:
    """The rule that every page uses."""
    voting = workspace.voting
    st.segmented_control(
        "Voting rule",
        list(MEANINGS),
        format_func=str.capitalize,
        required=True,
        label_visibility="collapsed",
        **voting.bind(),
    )
    return voting.value
