"""Guess first: the gains stay hidden until the learner has picked a column."""

import streamlit as st

from engine.explaining import Candidate, NodeGains

from ..state import Workspace


def toggle(workspace: Workspace) -> None:
    st.toggle("Guess first", **workspace.grow.is_guessing.bind())


def _asks(workspace: Workspace, gains: NodeGains) -> bool:
    has_choice = gains.chosen is not None and not gains.by_hand and len(gains.candidates) > 1
    return workspace.grow.is_guessing.value and has_choice


def guess_at(workspace: Workspace, gains: NodeGains) -> Candidate | None:
    """Return the learner's pick at this node, if one was asked for and made."""
    feature = workspace.grow.guesses.value.get(gains.node) if _asks(workspace, gains) else None
    return next((each for each in gains.candidates if each.feature == feature), None)


def is_waiting(workspace: Workspace, gains: NodeGains) -> bool:
    return _asks(workspace, gains) and guess_at(workspace, gains) is None
