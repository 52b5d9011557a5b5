"""The menus on every page: Names, Share and Project."""

import streamlit as st

from engine.rendering import Words
from engine.storage import PROJECT_ENDING
from engine.wording import category_text, quoted

from . import text
from .components.address import share_link
from .components.uploader import uploader
from .components.widgets import download
from .saved_files import open_saved_file
from .state import ModelKind, Scope, Workspace, current, session
from .state.keep_folder import KEEP_DAYS
from .state.model_choices import LONGEST_WORD
from .state.saving import saved_bytes
from .state.store import IDLE_HOURS, STORE

WIDTH = 400
LONGEST_TITLE = 36
MOST_LISTED, LIST_HEIGHT = 3, 140  # more projects than that scroll


@st.fragment
def menus(words: Words) -> None:
    """A menu is drawn only while it is open. Only a change to the page's `words` runs the page again."""
    workspace = current()
    if workspace.words != words:
        st.rerun()
    offered = [("Share", "share", _share), ("Project", "folder", _project)]
    if workspace.project.is_for_analysis or workspace.model_kind.value == ModelKind.OPENED:
        offered.insert(0, ("Names", "label", _names))
    with st.container(horizontal=True, wrap=False, width="content", gap="small"):
        for label, icon, draw in offered:
            # A new key closes the menu once it has led to another workspace.
            key = workspace.widget_key(f"{label} menu", Scope.NONE)
            menu = st.popover(label, icon=f":material/{icon}:", type="tertiary", key=key, on_change="rerun")
            if menu.open:
                with menu.container(width=WIDTH):
                    draw(workspace)


def _names(workspace: Workspace) -> None:
    choices = workspace.controls_of(workspace.model_kind.value)
    words, label = choices.words, choices.class_of_interest.value
    options: dict = {"max_chars": LONGEST_WORD, "autocomplete": "off"}
    st.text_input("The rows are", placeholder=words.rows_example, **options, **choices.rows_name.bind())
    question = text.markdown(words.outcome_question.format(quoted(category_text(label))))
    st.text_input(question, placeholder=words.outcome_example, **options, **choices.outcome_name.bind())
    st.caption("Every page, the report and a saved model use these words.")


def _share(workspace: Workspace) -> None:
    if not workspace.address:
        own = "your own table" if workspace.project.is_upload else "a test file or a change of a column's kind"
        st.markdown(f"There is no link to this view, because a link cannot hold {own}. Send the project file instead.")
        _save_button(workspace)
        return
    share_link()
    st.caption("It opens this page with the same sample, settings and view.")
    if workspace.project.has_unlinked_work:
        st.markdown("What you typed or uploaded is not in the link. The project file has it all.")
        _save_button(workspace)


def _project(workspace: Workspace) -> None:
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        _save_button(workspace)
        st.caption("One file with your table, choices and edits.")
    uploader("Open project", open_saved_file)
    if workspace.history.undo_point:
        what = text.markdown(text.shortened(workspace.history.undo_point.what, LONGEST_TITLE))
        if st.button(f"Bring back {what}", icon=":material/undo:", type="tertiary"):
            undo(workspace)
    if others := session.other_work():
        with st.container(height="content" if len(others) <= MOST_LISTED else LIST_HEIGHT, border=False, gap=None):
            for key, summary in others.items():
                back_button(key, summary.title, "menu")
    if st.button("Start a new project", icon=":material/add:", type="tertiary"):
        session.start_afresh()
        st.rerun()
    if STORE.folder:
        where = text.markdown(str(STORE.folder.path))
        st.caption(f"Your work is saved as you go in **{where}**, and kept for this browser for {KEEP_DAYS} idle days.")
    else:
        st.caption(f"Your work lasts until the server stops, or for {IDLE_HOURS} idle hours. None is written to disk.")
    with st.expander("Delete my work from this server", type="compact"):
        st.markdown("This deletes every table, model and project that this browser has here, and cannot be undone.")
        if st.button("Delete it all", icon=":material/delete:"):
            session.delete_work()
            st.rerun()


def undo(workspace: Workspace) -> None:
    with st.spinner("Bringing it back", show_time=True):
        workspace.undo()
    st.rerun()


def back_button(workspace_id: str, title: str, key_part: str) -> None:
    label = f"Back to {text.markdown(text.shortened(title, LONGEST_TITLE))}"
    if title == current().data.table.name:
        label = "Back to your earlier work"
    if st.button(label, key=f"{key_part} back to {workspace_id}", icon=":material/undo:", type="tertiary"):
        session.switch_to(workspace_id)
        st.rerun()


def _save_button(workspace: Workspace) -> None:
    name = text.file_name(workspace.data.table.name, PROJECT_ENDING)
    visit, as_drawn = session.visit(), workspace.copy()

    def content() -> bytes:
        """The work as it is at the click, since another tab may have changed it; or, if it has expired, as it was."""
        return saved_bytes(STORE.find(visit.workspace_id, visit.browser_id) or as_drawn)

    download("Save project", content, name, "application/octet-stream", type="primary")
