"""Data: load a table, see how it was read, and choose the target, the columns and the split."""

import streamlit as st

from dashboard.data import columns, reading, task
from dashboard.data.changes import make_requested_change
from dashboard.data.sources import source_pickers
from dashboard.state import current
from engine.reading import SAMPLES
from engine.wording import counted

workspace = current()

# The change comes first, so that every control shows its outcome, but a failure is shown below the pickers.
pickers, outcome = st.container(), st.container()
with outcome:
    make_requested_change(workspace)
    reading.second_try(workspace)
with pickers:
    source_pickers(workspace)

data = workspace.data
n_rows, n_columns = data.table.frame.shape
table_side, task_side = st.columns([5, 3], gap="medium")

with table_side:
    st.markdown(f"**Columns** · {len(data.dataset.features):,} of {n_columns - 1:,} in use")
    columns.column_table(workspace)
    extent = f"{counted(n_rows, 'row')}, {counted(n_columns, 'column')}"
    is_cut = n_rows > columns.PREVIEW_ROWS or n_columns > columns.PREVIEW_COLUMNS
    st.markdown(f"**Preview** · {'the start of ' * is_cut}{extent}")
    columns.preview(workspace)

with task_side:
    reading.sheet_picker(workspace)
    task.target_picker(workspace)
    task.balance(workspace)
    task.split(workspace)
    if isinstance(data.source, str):
        st.info(SAMPLES[data.source].lesson, icon=":material/lightbulb:")
    else:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(
                "**Notes**" if data.table.notes or data.dataset.notes else "Read as it stands.", width="stretch"
            )
            reading.reading_options(workspace)
    reading.notes(workspace)
