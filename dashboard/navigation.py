"""The pages, listed once."""

from pathlib import Path
from typing import Literal, NoReturn

import streamlit as st

PageName = Literal["data", "grow", "explore", "forest", "matrix", "explain", "predict"]

PAGES: dict[PageName, tuple[str, str]] = {
    "data": ("Data", "table"),
    "grow": ("Grow a tree", "psychiatry"),
    "explore": ("Explore the tree", "account_tree"),
    "forest": ("Forest and voting", "forest"),
    "matrix": ("Confusion matrix", "grid_on"),
    "explain": ("Explain", "lightbulb"),
    "predict": ("Predict and export", "output"),
}
FIRST_PAGE: PageName = "grow"


def page(name: PageName) -> st.Page:
    """For `st.navigation` and `st.page_link`."""
    title, icon = PAGES[name]
    script = Path(__file__).parent / "views" / f"{name}.py"
    return st.Page(script, title=title, icon=f":material/{icon}:", default=name == FIRST_PAGE)


def go_to(name: PageName) -> NoReturn:
    st.switch_page(page(name))
