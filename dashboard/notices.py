"""What the frame has to tell a visitor about their work."""

from typing import Any

import streamlit as st

from engine.wording import counted

from . import text
from .menus import back_button, undo
from .navigation import FIRST_PAGE, PAGES, page
from .state import Workspace, session
from .state.store import STORE
from .state.tabs import Visit

LONGEST_LOSS = 44
PAGES_THAT_USE_THE_FOREST = (PAGES["matrix"][0], PAGES["explain"][0], PAGES["predict"][0])


def notices(visit: Visit, workspace: Workspace) -> None:
    """The rare things that deserve a line of their own."""
    if visit.was_stale:
        visit.was_stale = False
        visit.notices.append("Your last change was not made, because another tab has newer work. This is that work.")
    while visit.notices:
        st.info(text.markdown(visit.notices[0]), icon=":material/info:")
        del visit.notices[0]
    if workspace.is_unkept:
        st.warning("This server could not save your latest changes to its disk. Use Project, then Save project.")


def hint(workspace: Workspace, title: str) -> None:
    """The most pressing of the short things that fit beside the context line, and so never move the page."""
    loss, made = workspace.loss, workspace.shared.hand_edits.value
    if loss:
        loss.page = loss.page or title
    if made and (n_unused := len(made.edits) - len(workspace.edits.value)):
        _warn(f"These settings leave out {n_unused} of your {counted(len(made.edits), 'hand edit')}.")
        _undo_button(on_click=setattr, args=(workspace, "tree_settings", made.settings))
    elif loss and loss.page == title:
        _warn(f"Set aside: {text.markdown(text.shortened(loss.what, LONGEST_LOSS))}.")
        if _undo_button():
            undo(workspace)
    elif (shuffled := workspace.forest_controls.shuffled_share).value and title in PAGES_THAT_USE_THE_FOREST:
        _warn(f"Experiment: {shuffled.value:.0%} of your forest is shuffled.")
        _undo_button(on_click=shuffled.set, args=(0.0,))
    elif not workspace.project.is_upload and (others := session.other_work()):
        key, summary = next(iter(others.items()))
        back_button(key, summary.title, "frame")
    elif workspace.is_first_visit and title == PAGES[FIRST_PAGE][0]:
        st.markdown("Glasswood shows how trees and forests decide.", width="content")
        st.page_link(page("data"), label="**Use your own data**", icon=":material/upload:")
    elif workspace.project.has_unlinked_work and not STORE.folder:
        st.caption("To keep your work, save the project.", width="content")


def _warn(markdown: str) -> None:
    st.markdown(f":small[:orange[{markdown}]]", width="content")


def _undo_button(**action: Any) -> bool:
    return st.button("Undo that", key="undo loss", icon=":material/undo:", type="tertiary", **action)
