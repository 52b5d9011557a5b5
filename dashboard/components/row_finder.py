"""The controls that choose the row under study: by number or identifier, in the table or in the file to score."""

import pandas as pd
import streamlit as st

from engine.scoring import search_rows

from .. import text
from ..chosen import Chosen
from ..state import Choice
from ..studied import ORIGINS, TO_SCORE, StudiedRow, first_number, studied_row, study, table_of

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
    if choices.sought.value.strip() and table and table.identifiers is not None:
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
            names[TO_SCORE] = "of the rows to predict"
        names.setdefault(origin, "A typical row")
        source = Choice("row source", lambda: origin, choices.sought_origin.set)
        st.selectbox("Rows of", list(names), format_func=names.__getitem__, width=190, **hidden, **source.bind())
    if table and table.identifiers is not None:
        search_box(table.identifiers, Choice("identifier to explain", lambda: identifier, choices.sought.set))
    return row


def _find(chosen: Chosen, row: StudiedRow, identifiers: pd.Series, sought: str) -> StudiedRow:
    """Turn to the row that fits the search best, and return it."""
    numbers = identifiers.index.to_numpy() + 1
    fit = search_rows(sought, numbers, identifiers)
    if not fit.any():
        st.toast("No row has that identifier or number.", icon=":material/search_off:")
        return row
    study(chosen.workspace, chosen.typed_row, int(numbers[fit.argmax()]), row.origin)
    return studied_row(chosen)


def search_box(identifiers: pd.Series | None, sought: Choice[str]) -> str:
    """The box in which a row's identifier or number is typed. Returns what it holds."""
    by = "row number" if identifiers is None else text.shortened(identifiers.name, LONGEST_NAME)
    options: dict = {"label_visibility": "collapsed", "icon": ":material/search:", "width": 190}
    return st.text_input("Find a row", placeholder=f"Find by {by}", **options, **sought.bind()).strip()
