"""A failure is one sentence on the page, never a traceback."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from engine import InputError
from engine.errors import OUT_OF_MEMORY

from . import text


def show_failure(error: Exception) -> bool:
    """Returns True, which tells Streamlit's `on_script_error` that nothing more need be shown."""
    if isinstance(error, InputError):
        sentence = str(error)
    elif isinstance(error, MemoryError):
        sentence = OUT_OF_MEMORY
    else:
        sentence = (
            f"Glasswood met a fault of its own ({type(error).__name__}), described in its terminal; "
            "your data and models are safe, so try another setting or page."
        )
    st.error(text.markdown(sentence), icon=":material/error:")
    return True


@contextmanager
def failures_shown() -> Iterator[None]:
    """Show a failure in place of the rest of the block, and carry on after it."""
    try:
        yield
    except Exception as error:
        if not isinstance(error, InputError):
            logging.getLogger("glasswood").exception("A page failed")
        show_failure(error)
