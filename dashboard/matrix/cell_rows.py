"""The rows that one cell of a matrix counts: to look at, to pick from and to download."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from engine.encoding import MISSING
from engine.preparation import Rows
from engine.scoring import answered_rows
from engine.wording import counted

from ..components.tables import csv_button, fitted_height, in_full, pickable_table
from ..state import Choice
from ..state.choices.matrix import Trail
from ..studied import row_title
from .subject import Subject

MOST_ROWS_LISTED = 200
MOST_COLUMNS_LISTED = 100


def row_name(rows: Rows, position: int) -> str:
    return row_title(rows.numbers[position], None if rows.identifiers is None else rows.identifiers.iloc[position])


def cell_rows(subject: Subject, trail: Choice[Trail], most_in_view: int) -> None:
    cell, row = trail.value.cell, trail.value.row
    assert cell and subject.answers
    in_cell = subject.answers.rows_in(*cell)
    listed = in_cell[:MOST_ROWS_LISTED].tolist()
    _pickers(subject, trail, listed)
    if not listed:
        st.markdown("No row is in this cell.")
        return
    table, formats = _listing(subject, listed, cell)
    options: dict = {"height": fitted_height(len(table), most_in_view), "placeholder": MISSING}
    options |= {"alt": "This cell's rows", "column_config": formats}
    if row in listed:
        options["selection_default"] = {"selection": {"rows": [listed.index(row)]}}
    if subject.scoring:
        pickable_table(table, f"rows-{cell}-{row}", lambda place: _open_row(trail, listed[place]), **options)
    else:
        st.dataframe(table, **options)
    with st.container(horizontal=True, vertical_alignment="center"):
        count = counted(len(in_cell), "row")
        shown = f"The first {len(listed)} of {count}." if len(listed) < len(in_cell) else f"{count}."
        st.caption(f"{shown} Click one to see why." if subject.scoring else shown)
        csv_button("These rows", partial(answered, subject, in_cell), "rows.csv")


def answered(subject: Subject, positions: np.ndarray) -> pd.DataFrame:
    """Some rows as they are downloaded: number, identifier, actual and predicted class, shares and cells."""
    rows, answers = subject.rows, subject.answers
    assert rows and answers
    actual, predicted = (answers.classes[places[positions]] for places in (answers.actual, answers.predicted))
    shares = subject.scoring.shares.iloc[positions] if subject.scoring else None
    return answered_rows(rows.keys().iloc[positions], rows.X.iloc[positions], actual, predicted, shares)


def _listing(subject: Subject, positions: list[int], cell: tuple[int, int]) -> tuple[pd.DataFrame, dict]:
    """The rows by number, with the identifier and the deciding share first; and their columns' formats."""
    rows, scoring = subject.rows, subject.scoring
    assert rows
    table = rows.X.iloc[positions, :MOST_COLUMNS_LISTED]
    formats = in_full(table)
    if scoring:
        place = scoring.deciding_place(cell[1])
        label, shares = scoring.classes[place], scoring.shares.iloc[positions, place]
        if (heading := f"Share of {label}") not in table:
            table.insert(0, heading, 100 * shares.to_numpy())
            formats[heading] = st.column_config.NumberColumn(format="%.1f%%")
    if rows.identifiers is not None and rows.identifiers.name not in table:
        table.insert(0, rows.identifiers.name, rows.identifiers.iloc[positions])
    if table.columns.empty:  # a file of nothing but labels
        table = pd.DataFrame({"Actual": subject.classes[cell[0]], "Predicted": subject.classes[cell[1]]}, table.index)
    return table.set_axis(pd.Index(rows.numbers[positions], name="Row")), formats


def _pickers(subject: Subject, trail: Choice[Trail], listed: list[int]) -> None:
    """The same choices as the clicks, for the keyboard."""
    side, cell, row = trail.value.side, trail.value.cell, trail.value.row
    assert cell and subject.rows
    names = [str(name) for name in subject.classes]
    pickers = {
        "Actual": Choice("trail actual", lambda: cell[0], lambda place: trail.set(Trail(side, (place, cell[1])))),
        "Predicted": Choice("trail predicted", lambda: cell[1], lambda place: trail.set(Trail(side, (cell[0], place)))),
    }
    with st.container(horizontal=True):
        for label, choice in pickers.items():
            st.selectbox(label, range(len(names)), format_func=names.__getitem__, **choice.bind())
        if subject.scoring:
            titles = {each: row_name(subject.rows, each) for each in [*listed, row] if each is not None}
            picked = Choice("trail row", lambda: row, partial(_open_row, trail))
            st.selectbox("Row", titles, None, titles.__getitem__, placeholder="Choose a row", **picked.bind())


def _open_row(trail: Choice[Trail], row: int | None) -> None:
    trail.set(replace(trail.value, row=row, ballot=None, node=None))
