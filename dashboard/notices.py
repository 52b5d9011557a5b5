"""What the frame has to tell a visitor about their work."""

from typing import Any

import streamlit as st

from engine.wording import counted

from . import text
from .menus import back_button, undo
from .navigation import FIRST_PAGE, PageName, page
from .state import Workspace, session
from .state.store import STORE
from .state.visit import Visit

LONGEST_LOSS = 44
PAGES_THAT_USE_THE_FOREST = ("matrix", "explain", "predict")


def notices(visit: Visit, workspace: Workspace) -> None:
    """Show the rare messages that need a line of their own."""
    if visit.was_stale:
        visit.was_stale = False
        visit.notices.append("Your last change was not made, because another tab has newer work. This is that work.")
    visit.notices += workspace.notices
    workspace.notices = []
    while visit.notices:
        st.info(text.markdown(visit.notices[0]), icon=":material/info:")
        del visit.notices[0]
    if workspace.is_unkept:
        st.warning("This server could not save your latest changes to its disk. Use Project, then Save project.")


def hint(workspace: Workspace, shown: PageName) -> None:
    """Show the most pressing short message. It sits beside the context line, and so never moves the page."""
    undo_point, made = workspace.history.undo_point, workspace.shared.hand_edits.value
    if undo_point:
        undo_point.page = undo_point.page or shown
    if made and (n_unused := len(made.edits) - len(workspace.edits.value)):
        _warn(f"These settings leave out {n_unused} of your {counted(len(made.edits), 'hand edit')}.")
        _undo_button(on_click=workspace.tree_controls.settings.set, args=(made.settings,))
    elif undo_point and undo_point.page == shown:
        _warn(f"Set aside: {text.markdown(text.shortened(undo_point.what, LONGEST_LOSS))}.")
        if _undo_button():
            undo(workspace)
    elif (shuffled := workspace.forest_controls.shuffled_share).value and shown in PAGES_THAT_USE_THE_FOREST:
        _warn(f"Experiment: {shuffled.value:.0%} of your forest is shuffled.")
        _undo_button(on_click=shuffled.set, args=(0.0,))
    elif _may_want_other_work(workspace) and (others := session.other_work()):
        key, summary = next(iter(others.items()))
        back_button(key, summary.title, "frame")
    elif workspace.is_first_visit and shown == FIRST_PAGE:
        st.markdown("Glasswood shows how trees and forests decide.", width="content")
        st.page_link(page("data"), label="**Use your own data**", icon=":material/upload:")


def _may_want_other_work(workspace: Workspace) -> bool:
    """Whether the visitor is on a sample, or has not yet changed what the server started them on."""
    return not workspace.project.is_upload or bool(STORE.opening and workspace.project == STORE.opening.project)


def _warn(markdown: str) -> None:
    st.markdown(f":small[:orange[{markdown}]]", width="content")


def _undo_button(**action: Any) -> bool:
    return st.button("Undo that", key="undo loss", icon=":material/undo:", type="tertiary", **action)
