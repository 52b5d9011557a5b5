"""The form for one row. It starts as a row of the data, so that a wide table needs only a few fields on screen."""

import numpy as np
import streamlit as st

from engine.encoding import Column
from engine.models import Cell
from engine.wording import MISSING

from .. import text
from ..components.value_input import value_input
from ..selected_model import SelectedModel
from ..selected_row import SelectedRow, changes_to
from ..state import Choice

MOST_FIELDS = 24
MOST_OPTIONS = 1_000  # any other category can be typed
LONGEST_LABEL = 40
FIELDS_WITHOUT_SCROLLING = 12
SCROLLING_HEIGHT = 440  # cuts through a field, which shows that there are more


def row_form(selected: SelectedModel, row: SelectedRow) -> None:
    """A field for each column. What is typed goes into `selected.choices.typed_row`."""
    changes, typed = changes_to(selected, row), selected.choices.typed_row
    if row.number is None:
        st.caption("A model file holds no rows, so this is a typical one.")
    shown = _shown_columns(selected, list(changes))
    with st.container(height="content" if len(shown) <= FIELDS_WITHOUT_SCROLLING else SCROLLING_HEIGHT, border=True):
        for first in range(0, len(shown), 2):
            for column, slot in zip(shown[first : first + 2], st.columns(2, vertical_alignment="bottom"), strict=False):
                with slot:
                    _field(column, changes.get(column.name, row.cells[column.name]), column.name in changes, typed)
    if changes:
        st.button("Undo my changes", icon=":material/undo:", type="tertiary", on_click=typed.set, args=({},))


def _shown_columns(selected: SelectedModel, changed: list[str]) -> list[Column]:
    """The columns that get a field. If they do not all fit, the most important come first."""
    columns = selected.model.schema.columns
    if len(columns) <= FIELDS_WITHOUT_SCROLLING:
        return list(columns)
    indices = selected.memo("ranking", lambda: np.argsort(-selected.model.importances(), kind="stable").tolist())
    ranked = {columns[index].name: columns[index] for index in indices}
    names = list(ranked)
    first, others = names[:MOST_FIELDS], names[MOST_FIELDS:]
    if not others:
        return list(ranked.values())
    kept = selected.workspace.predict.added_fields
    added = [name for name in dict.fromkeys([*kept.value, *changed]) if name in ranked and name not in first]
    st.multiselect(
        f"The {MOST_FIELDS} most important of {len(columns):,} columns are below",
        others,
        placeholder="Add another",
        **Choice(kept.name, lambda: added, lambda new: kept.set(tuple(new))).bind(),
    )
    return [ranked[name] for name in [*added, *first]]


def _field(column: Column, value: Cell, is_changed: bool, typed: Choice[dict[str, Cell]]) -> None:
    name = column.name
    label = text.markdown(text.shortened(name, LONGEST_LABEL))
    if is_changed:
        label += " :orange-badge[changed]"
    if not column.numeric and value is not None:
        value = str(value)
    cell = Choice(f"field {column.kind} {name}", lambda: value, lambda new: typed.set(typed.value | {name: new}))
    if column.numeric:
        value_input(column, label, MISSING, cell)
        return
    options = dict.fromkeys(map(str, column.categories[:MOST_OPTIONS]))
    if value is not None:
        options[str(value)] = None
    st.selectbox(label, list(options), index=None, placeholder=MISSING, accept_new_options=True, **cell.bind())
