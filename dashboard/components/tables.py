"""Compact tables: their height, picking a row, and downloading one."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd
import streamlit as st

from engine.reading import PER_CENT
from engine.scoring import to_csv

from ..state import widget_state
from .widgets import download

ROW_HEIGHT = 30


def fitted_height(n_rows: int, most: int) -> int:
    """A table's height in pixels. One of over `most` rows is cut through a row, which shows that it scrolls."""
    return 35 + int(ROW_HEIGHT * (n_rows if n_rows <= most else most - 0.5))


def in_full(frame: pd.DataFrame, units: Mapping[str, str]) -> dict[str, Any]:
    """A `column_config` for users' cells. The default keeps four places, and "plain" turns 3800 into 3799.999…."""
    column = st.column_config
    config = {name: column.NumberColumn(format="%.15g") for name in frame.select_dtypes("float")}
    config |= {name: column.NumberColumn(format="percent") for name in frame if units.get(name) == PER_CENT}
    for name, dates in frame.select_dtypes("datetime").items():
        if dates.equals(dates.dt.normalize()):
            config[name] = column.DateColumn(format="YYYY-MM-DD")
    return config


def compact_table(frame: pd.DataFrame, most_rows: int | None = None, **options: Any) -> None:
    """A table of low rows, which scrolls if it has more than `most_rows`."""
    st.dataframe(frame, row_height=ROW_HEIGHT, height=fitted_height(len(frame), most_rows or len(frame)), **options)


def text_table(frame: pd.DataFrame, alt: str) -> None:
    """A table of figures that are already written out."""
    columns = {name: st.column_config.TextColumn(alignment="right") for name in frame}
    compact_table(frame, most_rows=8, column_config=columns, alt=alt)


def excerpt_table(frame: pd.DataFrame, key: str, is_excerpt: bool, **options: Any) -> None:
    """A table that may hold only some of its rows. Then it cannot be sorted, searched or downloaded as if it were all.

    Streamlit turns sorting off where columns can be selected, and frame.css hides the rest by the container's key.
    """
    if is_excerpt:
        options = {"on_select": "rerun", **options}
        options["selection_mode"] = [*options.get("selection_mode", ["multi-cell"]), "single-column"]
    with st.container(key=f"excerpt {key}" if is_excerpt else None):
        compact_table(frame, key=key, **options)


def pickable_table(
    frame: pd.DataFrame, key: str, on_pick: Callable[[int], None], is_excerpt: bool = False, **options: Any
) -> None:
    """A click anywhere on a row picks it, by its position in `frame`."""

    def picked() -> None:
        selection = widget_state(key)["selection"]
        if rows := [cell[0] for cell in selection.get("cells", [])] or selection.get("rows"):
            on_pick(rows[0])

    excerpt_table(frame, key, is_excerpt, on_select=picked, selection_mode=["single-row", "single-cell"], **options)


def csv_button(label: str, frame: Callable[[], pd.DataFrame], file_name: str) -> None:
    download(label, lambda: to_csv(frame()), file_name, "text/csv", type="tertiary")
