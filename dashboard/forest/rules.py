"""The control that chooses a voting rule."""

import streamlit as st

from engine.voting import VOTING_RULES

from ..state import Choice


def rule_switch(voting: Choice[str]) -> str:
    """Every rule side by side. Returns the one in use."""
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
