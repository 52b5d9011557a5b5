"""Predict and export: rank a table's rows, try one row, or take the model away."""

import streamlit as st

from dashboard.chosen import chosen_model, model_opener, model_switch
from dashboard.predict.answer import row_details, row_heading
from dashboard.predict.downloads import download_buttons, python_snippet
from dashboard.predict.form import row_form
from dashboard.predict.ranked import ranked_rows
from dashboard.state import current
from dashboard.state.choices.predict import EXPORT, ONE_ROW, RANKED

TASKS = {RANKED: "Who comes first", ONE_ROW: "One row", EXPORT: "Export"}

workspace = current()
task = workspace.predict.task.starting_at(RANKED if workspace.project.is_for_analysis else ONE_ROW)
with st.container(horizontal=True, vertical_alignment="center"):
    st.segmented_control(
        "Task", list(TASKS), format_func=TASKS.__getitem__, required=True, label_visibility="collapsed", **task.bind()
    )
    kind = model_switch(workspace)
    st.space("stretch")
    model_opener(workspace)
chosen = chosen_model(workspace, kind)

if task.value == RANKED:
    ranked_rows(chosen)
elif task.value == ONE_ROW:
    row = row_heading(chosen)
    left, right = st.columns([2, 3], gap="medium")
    with left:
        row_form(chosen, row)
    with right:
        row_details(chosen, row)
else:
    left, right = st.columns([2, 3], gap="medium")
    with left:
        download_buttons(chosen)
    with right:
        python_snippet(chosen)
