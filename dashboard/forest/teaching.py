"""The way to a teaching forest, and back. It is only ever looked at: the visitor's own forest stays in use."""

import streamlit as st

from engine.models import FittedModel
from engine.wording import counted

from ..state import Workspace
from ..state.page_choices import ForestPanel


def show_votes(workspace: Workspace, is_teaching: bool) -> None:
    """Open the first tab, on the teaching forest or on the visitor's own."""
    page = workspace.forest_page
    page.is_teaching.set(is_teaching)
    page.voted_row.set(page.voted_row.default)
    page.tab.set(ForestPanel.BALLOTS)


def teaching_button(workspace: Workspace, label: str) -> None:
    tip = "Tries a few forests of ten weak trees, and shows the one whose weights change the most answers."
    st.button(label, type="primary", icon=":material/search:", help=tip, on_click=show_votes, args=(workspace, True))


def back_button(workspace: Workspace) -> None:
    st.button("Back to your forest", icon=":material/undo:", on_click=show_votes, args=(workspace, False))


def teaching_line(forest: FittedModel) -> None:
    growth = forest.tree.growth
    st.markdown(
        f":orange-badge[Teaching forest] {counted(len(forest.trees), 'weak tree')}, each asking at most "
        f"{counted(growth.max_depth or 0, 'question')} and drawing {counted(growth.n_drawn or 0, 'column')} for each. "
        "The other tabs and pages keep your own forest.",
        width="stretch",
    )
