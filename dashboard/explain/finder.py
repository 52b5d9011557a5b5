"""The controls that choose the row under study: by number or identifier, in the table or in the file to score."""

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
from ..studied import ORIGINS, TO_SCORE, StudiedRow, changes_to, first_number, studied_row, study, table_of

LONGEST_NAME = 24


def row_finder(chosen: Chosen) -> StudiedRow:
    """Draw the controls in a horizontal container, and return the row."""
    workspace, typed, choices = chosen.workspace, chosen.typed_row, chosen.workspace.explain
    tables = {each: table for each in ORIGINS if (table := table_of(chosen, each))}
    for wanted in ORIGINS:
        if choices.sought_origin.value == wanted:
            study(workspace, typed, first_number(chosen, wanted), wanted)
    choices.sought_origin.set("")
    row = studied_row(chosen)
    table = tables.get(row.origin)
    if choices.sought.value and table and table.identifiers is not None:
        row = _find(chosen, row, table.identifiers, choices.sought.value)
    choices.sought.set("")

    origin, number, identifier = row.origin, row.number, row.identifier or ""  # callbacks must hold no table
    hidden: dict = {"label_visibility": "collapsed"}
    if table:
        st.markdown("Row", width="content")
        numbered = Choice("row to explain", lambda: number, lambda new: study(workspace, typed, new, origin))
        st.number_input("Row", 1, len(table.frame), width=130, **hidden, **numbered.bind())
    if tables.keys() - {origin}:
        names = {each: f"of {text.shortened(table.name, LONGEST_NAME)}" for each, table in tables.items()}
        if TO_SCORE in names and list(names.values()).count(names[TO_SCORE]) > 1:
            names[TO_SCORE] = "of the file to score"
        names.setdefault(origin, "A typical row")
        source = Choice("row source", lambda: origin, choices.sought_origin.set)
        st.selectbox("Rows of", list(names), format_func=names.__getitem__, width=190, **hidden, **source.bind())
    if table and table.identifiers is not None:
        name = text.shortened(table.identifiers.name, LONGEST_NAME)
        sought = Choice("identifier to explain", lambda: identifier, choices.sought.set)
        options: dict = {"icon": ":material/search:", "placeholder": name, "width": 170}
        st.text_input(text.markdown(name), **options, **hidden, **sought.bind())
    return row


def _find(chosen: Chosen, row: StudiedRow, identifiers: pd.Series, sought: str) -> StudiedRow:
    """Turn to the first row with this identifier, spelled exactly so or else in any case, and return it."""
    texts = identifiers.astype("str")
    matches = [*texts.index[texts == sought], *texts.index[texts.str.casefold() == sought.strip().casefold()]]
    if not matches:
        st.toast(text.markdown(f"No row has the identifier {quoted(sought)}."), icon=":material/search_off:")
        return row
    study(chosen.workspace, chosen.typed_row, int(matches[0]) + 1, row.origin)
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
