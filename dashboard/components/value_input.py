"""The field for one value of a column that is split at thresholds: a number or a date."""

from datetime import date, datetime
from typing import Any

import streamlit as st

from engine.encoding import Column, DateColumn

from ..state import Choice

ISO = "YYYY-MM-DD"


def value_input(column: Column, label: str, cell: Choice[Any], placeholder: str) -> None:
    """`cell` holds what `Column.typed` gives, or None."""
    if not isinstance(column, DateColumn):
        st.number_input(label, value=None, step=1.0, format="%.15g", placeholder=placeholder, **cell.bind())
        return
    picked = cell.keyed(column.unit).shown_as(
        lambda text: text and datetime.fromisoformat(text), lambda new: new and column.typed(new)
    )
    if column.unit == "D":
        day = picked.shown_as(lambda moment: moment and moment.date(), lambda new: new)
        st.date_input(label, None, date.min, date.max, format=ISO, **day.bind())
    else:
        st.datetime_input(label, None, datetime.min, datetime.max, format=ISO, **picked.bind())
