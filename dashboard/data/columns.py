"""The column table and the first rows."""

from dataclasses import replace
from typing import Any, get_args

import numpy as np
import pandas as pd
import streamlit as st

from engine.preparation import MOST_GAIN_ROWS, column_overview
from engine.reading import Kind, kind_of, with_kinds
from engine.wording import MISSING, counted

from ..components.tables import ROW_HEIGHT, excerpt_table, fitted_height, in_full
from ..state import Data, Scope, Workspace, widget_state
from ..state.choice import editor_key
from .changes import request, with_table

MOST_COLUMNS_SHOWN = 12
FIRST_GAINS = 100
PREVIEW_ROWS = 100
PREVIEW_COLUMNS = 200
GIVES_AWAY, MARKS_GROUPS = "gives the answer away", "marks the groups"
# The heading, the format and the meaning of a column's gain, by the kind of target.
GAINS = {
    "classes": ("Gain, bits", "%.4f", "What one split on it tells about the target"),
    "number": ("Variance removed", "%.1f%%", "How much of the target's variance one split on it removes"),
}


def heading(data: Data) -> None:
    n_columns = data.table.frame.shape[1] - 1
    line = f"**Columns** · {len(data.dataset.features):,} of {n_columns:,} in use"
    if n_columns > MOST_COLUMNS_SHOWN:
        line += " :gray[· scroll the table for the rest]"
    st.markdown(line)


def column_table(workspace: Workspace) -> None:
    # In a container of its own, so that the table keeps its place among the page's elements after the wait.
    with st.container():
        overview = _overview(workspace)
    overview = overview.assign(used=overview.index.isin(workspace.dataset.features))
    leaks = [finding.column for finding in workspace.data.findings if finding.kind == "leak"]
    remarks = overview["left_out"].mask(overview.index.isin(leaks), GIVES_AWAY)
    remarks = remarks.mask(overview.index == workspace.data.recipe.unlearned_groups, MARKS_GROUPS)
    gain_heading, gain_format, gain_meaning = GAINS[workspace.dataset.kind]
    shown = overview.assign(remark=remarks).rename_axis("name").reset_index()
    names = list(overview.index)
    # The key outlasts a tick in the Use column, so that the table keeps its scroll position and the keyboard focus.
    key = editor_key(workspace.widget_key(f"columns {id(workspace.data.table)}", Scope.TARGET), shown)
    # An identifier gains nearly everything, and would dwarf the bars that matter.
    longest_bar = np.nanmax([1e-4, *overview["gain"][overview["left_out"] == ""]])

    def take_edits() -> None:
        edits = {names[int(row)]: edit for row, edit in widget_state(key)["edited_rows"].items()}
        request(workspace, lambda data: _edited(data, edits))

    st.data_editor(
        shown[["used", "name", "kind", "distinct", "missing", "gain", "remark"]],
        key=key,
        on_change=take_edits,
        hide_index=True,
        disabled=["name", "distinct", "missing", "gain", "remark"],
        row_height=ROW_HEIGHT,
        height=fitted_height(len(shown), MOST_COLUMNS_SHOWN),
        placeholder="",
        column_config={
            "used": st.column_config.CheckboxColumn("Use", width=62, help="Untick a column to leave it out."),
            "name": st.column_config.TextColumn("Column", width=165),
            "kind": st.column_config.SelectboxColumn(
                "Kind",
                options=get_args(Kind),
                width=88,
                required=True,
                help="Numbers and dates are cut at a threshold; categories are not.",
            ),
            "distinct": st.column_config.NumberColumn("Distinct", width=68, format="localized"),
            "missing": st.column_config.NumberColumn("Missing", width=68, format="localized"),
            "gain": st.column_config.ProgressColumn(
                gain_heading,
                width=140,
                format=gain_format,
                max_value=float(longest_bar),
                help=f"{gain_meaning}, on up to {MOST_GAIN_ROWS:,} training rows.",
            ),
            "remark": st.column_config.TextColumn("Remark", width=140),
        },
        alt="The columns, each with its kind and its gain about the target, and a box to use it or leave it out",
    )
    if n_unmeasured := int(overview["gain"].isna().sum()):
        label = f"Measure the gain of the other {counted(n_unmeasured, 'column')}"
        st.button(
            label, icon=":material/straighten:", on_click=workspace.data_page.measure_every_gain.set, args=(True,)
        )


def preview(workspace: Workspace) -> None:
    frame = workspace.data.table.frame
    first = workspace.memo(Scope.DATA, "preview", lambda: _first_rows(frame))
    extent = f"{counted(len(frame), 'row')}, {counted(frame.shape[1], 'column')}"
    st.markdown(f"**Preview** · {extent}" if first.shape == frame.shape else f"**Preview** · the start of {extent}")
    excerpt_table(
        first,
        workspace.widget_key("preview"),
        most_rows=14,
        is_excerpt=first.shape != frame.shape,
        hide_index=True,
        placeholder=MISSING,
        column_config=in_full(first, workspace.data.table.units),
        alt="The first rows of the table",
    )


def _overview(workspace: Workspace) -> pd.DataFrame:
    """The figures of every column but the target. They are kept while columns are ticked."""
    data, kept = workspace.data, workspace.data_page.overview
    most_gains = None if workspace.data_page.measure_every_gain.value else FIRST_GAINS
    features = data.recipe.features if data.recipe.split.kind == "twins" else ()  # they decide which rows are twins
    measured_on = replace(data.origin, recipe=replace(data.recipe, features=features)).key, most_gains
    if kept.value[0] != measured_on:
        with st.spinner("Measuring the columns", show_time=True):
            overview = column_overview(data.table, data.dataset, most_gains)
        kept.set((measured_on, overview.drop(index=data.recipe.target)))
    return kept.value[1]


def _first_rows(frame: pd.DataFrame) -> pd.DataFrame:
    """As plain text, or every category of a large table would be sent to the browser."""
    first = frame.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS]
    return first.astype(dict.fromkeys(first.select_dtypes("category"), "str"))


def _edited(data: Data, edits: dict[str, dict[str, Any]]) -> Data:
    used = set(data.dataset.features)
    ticks = {name: edit["used"] for name, edit in edits.items() if edit.get("used", name in used) != (name in used)}
    data = data.with_columns(ticks)
    kinds = {
        name: edit["kind"]
        for name, edit in edits.items()
        if name in data.table.frame and edit.get("kind") not in (None, kind_of(data.table.frame[name]))
    }
    return with_table(data, with_kinds(data.table, kinds)) if kinds else data
