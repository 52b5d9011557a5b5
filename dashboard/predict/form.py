"""The form for one row. It starts as a row of the data, so that a wide table needs only a few fields on screen."""

import numpy as np
import pandas as pd
import streamlit as st

from engine.encoding import MISSING, Column
from engine.scoring import trees_of

from .. import text
from ..chosen import Chosen
from ..state import Choice

MOST_FIELDS = 24
MOST_OPTIONS = 1_000  # any other category can be typed
LONGEST_LABEL = 40
FIELDS_WITHOUT_SCROLLING = 12
SCROLLING_HEIGHT = 450  # cuts through a field, which shows that there are more

Cell = float | str | None


def row_form(chosen: Chosen) -> pd.DataFrame:
    """The row, as a table that has the model's columns."""
    columns = trees_of(chosen.model)[0].schema.columns
    kept = chosen.workspace.predict.typed.at(chosen.is_opened, ("", {}))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        start, cells, origin = _starting_row(chosen, columns)
        typed = kept.value[1] if kept.value[0] == start else {}
        if cells | typed == cells:
            st.caption(origin)
        else:
            st.button("Undo my changes", icon=":material/undo:", on_click=kept.set, args=((start, {}),))
    cells = cells | typed

    def field(place: int) -> Choice[Cell]:
        return Choice(f"field {start} {place}", lambda: cells[place], lambda cell: type_in(place, cell))

    def type_in(place: int, cell: Cell) -> None:
        typed[place] = cell  # in place, since several fields can change before the page runs again
        kept.set((start, typed))

    shown = _shown_places(chosen, columns)
    with st.container(height="content" if len(shown) <= FIELDS_WITHOUT_SCROLLING else SCROLLING_HEIGHT, border=True):
        for first in range(0, len(shown), 2):
            for place, slot in zip(shown[first : first + 2], st.columns(2, vertical_alignment="bottom"), strict=False):
                with slot:
                    _input(columns[place], field(place))
    return _as_table(columns, cells)


def _starting_row(chosen: Chosen, columns: tuple[Column, ...]) -> tuple[str, dict[int, Cell], str]:
    """A key for the row, its cells, and where it comes from."""
    if chosen.is_opened:
        firsts = (str(column.categories[0]) if column.categories else None for column in columns)
        return (
            chosen.workspace.key("opened", "opened"),
            dict(enumerate(firsts)),
            "A saved model holds no rows, so fill one in.",
        )
    rows = chosen.workspace.dataset.scored
    number = chosen.workspace.predict.starting_row.among(range(1, len(rows.y) + 1))
    st.number_input(f"Start from {rows.name} row", 1, len(rows.y), width=170, **number.bind())
    actual = text.markdown(text.shortened(rows.y.iloc[number.value - 1], LONGEST_LABEL))
    origin = f"Data row {rows.y.index[number.value - 1] + 1:,}; its class is **{actual}**."

    def cells() -> dict[int, Cell]:
        values = zip(columns, rows.X.iloc[number.value - 1].tolist(), strict=True)
        return dict(enumerate(None if pd.isna(v) else float(v) if each.numeric else str(v) for each, v in values))

    return f"row {number.value}", chosen.workspace.memo("data", ("starting row", number.value), cells), origin


def _shown_places(chosen: Chosen, columns: tuple[Column, ...]) -> list[int]:
    """If the fields do not all fit, the most important come first."""
    if len(columns) <= FIELDS_WITHOUT_SCROLLING:
        return list(range(len(columns)))
    ranking = chosen.memo("ranking", lambda: np.argsort(-chosen.model.feature_importances_, kind="stable").tolist())
    if not (others := ranking[MOST_FIELDS:]):
        return ranking
    added = chosen.workspace.predict.added_fields
    st.multiselect(
        f"The {MOST_FIELDS} most important of {len(columns):,} columns are below",
        sorted({*others, *added.value}),
        format_func=lambda place: columns[place].name,
        placeholder="Add another",
        max_selections=MOST_FIELDS,
        **added.bind(),
    )
    return list(dict.fromkeys([*added.value, *ranking[:MOST_FIELDS]]))


def _input(column: Column, cell: Choice[Cell]) -> None:
    label = text.markdown(text.shortened(column.name, LONGEST_LABEL))
    if column.categories is None:
        st.number_input(label, value=None, step=1.0, format="%.15g", placeholder=MISSING, **cell.bind())
        return
    options = dict.fromkeys([*map(str, column.categories[:MOST_OPTIONS]), *[cell.value] * (cell.value is not None)])
    st.selectbox(label, list(options), index=None, placeholder=MISSING, accept_new_options=True, **cell.bind())


def _as_table(columns: tuple[Column, ...], cells: dict[int, Cell]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            column.name: np.array([cells[place]], float if column.numeric else object)
            for place, column in enumerate(columns)
        }
    )
