"""The controls that choose the row under study: by number or identifier, in the table or in the file to score."""

from dataclasses import dataclass
from typing import NoReturn

import pandas as pd
import streamlit as st

from engine.rendering import cell_label
from engine.wording import listed, quoted

from .. import text
from ..chosen import Chosen
from ..navigation import go_to
from ..state import Choice, Workspace
from ..state.choices.predict import ONE_ROW
from ..studied import StudiedRow, changes_to, file_batch, studied_row, study

LONGEST_NAME = 24


@dataclass(frozen=True)
class _Source:
    """The rows that can be chosen among. `identifiers` has each row's number less one as its index."""

    last_number: int
    identifiers: pd.Series | None


def _source(chosen: Chosen, row: StudiedRow) -> _Source | None:
    workspace, rows = chosen.workspace, chosen.rows
    if row.in_file and (upload := workspace.predict.file_to_score.value):
        batch = file_batch(chosen, upload)
        return _Source(batch.n_rows, batch.identifiers)
    if rows is None:
        return None
    if chosen.is_opened or workspace.data.test_file:
        return _Source(int(rows.numbers.max()), rows.identifiers)
    table = workspace.data.table
    return _Source(len(table.frame), None if rows.identifiers is None else table.identifiers)


def row_finder(chosen: Chosen) -> StudiedRow:
    """Draw the controls in a horizontal container, and return the row."""
    workspace, typed, row = chosen.workspace, chosen.typed_row, studied_row(chosen)
    source, upload, sought = _source(chosen, row), workspace.predict.file_to_score.value, workspace.explain.sought
    if sought.value and source and source.identifiers is not None:
        row = _find(chosen, row, source.identifiers, sought.value)
    sought.set("")

    in_file, number, identifier = row.in_file, row.number, row.identifier or ""  # callbacks must hold no table
    if upload:
        names = {False: "Own rows" if chosen.rows else "Typed row", True: text.shortened(upload.name, LONGEST_NAME)}
        origin = Choice("row source", lambda: in_file, lambda new: study(workspace, typed, 1 if new else None, new))
        st.selectbox("Rows of", list(names), format_func=names.__getitem__, width=160, **origin.bind())
    if source:
        numbered = Choice("row to explain", lambda: number, lambda new: study(workspace, typed, new, in_file))
        st.number_input("Row", 1, source.last_number, width=130, **numbered.bind())
    if source and source.identifiers is not None:
        label = text.markdown(text.shortened(source.identifiers.name, LONGEST_NAME))
        st.text_input(label, width=150, **Choice("identifier to explain", lambda: identifier, sought.set).bind())
    return row


def _find(chosen: Chosen, row: StudiedRow, identifiers: pd.Series, sought: str) -> StudiedRow:
    """Turn to the first row with this identifier, spelled exactly so or else in any case, and return it."""
    texts = identifiers.astype("str")
    matches = [*texts.index[texts == sought], *texts.index[texts.str.casefold() == sought.strip().casefold()]]
    if not matches:
        st.toast(text.markdown(f"No row has the identifier {quoted(sought)}."), icon=":material/search_off:")
        return row
    study(chosen.workspace, chosen.typed_row, int(matches[0]) + 1, row.in_file)
    return studied_row(chosen)


def changes_note(chosen: Chosen, row: StudiedRow) -> None:
    """Say which cells were typed over the row's own, with a way back."""
    changes = changes_to(chosen, row)
    if changes or row.number is None:
        with st.container(horizontal=True, vertical_alignment="center"):
            cells = listed(cell_label(name, cell) for name, cell in changes.items())
            st.caption(
                text.markdown(f"{row.title}, with {cells} typed in." if changes else f"{row.title}."), width="content"
            )
            if st.button("Edit", icon=":material/edit:", type="tertiary"):
                show_form(chosen.workspace)
            if changes:
                st.button("Undo", icon=":material/undo:", type="tertiary", on_click=chosen.typed_row.set, args=({},))


def show_form(workspace: Workspace) -> NoReturn:
    """Go to Predict's form for the row under study."""
    workspace.predict.task.set(ONE_ROW)
    go_to("predict")
