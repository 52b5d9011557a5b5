"""The rows of one cell, group or weak spot, the worst miss first: to look at, to pick from and to download."""

from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from engine.wording import MISSING

from .. import text
from ..components.tables import csv_button, excerpt_table, in_full, pickable_table
from ..figures.heatmap import MatrixCell
from ..selected_row import row_name
from ..state import Choice
from ..state.page_choices import Trail
from .source import ErrorSource, MatrixSource, Source

MOST_ROWS_LISTED = 200
MOST_COLUMNS_LISTED = 100
ORDERS = {"classes": "the mistakes first", "number": "the worst first"}

# The columns that come before a row's cells, by heading: their values, and their format.
Leading = dict[str, tuple[Any, Any]]


def cell_rows(source: Source, trail: Choice[Trail], most_in_view: int) -> None:
    cell, row = trail.value.cell, trail.value.row
    assert source.rows
    found = source.rows_in(cell)
    listed = found[:MOST_ROWS_LISTED].tolist()
    _pickers(source, trail, listed)
    if not listed:
        st.markdown("No row is in this cell.")
        return
    table, formats = _listing(source, listed, cell)
    options: dict = {"most_rows": most_in_view, "placeholder": MISSING}
    options |= {"alt": "The rows, the worst miss first", "column_config": formats}
    options["is_excerpt"] = len(listed) < len(found) or source.rows.X.shape[1] > MOST_COLUMNS_LISTED
    if row in listed:
        options["selection_default"] = {"selection": {"rows": [listed.index(row)]}}
    key = f"rows-{trail.value.part and trail.value.part[1]}-{cell}-{row}"
    if source.selected:
        pickable_table(table, key, lambda index: _open_row(trail, listed[index]), **options)
    else:
        excerpt_table(table, key, **options)
    with st.container(horizontal=True, vertical_alignment="center"):
        shown = text.markdown(source.words.count(len(found)))
        if len(listed) < len(found):
            shown = f"The first {len(listed)} of {shown}"
        shown += "." if cell else f", {ORDERS[source.kind]}."
        st.caption(f"{shown} Click one to see why." if source.selected else shown)
        csv_button("These rows", partial(source.answered, found), "rows.csv")


def _listing(source: Source, positions: list[int], cell: MatrixCell | None) -> tuple[pd.DataFrame, dict]:
    """The rows by number, with the identifier and how each came out first; and their columns' formats."""
    rows = source.rows
    assert rows and source.table
    table = rows.X.iloc[positions, :MOST_COLUMNS_LISTED]
    formats = in_full(
        table, dict(source.selected.model.schema.reading.units) if source.selected else source.table.units
    )
    for heading, (values, format_) in reversed(LEADING[source.kind](source, positions, cell).items()):
        name = f" {heading}" if heading in table else heading
        table.insert(0, name, values)
        formats[name] = format_
    if rows.identifiers is not None and rows.identifiers.name not in table:
        table.insert(0, rows.identifiers.name, rows.identifiers.iloc[positions])
    return table.set_axis(pd.Index(rows.numbers[positions], name="Row")), formats


def _answers(source: MatrixSource, positions: list[int], cell: MatrixCell | None) -> Leading:
    assert source.rows
    leading: Leading = {}
    if cell is None or source.rows.X.columns.empty:
        for heading, indices in zip(("Actual", "Predicted"), source.cells[positions].T, strict=True):
            leading[heading] = source.classes[indices].astype(str), st.column_config.TextColumn()
    if scored := source.scored:
        index = scored.deciding_index(cell[1] if cell else None)
        shares = 100 * scored.outputs[positions, index]
        leading[f"Share of {scored.classes[index]}"] = shares, st.column_config.NumberColumn(format="%.1f%%")
    return leading


def _estimates(source: ErrorSource, positions: list[int], _: MatrixCell | None) -> Leading:
    found, quantity = source.residuals, source.quantity
    columns = {"Actual": found.actual, "Predicted": found.estimate, "Off by": found.errors}
    scale, sign = (100, "%%") if quantity.suffix == "%" else (1, quantity.suffix.replace("%", "%%"))
    # A format cannot put the sign before a currency, so the error goes without one.
    starts = {"Actual": f"{quantity.prefix}%", "Predicted": f"{quantity.prefix}%", "Off by": "%+"}
    ending, column = f",.{quantity.decimals}f{sign}", st.column_config.NumberColumn
    return {name: (scale * values[positions], column(format=starts[name] + ending)) for name, values in columns.items()}


LEADING: dict[str, Any] = {"classes": _answers, "number": _estimates}


def _pickers(source: Source, trail: Choice[Trail], listed: list[int]) -> None:
    """The same choices as the clicks, for the keyboard."""
    now = trail.value
    assert source.rows
    with st.container(horizontal=True):
        if (names := source.side_names) and (cell := now.cell):
            pickers = {
                "Actual": Choice("trail actual", lambda: cell[0], lambda index: trail.set(now.at((index, cell[1])))),
                "Predicted": Choice(
                    "trail predicted", lambda: cell[1], lambda index: trail.set(now.at((cell[0], index)))
                ),
            }
            for label, choice in pickers.items():
                st.selectbox(label, range(len(names)), format_func=names.__getitem__, **choice.bind())
        if source.selected:
            titles = {each: row_name(source.rows, each) for each in [*listed, now.row] if each is not None}
            picked = Choice("trail row", lambda: now.row, partial(_open_row, trail))
            shown = "visible" if names and now.cell else "collapsed"
            options: dict = {"placeholder": "Choose a row", "label_visibility": shown}
            st.selectbox("Row", titles, None, titles.__getitem__, **options, **picked.bind())


def _open_row(trail: Choice[Trail], row: int | None) -> None:
    trail.set(replace(trail.value, row=row, ballot=None, node=None))
