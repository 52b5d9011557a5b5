"""Guess first: the gains stay hidden until the learner has picked a column."""

import streamlit as st

from engine.explaining import Candidate, NodeGains

from ..state import Workspace


def switch(ws: Workspace) -> None:
    st.toggle("Guess first", help="Hide the gains until you have picked a column.", **ws.grow.is_guessing.bind())


def _asks(ws: Workspace, gains: NodeGains) -> bool:
    has_choice = gains.chosen is not None and not gains.by_hand and len(gains.candidates) > 1
    return ws.grow.is_guessing.value and has_choice


def guess_at(ws: Workspace, gains: NodeGains) -> Candidate | None:
    """Return the learner's pick at this node, if one was asked for and made."""
    feature = ws.grow.guesses.value.get(gains.node) if _asks(ws, gains) else None
    return next((each for each in gains.candidates if each.feature == feature), None)


def is_waiting(ws: Workspace, gains: NodeGains) -> bool:
    return _asks(ws, gains) and guess_at(ws, gains) is None
