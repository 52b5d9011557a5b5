"""What surrounds every page: the wait for the kernels, notices, the context line and the address."""

import gc
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from engine.preparation import Rows
from engine.warmup import warm_up
from engine.wording import counted

from . import text
from .components.address import write_address
from .failures import failures_shown
from .state import current
from .state.links import query_of
from .state.session import cookie_name, return_to_displaced, visit
from .state.store import IDLE_HOURS, STORE

LONGEST_NAME = 40

_context_line: ContextVar[DeltaGenerator | None] = ContextVar("context_line", default=None)


@cache
def compiling() -> threading.Thread:
    thread = threading.Thread(target=_get_ready, daemon=True)
    thread.start()
    return thread


def _get_ready() -> None:
    warm_up()
    # Streamlit collects garbage after every click. Going through the libraries' objects would be most of its cost.
    gc.collect()
    gc.freeze()


@contextmanager
def frame(page: str) -> Iterator[None]:
    if compiling().is_alive():
        with st.spinner("Compiling the tree kernels for this computer. Only the first start is slow.", show_time=True):
            compiling().join()
    workspace = current()
    STORE.sweep()
    # One container holds all of the frame, so that a notice coming or going does not shift the page's elements.
    with st.container():
        with st.container(horizontal=True, wrap=False, gap=None):
            _context_line.set(st.empty())
            address = st.empty()
        _notices()

    def update_address() -> None:
        workspace.address = query_of(workspace)
        with address:
            write_address(f"{cookie_name()}={visit().workspace_id}", workspace.address, page)

    measured_on(None)
    # Once before the page, which may stop early, and again if the page changed the view.
    update_address()
    with failures_shown():
        yield
    if query_of(workspace) != workspace.address:
        update_address()


def measured_on(rows: Rows | str | None) -> None:
    """Say in the context line which rows the page's figures come from: some `Rows`, or words like "out-of-bag rows"."""
    data = current().data
    name, target = (text.markdown(text.shortened(v, LONGEST_NAME)) for v in (data.table.name, data.dataset.target))
    parts = [f"Data: **{name}**", f"Target: **{target}**"]
    if isinstance(rows, Rows):
        parts.append(f"Measured on **{counted(len(rows.y), f'{rows.name} row')}**")
    elif rows:
        parts.append(f"Measured on **{text.markdown(rows)}**")
    set_context_line(" · ".join(parts))


def set_context_line(markdown: str) -> None:
    """For a page that is not showing the workspace's data. In a fragment's own rerun the line stays as it is."""
    if line := _context_line.get():
        line.caption(markdown)


def _notices() -> None:
    this = visit()
    if this.has_expired:
        this.has_expired = False
        st.info(
            f"Your earlier work has expired, so this is a fresh start. Glasswood keeps it in memory for {IDLE_HOURS} "
            "idle hours, or until it is restarted or runs short of room.",
            icon=":material/history:",
        )
    if displaced := STORE.find(this.displaced_id):
        label = f"Leave this link and go back to {text.markdown(displaced.data.table.name)}"
        st.button(label, icon=":material/undo:", type="tertiary", on_click=return_to_displaced)
