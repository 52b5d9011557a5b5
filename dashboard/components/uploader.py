"""The one way to take a file from the browser."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from engine import InputError
from engine.errors import MAX_UPLOAD_BYTES
from engine.reading import FORMATS_HELP

from ..failures import failures_shown
from ..state import Upload
from ..state.streamlit_internals import UploadedFile, release_upload


def uploader(label: str, take: Callable[[Upload], object], name: str | None = None, **options: Any) -> None:
    """A file uploader that hands its file to `take` once, empties itself and reruns the page.

    If `take` raises, the reason is shown here instead. `name` tells apart uploaders with the same label, and `options`
    go to `st.file_uploader`.
    """
    count, waiting = (f"{part} {name or label}" for part in ("uploads", "waiting upload"))
    key = f"{name or label} {st.session_state.get(count, 0)}"

    def receive() -> None:
        # Until the browser has heard of the new key it sends this file again, which then reads as a `DeletedFile`.
        if isinstance(file := st.session_state.get(key), UploadedFile):
            st.session_state[count] = st.session_state.get(count, 0) + 1
            st.session_state[waiting] = Upload(file.name, file.getvalue())
            release_upload(file)

    st.file_uploader(label, key=key, on_change=receive, **options)
    if waiting in st.session_state:
        with failures_shown():
            with st.spinner("Reading the file", show_time=True):
                take(within_limit(st.session_state.pop(waiting)))
            st.rerun()


def table_uploader(label: str, take: Callable[[Upload], object], name: str | None = None, help: str = "") -> None:
    """An `uploader` for a table. Its help names the formats that can be read."""
    uploader(label, take, name, help=f"{FORMATS_HELP} {help}".strip())


def within_limit(upload: Upload) -> Upload:
    if len(upload.content) > MAX_UPLOAD_BYTES:
        raise InputError(
            f"The file is over the upload limit of {MAX_UPLOAD_BYTES // 1024**2} MB: "
            "use the glasswood command, which takes larger ones."
        )
    return upload
