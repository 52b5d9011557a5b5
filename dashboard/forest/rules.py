"""The control that chooses a voting rule."""

import streamlit as st

from engine.voting import VOTING_RULES

from ..state import Choice, Workspace


def rule_switch(workspace: Workspace, voting: Choice[str] | None = None) -> str:
    """The control for a forest's rule: that of the visitor's own, unless `voting` is given."""
    voting = voting or workspace.voting
    st.segmented_control(
        "Voting rule",
        list(VOTING_RULES),
        format_func=lambda name: VOTING_RULES[name].title,
        required=True,
        wrap=True,
        label_visibility="collapsed",
        **voting.bind(),
    )
    return voting.value
