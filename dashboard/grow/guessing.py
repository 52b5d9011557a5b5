"""Guess first: the gains stay hidden until the learner has picked a column."""

import streamlit as st

from engine.explaining import Explanation
from engine.rendering import judge_guess
from engine.wording import counted

from .. import text
from ..state import Choice, Workspace

MOST_BUTTONS = 8


def _is_on(ws: Workspace) -> Choice[bool]:
    return ws.grow.is_guessing


def _guess(ws: Workspace, explanation: Explanation) -> Choice[str | None] | None:
    """The pick at this node, if there is a choice here to guess at."""
    if not _is_on(ws).value or explanation.chosen is None or explanation.by_hand or len(explanation.candidates) < 2:
        return None
    picks = ws.grow.guesses
    node = explanation.node
    return Choice(f"guess-{node}", lambda: picks.value.get(node), lambda pick: picks.set(picks.value | {node: pick}))


def switch(ws: Workspace) -> None:
    st.toggle("Guess first", help="Hide the gains until you have picked a column.", **_is_on(ws).bind())


def is_waiting(ws: Workspace, explanation: Explanation) -> bool:
    guess = _guess(ws, explanation)
    return guess is not None and guess.value is None


def question(explanation: Explanation) -> str:
    return f"Which column splits these {counted(explanation.n_rows, 'row')} best? Pick one to see the gains."


def answer(ws: Workspace, explanation: Explanation) -> None:
    """The columns to pick from; afterwards, how the pick did."""
    guess = _guess(ws, explanation)
    if guess is None:
        return
    features = [candidate.feature for candidate in explanation.candidates]
    if guess.value is not None:
        pick = explanation.candidate(guess.value)
        (st.success if pick in explanation.best else st.info)(text.markdown(judge_guess(explanation, pick)))
    elif len(features) <= MOST_BUTTONS:
        st.pills("Your guess", features, format_func=text.markdown, **guess.bind())
    else:
        st.selectbox("Your guess", features, index=None, **guess.bind())
