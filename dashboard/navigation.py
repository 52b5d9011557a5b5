"""The pages, listed once."""

from pathlib import Path
from typing import Literal, NoReturn

import streamlit as st

from engine.rendering import WORDS, Words

PageName = Literal["data", "grow", "explore", "forest", "matrix", "explain", "predict"]

PAGES: dict[PageName, tuple[str, str]] = {
    "data": ("Data", "table"),
    "grow": ("Grow a tree", "psychiatry"),
    "explore": ("Explore the tree", "account_tree"),
    "forest": ("Forest and voting", "forest"),
    "matrix": (WORDS["classes"].errors_page, "grid_on"),
    "explain": ("Explain", "lightbulb"),
    "predict": ("Predict and export", "output"),
}
FIRST_PAGE: PageName = "grow"


def title_of(name: PageName, words: Words) -> str:
    return words.errors_page if name == "matrix" else PAGES[name][0]


def page(name: PageName, words: Words = WORDS["classes"]) -> st.Page:
    """For `st.navigation` and `st.page_link`."""
    title, icon = title_of(name, words), PAGES[name][1]
    script = Path(__file__).parent / "views" / f"{name}.py"
    return st.Page(script, title=title, icon=f":material/{icon}:", default=name == FIRST_PAGE)


def go_to(name: PageName) -> NoReturn:
    st.switch_page(page(name))
