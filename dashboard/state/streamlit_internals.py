"""All that leans on Streamlit's internals, for things that it has no public way to do."""

from typing import Any

from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile


def session_value(key: str) -> Any:
    """`st.session_state.get(key)`, or None outside a run.

    Reading `st.session_state` itself ends a run that a later click has overtaken. In a callback that would lose the
    earlier change for good, since the next run does not count it as new.
    """
    context: Any = get_script_run_ctx(suppress_warning=True)
    return context.session_state._state[key] if context and key in context.session_state._state else None


def tab_id() -> str:
    """The id of the browser tab that this run serves."""
    context: Any = get_script_run_ctx()
    return str(context.session_id)


def is_tab_open(tab: str) -> bool:
    """Whether a tab is connected to the server. A script that is run without a server has no tab to lose."""
    return not runtime.exists() or runtime.get_instance().is_active_session(tab)


def start_widget_at(key: str, value: Any) -> None:
    """Give a widget its value, unless the browser already has the widget.

    `st.session_state[key] = value` is sent with every run, and wipes what was typed while that run was on its way. It
    is still needed for a list of options, since the browser holds a label that may have changed.
    """
    context: Any = get_script_run_ctx()
    state = context.session_state._state
    last_drawn = state.get_widget_metadata(state.get_widget_id_from_key(key))
    if last_drawn and last_drawn.formatted_options is None:
        state._old_state[key] = state._old_state[last_drawn.id] = value
    else:
        context.session_state[key] = value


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
