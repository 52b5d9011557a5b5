"""The rows that one cell of a matrix counts: to look at, to pick from and to download."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from engine.preparation import Rows
from engine.scoring import answered_rows
from engine.wording import MISSING, counted

from ..components.tables import csv_button, excerpt_table, fitted_height, in_full, pickable_table
from ..selected_row import row_title
from ..state import Choice
from ..state.page_choices import Trail
from .source import MatrixSource

MOST_ROWS_LISTED = 200
MOST_COLUMNS_LISTED = 100


def row_name(rows: Rows, position: int) -> str:
    return row_title(rows.numbers[position], None if rows.identifiers is None else rows.identifiers.iloc[position])


def cell_rows(source: MatrixSource, trail: Choice[Trail], most_in_view: int) -> None:
    cell, row = trail.value.cell, trail.value.row
    assert cell and source.answers and source.rows
    in_cell = source.answers.rows_in(*cell)
    listed = in_cell[:MOST_ROWS_LISTED].tolist()
    _pickers(source, trail, listed)
    if not listed:
        st.markdown("No row is in this cell.")
        return
    table, formats = _listing(source, listed, cell)
    options: dict = {"height": fitted_height(len(table), most_in_view), "placeholder": MISSING}
    options |= {"alt": "This cell's rows", "column_config": formats}
    options["is_excerpt"] = len(listed) < len(in_cell) or source.rows.X.shape[1] > MOST_COLUMNS_LISTED
    if row in listed:
        options["selection_default"] = {"selection": {"rows": [listed.index(row)]}}
    if source.scored:
        pickable_table(table, f"rows-{cell}-{row}", lambda index: _open_row(trail, listed[index]), **options)
    else:
        excerpt_table(table, f"rows-{cell}", **options)
    with st.container(horizontal=True, vertical_alignment="center"):
        count = counted(len(in_cell), "row")
        shown = f"The first {len(listed)} of {count}." if len(listed) < len(in_cell) else f"{count}."
        st.caption(f"{shown} Click one to see why." if source.scored else shown)
        csv_button("These rows", partial(answered, source, in_cell), "rows.csv")


def answered(source: MatrixSource, positions: np.ndarray) -> pd.DataFrame:
    """Some rows as they are downloaded: number, identifier, actual and predicted class, shares and cells."""
    rows, answers = source.rows, source.answers
    assert rows and answers
    actual, predicted = (answers.classes[indices[positions]] for indices in (answers.actual, answers.predicted))
    shares = source.scored.shares.iloc[positions] if source.scored else None
    return answered_rows(rows.keys().iloc[positions], rows.X.iloc[positions], actual, predicted, shares)


def _listing(source: MatrixSource, positions: list[int], cell: tuple[int, int]) -> tuple[pd.DataFrame, dict]:
    """The rows by number, with the identifier and the deciding share first; and their columns' formats."""
    rows, scored = source.rows, source.scored
    assert rows
    table = rows.X.iloc[positions, :MOST_COLUMNS_LISTED]
    formats = in_full(table, dict(scored.selected.model.schema.reading.units) if scored else {})
    if scored:
        index = scored.deciding_index(cell[1])
        label, shares = scored.classes[index], scored.shares.iloc[positions, index]
        if (heading := f"Share of {label}") not in table:
            table.insert(0, heading, 100 * shares.to_numpy())
            formats[heading] = st.column_config.NumberColumn(format="%.1f%%")
    if rows.identifiers is not None and rows.identifiers.name not in table:
        table.insert(0, rows.identifiers.name, rows.identifiers.iloc[positions])
    if table.columns.empty:  # a file of nothing but labels
        table = pd.DataFrame({"Actual": source.classes[cell[0]], "Predicted": source.classes[cell[1]]}, table.index)
    return table.set_axis(pd.Index(rows.numbers[positions], name="Row")), formats


def _pickers(source: MatrixSource, trail: Choice[Trail], listed: list[int]) -> None:
    """The same choices as the clicks, for the keyboard."""
    side, cell, row = trail.value.side, trail.value.cell, trail.value.row
    assert cell and source.rows
    names = [str(name) for name in source.classes]
    pickers = {
        "Actual": Choice("trail actual", lambda: cell[0], lambda index: trail.set(Trail(side, (index, cell[1])))),
        "Predicted": Choice("trail predicted", lambda: cell[1], lambda index: trail.set(Trail(side, (cell[0], index)))),
    }
    with st.container(horizontal=True):
        for label, choice in pickers.items():
            st.selectbox(label, range(len(names)), format_func=names.__getitem__, **choice.bind())
        if source.scored:
            titles = {each: row_name(source.rows, each) for each in [*listed, row] if each is not None}
            picked = Choice("trail row", lambda: row, partial(_open_row, trail))
            st.selectbox("Row", titles, None, titles.__getitem__, placeholder="Choose a row", **picked.bind())


def _open_row(trail: Choice[Trail], row: int | None) -> None:
    trail.set(replace(trail.value, row=row, ballot=None, node=None))
