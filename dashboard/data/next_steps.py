"""What to look at after an upload."""

import streamlit as st

from engine.wording import counted

from .. import text
from ..navigation import PAGES, PageName, page
from ..state import Data
from .reading import notes_to_check

LONGEST_NAME = 30
QUESTIONS: dict[PageName, str] = {
    "explore": "Which groups stand out?",
    "matrix": "How often is it right?",
    "explain": "What drives it?",
    "predict": "Who comes first?",
}


def next_steps(data: Data) -> None:
    checks = f"Check that the target is **{text.markdown(text.shortened(data.recipe.target, LONGEST_NAME))}**"
    if doubts := notes_to_check(data):
        checks += f", and the {counted(len(doubts), 'marked note').removeprefix('1 ')}"
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.markdown(f"{checks}. Then ask:", width="content")
        for name, question in QUESTIONS.items():
            st.page_link(page(name), label=question, help=PAGES[name][0])
