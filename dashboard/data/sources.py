"""Where a table comes from: a file, pasted text or a sample."""

import streamlit as st

from engine.reading import SAMPLES

from ..components.uploader import table_uploader, within_limit
from ..saved_files import is_saved_file, open_saved_file
from ..state import Data, Upload, Workspace, widget_state
from ..state.store import STORE
from .changes import control, request

PASTED_NAME = "Pasted table"


def source_pickers(workspace: Workspace) -> None:
    upload, others = st.columns([3, 5], gap="medium")
    others = others.container(horizontal=True, vertical_alignment="bottom")

    def take(file: Upload) -> None:
        if is_saved_file(file):
            open_saved_file(file)
        else:
            request(workspace, lambda _: load(workspace, file))

    with upload:
        help = f"A saved project or model opens here too. {_privacy()}"
        table_uploader("Upload a table, such as a CSV or Excel file", take, help=help)
    source = workspace.data.source
    others.selectbox(
        "Or pick a sample",
        list(SAMPLES),
        index=None,
        format_func=lambda name: SAMPLES[name].title,
        placeholder="Choose one",
        width=205,
        **control(
            workspace,
            "sample",
            source if isinstance(source, str) else None,
            lambda data, name: Data.from_sample(name) if name else data,
        ),
    )
    # A new key closes the popover once its table is in use.
    with others.popover("Paste a table", icon=":material/content_paste:", key=workspace.widget_key("paste")):
        _paste_box(workspace)


def _privacy() -> str:
    where = "on this server's disk" if STORE.folder else "in this server's memory"
    return f"The file is kept {where}, and goes nowhere else."


def load(workspace: Workspace, upload: Upload) -> Data:
    # Using the data clears this, so it stays set only if the file is refused.
    workspace.data_page.refused_upload.set(upload)
    return Data.from_upload(upload)


def _paste_box(workspace: Workspace) -> None:
    def take() -> None:
        upload = Upload(PASTED_NAME, (widget_state("pasted") or "").encode(errors="replace"), {"encoding": "utf-8"})
        request(workspace, lambda _: load(workspace, within_limit(upload)))

    with st.form("paste", border=False, width=480):
        st.text_area(
            "Cells copied from a spreadsheet, or comma-separated text",
            key="pasted",
            height=220,
            placeholder="Outlook,Wind,Play\nSunny,Weak,No\nRain,Weak,Yes",
        )
        st.form_submit_button("Use this table", type="primary", on_click=take)
