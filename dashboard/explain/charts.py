"""A chart whose bars stand for columns and can be clicked."""

from collections.abc import Callable

import plotly.graph_objects as go
import streamlit as st

from ..figures.style import CONFIG
from ..state import widget_state


def column_chart(figure: go.Figure, key: str, alt: str, on_column: Callable[[str], None]) -> None:
    def clicked() -> None:
        if points := widget_state(key)["selection"]["points"]:
            on_column(points[0]["customdata"][0])

    st.plotly_chart(figure, key=key, alt=alt, config=CONFIG, on_select=clicked, selection_mode="points")
