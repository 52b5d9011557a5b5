"""The field for one value of a column that is split at thresholds: a number in its unit, or a date."""

from datetime import date, datetime
from typing import Any

import streamlit as st

from engine.encoding import Column, DateColumn, NumberColumn
from engine.models import Cell
from engine.reading import PER_CENT, moved_point

from .. import text
from ..state import Choice

ISO = "YYYY-MM-DD"


def value_input(column: Column, label: str, placeholder: str, cell: Choice[Cell] | str) -> Cell:
    """Return the value as `Column.typed` gives it, or None. `cell` is a choice that holds it so, or a widget's key."""
    unit = column.unit if isinstance(column, NumberColumn) else None
    places, is_day = 2 if unit == PER_CENT else 0, isinstance(column, DateColumn) and column.unit == "D"

    def shown(value: Any) -> Any:
        if isinstance(value, str):
            moment = datetime.fromisoformat(value)
            return moment.date() if is_day else moment
        return value and moved_point(value, places)

    def meant(value: Any) -> Cell:
        return column.typed(value) if isinstance(value, date) else value and moved_point(value, -places)

    bound = {"key": cell} if isinstance(cell, str) else cell.shown_as(shown, meant).bind()
    if is_day:
        return meant(st.date_input(label, None, date.min, date.max, format=ISO, **bound))
    if isinstance(column, DateColumn):
        return meant(st.datetime_input(label, None, datetime.min, datetime.max, format=ISO, **bound))
    label += f" ({text.markdown(unit)})" if unit else ""
    return meant(st.number_input(label, value=None, step=1.0, format="%.15g", placeholder=placeholder, **bound))
