"""What to look at after an upload."""

from typing import NoReturn

import streamlit as st

from engine.wording import counted

from .. import text
from ..navigation import PageName, go_to, title_of
from ..state import Workspace
from ..state.page_choices import ExplainTab, MatrixOf, PredictTask
from .reading import notes_to_check

LONGEST_NAME = 30


def next_steps(workspace: Workspace) -> None:
    data, words = workspace.data, workspace.words
    questions: dict[PageName, str] = {
        "explore": "Which groups stand out?",
        "matrix": words.errors_question,
        "explain": "What drives it?",
        "predict": words.ranking_question,
    }
    checks = f"Check that the target is **{text.markdown(text.shortened(data.recipe.target, LONGEST_NAME))}**"
    if doubts := notes_to_check(data):
        checks += f", and the {counted(len(doubts), 'marked note').removeprefix('1 ')}"
    with st.container(horizontal=True, vertical_alignment="center", gap="small"):
        st.markdown(f"{checks}. Then ask:", width="content")
        for name, question in questions.items():
            if st.button(question, icon=":material/arrow_forward:", help=title_of(name, words), type="tertiary"):
                _ask(workspace, name)


def _ask(workspace: Workspace, name: PageName) -> NoReturn:
    """Go to the view that answers the question, whichever was last open on that page."""
    if name == "explain":
        workspace.explain.tab.set(ExplainTab.OVERALL)
    elif name == "predict":
        workspace.predict.task.set(PredictTask.RANKED)
    elif name == "matrix":
        workspace.matrix.source.set(MatrixOf.MODEL)
    go_to(name)
