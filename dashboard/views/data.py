"""Data: load a table, see how it was read, and choose the target, the columns and the split."""

import streamlit as st

from dashboard import text
from dashboard.checks import finding_lines, finish_checks
from dashboard.data import columns, reading, separate_file
from dashboard.data.changes import make_requested_changes
from dashboard.data.next_steps import next_steps
from dashboard.data.sources import source_pickers
from dashboard.data.split import split_menu
from dashboard.data.target import target_chart, target_picker
from dashboard.state import Upload, current
from engine.reading import SAMPLES

workspace = current()

# Changes are made first, so that every control shows their outcome. The wait for one is shown beside a heading, where
# its coming and going cannot move the column table from under the pointer.
pickers, outcome = st.container(), st.container()
task_side, table_side = st.columns([3, 5], gap="medium")  # on a phone, the target then comes first
with table_side.container(horizontal=True, vertical_alignment="center", height=32, border=False):
    heading, progress = st.container(width="content"), st.container()
with outcome:
    make_requested_changes(workspace, progress)
    reading.second_try(workspace)
    separate_file.offer_to_match(workspace)
    if isinstance(workspace.data.source, Upload):
        next_steps(workspace)
        finding_lines(workspace)
with pickers:
    source_pickers(workspace)

source = workspace.data.source
with heading:
    columns.heading(workspace.data)
with table_side:
    columns.column_table(workspace)
    columns.preview(workspace)

with task_side:
    reading.sheet_picker(workspace)
    reading.date_order(workspace)
    target_picker(workspace)
    target_chart(workspace)
    split_menu(workspace)
    checking = st.container()
    if isinstance(source, str):
        st.info(text.markdown(SAMPLES[source].lesson), icon=":material/lightbulb:")
    else:
        with st.container(horizontal=True, vertical_alignment="center"):
            has_notes = reading.notes_to_check(workspace.data) or reading.other_notes(workspace.data)
            st.markdown("**Notes**" if has_notes else "Read as it stands.", width="stretch")
            reading.reading_options(workspace)
    reading.notes(workspace)

# The checks come last, so that the page never waits for them.
if (unchecked := workspace.data).needs_checks:
    with checking:
        if finish_checks(workspace) and workspace.data.findings != unchecked.findings:
            st.rerun()
