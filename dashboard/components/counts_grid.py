"""A square of counts to type into, with each class's name at the start of its row."""

from collections.abc import Callable, Sequence

import streamlit as st

from engine.metrics import Typo

from ..state import widget_state
from .assets import component_named

Entries = list[list[str]]

MOST_CLASSES = 12


def counts_grid(entries: Entries, typos: Sequence[Typo], key: str, on_typed: Callable[[Entries], None]) -> None:
    """Shows `entries` when it first appears under `key`, and from then on keeps what is typed.

    After a paste, `on_typed` may get a square of another size, which needs a new key.

    Streamlit's own editor drops a character or a whole entry that it dislikes, without a word.
    """

    def typed() -> None:
        rows = widget_state(key).get("entries") or []
        if 0 < len(rows) <= MOST_CLASSES and all(len(row) == len(rows) + 1 for row in rows):
            on_typed([[str(entry) for entry in row] for row in rows])

    def refuse() -> None:
        if type(needed := widget_state(key).get("needed")) is int:
            st.toast(f"That block needs {needed:,} classes, and there is room for {MOST_CLASSES}.")

    invalid = [(typo.row, 0 if typo.column is None else typo.column + 1) for typo in typos]
    data = {"entries": entries, "invalid": invalid, "most": MOST_CLASSES}
    component_named("counts_grid")(key=key, data=data, on_entries_change=typed, on_needed_change=refuse)
