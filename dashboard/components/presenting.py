"""The presenting view, which covers a page with its main figures in large type."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ..state import Workspace
from .assets import component_named


def present_button(workspace: Workspace) -> None:
    tip = "Fill the window with this, in large type."
    start = workspace.shared.is_presenting.set
    st.button("Present", "present", icon=":material/co_present:", help=tip, on_click=start, args=(True,))


@contextmanager
def presenting(workspace: Workspace) -> Iterator[DeltaGenerator]:
    """Yield the bar beside Leave. A clicker's keys press the buttons with the keys "previous" and "next", if any."""
    with st.container(key="presenting", gap="xsmall"):
        with st.container(horizontal=True, wrap=False, vertical_alignment="center", gap="xsmall"):
            bar = st.container(horizontal=True, vertical_alignment="center", gap="xsmall")
            component_named("presenting", isolate_styles=False)(key="backdrop", width="content")
            leave = workspace.shared.is_presenting.set
            st.button("Leave", key="leave-presenting", icon=":material/close:", on_click=leave, args=(False,))
        yield bar
