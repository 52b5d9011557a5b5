"""What surrounds every page: the context line, notices, the checks' findings, the menus and the address."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from engine.preparation import Rows

from . import text
from .checks import finding_lines, finish_checks, saved_finding_lines
from .components.address import write_address
from .failures import failures_shown
from .menus import menus
from .navigation import PageName
from .notices import hint, notices
from .startup import collect_garbage_soon, compiling_shown
from .state import ModelKind, Scope, Workspace, current
from .state.links import query_of
from .state.page_choices import MatrixOf
from .state.session import cookie, visit
from .state.streamlit_internals import forget_old_widgets, tab_id
from .state.visit import Visit

LONGEST_NAME = 40
STYLES = Path(__file__).with_name("frame.css")

_context_line: ContextVar[DeltaGenerator | None] = ContextVar("context_line", default=None)


@contextmanager
def frame(page: PageName) -> Iterator[None]:
    workspace, this_visit = current(), visit()
    this_visit.seen = workspace.history.version
    workspace.jobs.tabs.add(tab_id())
    st.html(STYLES)
    # One container holds all of the frame, so that a notice coming or going does not shift the page's elements.
    with (top := st.container()):
        with st.container(horizontal=True, vertical_alignment="center", gap="small", key="frame"):
            with st.container(horizontal=True, wrap=False, gap=None):
                _context_line.set(st.empty())
                address = st.empty()
            with st.container(horizontal=True, width="content", vertical_alignment="center"):
                hint_container = st.container(horizontal=True, width="content", vertical_alignment="center")
                with st.container(width="content"):
                    menus(workspace.words)
        notices(this_visit, workspace)

    def update_address() -> None:
        workspace.address = query_of(workspace)
        with address:
            write_address(cookie(), workspace.address, page)

    measured_on(None)
    undo_point = workspace.history.undo_point
    # Both come before the page, which may stop early, and again if the page changed what they show.
    with failures_shown():
        update_address()
        with hint_container:
            hint(workspace, page)
    if page != "data":  # which runs the checks itself, once it is drawn
        with top:
            if not finish_checks(workspace):
                st.stop()
            _findings(workspace, page)
    with failures_shown():
        with compiling_shown(top, workspace.data.table.frame.size):
            yield
        if workspace.history.undo_point is not undo_point:
            st.rerun()
        if query_of(workspace) != workspace.address:
            update_address()
    _free_what_was_replaced(this_visit, workspace)


def _findings(workspace: Workspace, page: PageName) -> None:
    """Show the findings that go with the page's scores, if it has any."""
    is_of_labels = page == "matrix" and workspace.matrix.source.value != MatrixOf.MODEL
    if page == "grow" or is_of_labels:
        return
    with failures_shown():
        is_opened = workspace.model_kind.value == ModelKind.OPENED
        if is_opened and (page != "forest" or workspace.opened_model.is_forest):
            saved_finding_lines(workspace)
        else:
            finding_lines(workspace)


def _free_what_was_replaced(this_visit: Visit, workspace: Workspace) -> None:
    large_things = hash((workspace.project.scope_key(Scope.FOREST), workspace.project.files))
    if this_visit.swept_at != large_things:
        this_visit.swept_at = large_things
        forget_old_widgets()
        collect_garbage_soon()


def measured_on(rows: Rows | str | None) -> None:
    """Say in the context line which rows the page's figures come from: some `Rows`, or words like "out-of-bag rows"."""
    workspace = current()
    data = workspace.data
    name, target = (text.markdown(text.shortened(v, LONGEST_NAME)) for v in (data.table.name, data.dataset.target))
    parts = [f"Data: **{name}**", f"Target: **{target}**"]
    if isinstance(rows, Rows):
        parts.append(f"Measured on **{text.markdown(workspace.own.words.count(len(rows.y), rows.name))}**")
    elif rows:
        parts.append(f"Measured on **{text.markdown(rows)}**")
    set_context_line(" · ".join(parts))


def set_context_line(markdown: str) -> None:
    """For a page that is not showing the workspace's data. In a fragment's own rerun the line stays as it is."""
    if line := _context_line.get():
        line.caption(markdown)
