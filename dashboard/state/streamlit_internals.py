"""All that leans on Streamlit's internals: two things that it keeps until a tab closes, with no public way to drop."""

from typing import Any

from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile


def is_in_a_run() -> bool:
    """Whether this thread is running a page or a widget's callback."""
    return get_script_run_ctx(suppress_warning=True) is not None


def release_upload(file: UploadedFile) -> None:
    """Drop Streamlit's own copy of an uploaded file."""
    context: Any = get_script_run_ctx()
    context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)


def forget_old_widgets() -> None:
    """Drop the callbacks and options of the widgets that this run has not drawn, and so all that they refer to."""
    context: Any = get_script_run_ctx()
    drawn = context.shared.widget_ids_this_run.snapshot()
    metadata = context.session_state._state._new_widget_state.widget_metadata
    for widget in metadata.keys() - drawn:
        # A component's clicks arrive through a second widget, which is never drawn and whose id holds the first's.
        if not any(each in widget for each in drawn):
            metadata.pop(widget, None)
