"""Matching a new file's columns by hand to those that the model knows under other names."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from engine.reading import Matching
from engine.wording import counted

from .. import text
from ..failures import failures_shown
from ..state import Upload

MOST_FIELDS = 48
FIELD_WIDTH = 188
MENU_WIDTH = 3 * FIELD_WIDTH + 20
LONGEST_NAME = 26
LONGEST_VALUE = 14


def matching_offer(file: Upload, lack: str, matching: Matching, use: Callable[[Upload], None]) -> DeltaGenerator:
    """Say which columns a file lacks and, if it has enough others, offer to match them. Returns a row for buttons."""
    if not matching.is_possible:
        st.error(text.markdown(f"{lack}, which the model needs."))
        return st.container(horizontal=True, vertical_alignment="center")
    with st.container(border=True):
        sentence = text.markdown(f"{lack}: if only the names differ, match them here.")
        st.markdown(f":orange[:material/warning:] {sentence}")
        return _fields("offered", file, matching, use)


def matching_menu(file: Upload, matching: Callable[[], Matching], use: Callable[[Upload], None]) -> None:
    """The way to change how a file's columns were matched, if any were."""
    if file.options.get("match") and (made := matching()).proposed:
        label = f"{counted(len(made.proposed), 'column')} matched"
        with st.popover(label, icon=":material/link:"), st.container(width=MENU_WIDTH):
            _fields("made", file, made, use)


def _fields(key_part: str, file: Upload, matching: Matching, use: Callable[[Upload], None]) -> DeltaGenerator:
    """A field for each of the model's columns, which counts only once the button is pressed. Returns its row."""
    chosen, spare = dict(matching.proposed), matching.spare
    shown = list(chosen)
    if len(shown) > MOST_FIELDS:
        shown = sorted(shown, key=lambda name: chosen[name] is not None)[:MOST_FIELDS]
    key = f"matching {key_part} {hash((file, *chosen.items()))}"

    def option(column: str) -> str:
        return f"{column} · {text.shortened(spare[column], LONGEST_VALUE)}" if spare[column] else column

    with st.container(horizontal=True, gap="xsmall"):
        for name in shown:
            column, label = chosen[name], text.markdown(text.shortened(name, LONGEST_NAME))
            index = None if column is None else list(spare).index(column)
            options: dict = {"key": f"{key} {name}", "placeholder": "Choose a column", "width": FIELD_WIDTH}
            chosen[name] = st.selectbox(label, list(spare), index, option, **options)
    about = "Under each of the model's columns is the file's, with its first value."
    if n_hidden := len(chosen) - len(shown):
        about += f" {counted(n_hidden, 'more column')} will be matched by name or order."
    st.caption(about)
    buttons = st.container(horizontal=True, vertical_alignment="center")
    if buttons.button("Use these columns", key=key, type="primary"):
        with failures_shown():
            use(replace(file, options=file.options | {"match": matching.checked(chosen)}))
            st.rerun()
    return buttons
