"""A square of counts to type into, with each class's name at the start of its row."""

from collections.abc import Callable, Sequence

import streamlit as st

from engine.metrics import Typo

from ..state import widget_state
from .assets import asset_text

Entries = list[list[str]]


def counts_grid(entries: Entries, typos: Sequence[Typo], key: str, on_typed: Callable[[Entries], None]) -> None:
    """Shows `entries` when it first appears under `key`, and from then on keeps what is typed.

    After a paste, `on_typed` may get a square of another size, which needs a new key.

    Streamlit's own editor drops a character or a whole entry that it dislikes, without a word.
    """

    def typed() -> None:
        if (rows := widget_state(key).get("entries")) and all(len(row) == len(rows) + 1 for row in rows):
            on_typed([[str(entry) for entry in row] for row in rows])

    invalid = [(typo.row, 0 if typo.column is None else typo.column + 1) for typo in typos]
    grid = st.components.v2.component(
        "counts_grid",
        html="<div><table></table></div>",
        css=asset_text("counts_grid.css"),
        js=asset_text("counts_grid.js"),
    )
    grid(key=key, data={"entries": entries, "invalid": invalid}, on_entries_change=typed)
