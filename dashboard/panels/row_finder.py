"""The controls that choose the selected row: by number or identifier, in the table or in the file to score."""

from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from engine.reading import Table
from engine.scoring import RowSearch
from engine.wording import counted, quoted

from .. import text
from ..components.widgets import menu
from ..selected_model import SelectedModel
from ..selected_row import SelectedRow, first_number, row_title, select_row, selected_row, table_of
from ..state import Choice, Scope, Workspace
from ..state.page_choices import RowOrigin

LONGEST_NAME = 24
MOST_OFFERED = 10
NOT_FOUND = "No row has that identifier or number."


def row_finder(selected: SelectedModel) -> SelectedRow:
    """Draw the controls in a horizontal container, and return the row."""
    workspace, choices, tables = selected.workspace, selected.workspace.explain, _tables(selected)
    if wanted := choices.sought_origin.value:
        select_row(workspace, first_number(selected, wanted), wanted)
        choices.sought_origin.set(None)
    row = selected_row(selected)
    if sought := choices.sought.value.strip():
        _find(selected, sought, row.origin)
        row = selected_row(selected)

    table = tables.get(row.origin)
    origin, number, identifier = row.origin, row.number, row.identifier or ""  # callbacks must hold no table
    if table:
        st.markdown("Row", width="content")
        numbered = Choice("row to explain", lambda: number, partial(_select, workspace, origin, _unreadable(table)))
        st.number_input("Row", 1, len(table.frame), width=130, label_visibility="collapsed", **numbered.bind())
    if tables.keys() - {origin}:
        names = {each: f"of {text.shortened(table.name, LONGEST_NAME)}" for each, table in tables.items()}
        if RowOrigin.TO_SCORE in names and list(names.values()).count(names[RowOrigin.TO_SCORE]) > 1:
            names[RowOrigin.TO_SCORE] = "of the rows to predict"
        names.setdefault(origin, "A typical row")
        source = Choice("row source", lambda: origin, choices.sought_origin.set)
        menu("Rows of", names, source, names.__getitem__, width=190)
    if identified := [each for each in (table, *tables.values()) if each and each.identifying_columns]:
        shown = choices.sought.value or identifier
        search_box(identified[0], Choice("identifier to explain", lambda: shown, choices.sought.set))
    return row


def search_box(table: Table, sought: Choice[str]) -> str:
    """The box in which a row's identifier or number is typed. Returns what it holds."""
    names = table.identifying_columns
    by = "identifier" if names[1:] else text.shortened(names[0], LONGEST_NAME) if names else "row number"
    options: dict = {"label_visibility": "collapsed", "icon": ":material/search:", "width": 190}
    return st.text_input("Find a row", placeholder=f"Find by {by}", **options, **sought.bind()).strip()


def found_in(workspace: Workspace, table: Table, sought: str) -> pd.DataFrame:
    """The table's rows that fit a search, as `RowSearch.find` gives them."""
    return _search(workspace, table).find(sought)


def _search(workspace: Workspace, table: Table) -> RowSearch:
    # The table is kept beside its search, so that no other can take its id.
    return workspace.memo(Scope.DATA, ("row search", id(table)), lambda: (table, RowSearch.of(table)))[1]


def best_matches(selected: SelectedModel, sought: str, origin: RowOrigin) -> pd.DataFrame:
    """The rows that fit a search best in any table, with their `origin`. A row's number counts only in that one."""
    found = pd.concat(
        [found_in(selected.workspace, table, sought).assign(origin=each) for each, table in _tables(selected).items()]
    )
    is_here, is_named = found["origin"] == origin, found["column"] != ""
    is_whole = found["is_whole"] & is_named
    if (is_whole & is_here).any():
        is_whole &= is_here
    is_best = is_whole | (is_here & ~is_named)
    return found[is_best if is_best.any() else is_named]


def offer_matches(selected: SelectedModel, matches: pd.DataFrame, then: Callable[[], None]) -> None:
    """A button for each of the first matches, which selects its row."""
    tables = _tables(selected)
    for number, match in matches.head(MOST_OFFERED).iterrows():
        table = tables[match["origin"]]
        title = row_title(number, None, text.shortened(table.name, LONGEST_NAME) if len(tables) > 1 else None)
        texts = _search(selected.workspace, table).texts
        names = list(dict.fromkeys(filter(None, [match["column"], *texts])))[:2]
        cells = [text.shortened(f"{name} {texts[name].iloc[number - 1]}", 2 * LONGEST_NAME) for name in names]
        if st.button(text.markdown(" · ".join([title, *cells])), f"match {match['origin']} {number}"):
            _select(selected.workspace, RowOrigin(match["origin"]), _unreadable(table), number)
            then()
    if len(matches) > MOST_OFFERED:
        st.caption(f"There are {len(matches) - MOST_OFFERED:,} more. Type more of the identifier.")


def _find(selected: SelectedModel, sought: str, origin: RowOrigin) -> None:
    """Select the one row that fits a search. The search stays open while the visitor chooses among several."""
    matches, end = best_matches(selected, sought, origin), partial(selected.workspace.explain.sought.set, "")
    if len(matches) > 1:

        def close() -> None:
            end()
            st.rerun()

        title = text.markdown(f"{counted(len(matches), 'row')} match {quoted(sought)}")
        st.dialog(title, on_dismiss=end)(offer_matches)(selected, matches, close)
        return
    end()
    if matches.empty:
        st.toast(NOT_FOUND, icon=":material/search_off:")
    else:
        found = RowOrigin(matches["origin"].iloc[0])
        _select(selected.workspace, found, _unreadable(_tables(selected)[found]), int(matches.index[0]))


def _tables(selected: SelectedModel) -> dict[RowOrigin, Table]:
    return {each: table for each in RowOrigin if (table := table_of(selected, each))}


def _unreadable(table: Table) -> dict[int, str]:
    return {each.index + 1: each.reason for each in table.unreadable}


def _select(workspace: Workspace, origin: RowOrigin, unreadable: dict[int, str], number: int | None) -> None:
    """Select a row, unless it is among those that cannot be read. `unreadable` has their reasons, by number."""
    if number in unreadable:
        st.toast(text.markdown(f"Row {number} has no answer: {unreadable[number]}."), icon=":material/search_off:")
    else:
        select_row(workspace, number, origin)
