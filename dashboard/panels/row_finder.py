"""The controls that choose the selected row: by number or identifier, in the table or in the file to score."""

from functools import partial

import pandas as pd
import streamlit as st

from engine.scoring import search_rows

from .. import text
from ..selected_model import SelectedModel
from ..selected_row import SelectedRow, first_number, select_row, selected_row, table_of
from ..state import Choice, Workspace
from ..state.page_choices import RowOrigin

LONGEST_NAME = 24


def row_finder(selected: SelectedModel) -> SelectedRow:
    """Draw the controls in a horizontal container, and return the row."""
    workspace, choices = selected.workspace, selected.workspace.explain
    tables = {each: table for each in RowOrigin if (table := table_of(selected, each))}
    if wanted := choices.sought_origin.value:
        select_row(workspace, first_number(selected, wanted), wanted)
        choices.sought_origin.set(None)
    row = selected_row(selected)
    table = tables.get(row.origin)
    unreadable = {each.index + 1: each.reason for each in table.unreadable} if table else {}
    if choices.sought.value.strip() and table and table.identifiers is not None:
        row = _find(selected, row, table.identifiers, choices.sought.value, unreadable)
    choices.sought.set("")

    origin, number, identifier = row.origin, row.number, row.identifier or ""  # callbacks must hold no table
    hidden: dict = {"label_visibility": "collapsed"}
    if table:
        st.markdown("Row", width="content")
        numbered = Choice("row to explain", lambda: number, partial(_select, workspace, origin, unreadable))
        st.number_input("Row", 1, len(table.frame), width=130, **hidden, **numbered.bind())
    if tables.keys() - {origin}:
        names = {each: f"of {text.shortened(table.name, LONGEST_NAME)}" for each, table in tables.items()}
        if RowOrigin.TO_SCORE in names and list(names.values()).count(names[RowOrigin.TO_SCORE]) > 1:
            names[RowOrigin.TO_SCORE] = "of the rows to predict"
        names.setdefault(origin, "A typical row")
        source = Choice("row source", lambda: origin, choices.sought_origin.set)
        st.selectbox("Rows of", list(names), format_func=names.__getitem__, width=190, **hidden, **source.bind())
    if table and table.identifiers is not None:
        search_box(table.identifiers, Choice("identifier to explain", lambda: identifier, choices.sought.set))
    return row


def _select(workspace: Workspace, origin: RowOrigin, unreadable: dict[int, str], number: int | None) -> None:
    """Select a row, unless it is among those that cannot be read. `unreadable` has their reasons, by number."""
    if number in unreadable:
        st.toast(text.markdown(f"Row {number} has no answer: {unreadable[number]}."), icon=":material/search_off:")
    else:
        select_row(workspace, number, origin)


def _find(
    selected: SelectedModel, row: SelectedRow, identifiers: pd.Series, sought: str, unreadable: dict[int, str]
) -> SelectedRow:
    """Select the row that fits the search best, and return it."""
    numbers = identifiers.index.to_numpy() + 1
    fit = search_rows(sought, numbers, identifiers)
    if not fit.any():
        st.toast("No row has that identifier or number.", icon=":material/search_off:")
        return row
    _select(selected.workspace, row.origin, unreadable, int(numbers[fit.argmax()]))
    return selected_row(selected)


def search_box(identifiers: pd.Series | None, sought: Choice[str]) -> str:
    """The box in which a row's identifier or number is typed. Returns what it holds."""
    by = "row number" if identifiers is None else text.shortened(identifiers.name, LONGEST_NAME)
    options: dict = {"label_visibility": "collapsed", "icon": ":material/search:", "width": 190}
    return st.text_input("Find a row", placeholder=f"Find by {by}", **options, **sought.bind()).strip()
