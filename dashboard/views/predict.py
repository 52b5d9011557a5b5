"""Predict and export: try one row, score a file, or take the model away."""

import streamlit as st

from dashboard.chosen import chosen_model, model_opener, model_switch
from dashboard.predict.answer import row_answer
from dashboard.predict.downloads import download_buttons, python_snippet
from dashboard.predict.form import row_form
from dashboard.predict.scoring import file_scoring
from dashboard.state import current
from dashboard.studied import changed_row, studied_row

TASKS = {"row": "One row", "file": "A file", "export": "Export"}

workspace = current()
task = workspace.predict.task.starting_at("row")
with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
    st.segmented_control(
        "Task", list(TASKS), format_func=TASKS.__getitem__, required=True, label_visibility="collapsed", **task.bind()
    )
    kind = model_switch(workspace)
    st.space("stretch")
    model_opener(workspace)
chosen = chosen_model(workspace, kind)

if task.value == "file":
    file_scoring(chosen)
else:
    left, right = st.columns([2, 3], gap="medium")
    if task.value == "row":
        row = studied_row(chosen)
        with left:
            row_form(chosen, row)
        with right:
            row_answer(chosen, changed_row(chosen, row))
    else:
        with left:
            download_buttons(chosen)
        with right:
            python_snippet(chosen)
