"""The voting rules as they are named and explained on screen."""

import streamlit as st

from ..state import Choice, Workspace

MEANINGS = {
    "majority": "Each tree has one vote.",
    "performance": "A tree's say is its accuracy.",
    "entropy": "A tree's say is the share of the uncertainty about the class that its answer removes.",
    "soft": "Each tree splits its vote as its leaf's rows are split among the classes.",
}


def rule_switch(workspace: Workspace, voting: Choice[str] | None = None) -> str:
    """The control for a forest's rule: that of the visitor's own, unless `voting` is given."""
    voting = voting or workspace.voting
    st.segmented_control(
        "Voting rule",
        list(MEANINGS),
        format_func=str.capitalize,
        required=True,
        label_visibility="collapsed",
        **voting.bind(),
    )
    return voting.value
