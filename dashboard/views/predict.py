"""Predict and export: rank a table's rows, try one row, or take the model away."""

import streamlit as st

from dashboard.components.widgets import switch
from dashboard.model_in_use import model_in_use
from dashboard.panels.model_menus import coverage_menu, model_opener, model_switch
from dashboard.predict.all_rows import all_rows_toggle, which_is_which
from dashboard.predict.answer import row_details, row_heading
from dashboard.predict.downloads import download_buttons, python_snippet
from dashboard.predict.form import row_form
from dashboard.predict.ranked import ranked_rows
from dashboard.selected_model import selected_model
from dashboard.state import current
from dashboard.state.page_choices import PredictTask

workspace = current()
ranking = workspace.words.ranking_question.removesuffix("?")
tasks = {PredictTask.RANKED: ranking, PredictTask.ONE_ROW: "One row", PredictTask.EXPORT: "Export"}
task = workspace.predict.task.starting_at(
    PredictTask.RANKED if workspace.project.is_for_analysis else PredictTask.ONE_ROW
)
with st.container(horizontal=True, vertical_alignment="center"):
    switch("Task", tasks, task, tasks.__getitem__)
    model_switch(workspace)
    options = st.container(horizontal=True, vertical_alignment="center", width="content")
    st.space("stretch")
    model_opener(workspace)
selected = selected_model(workspace)
with options:
    if selected.target.kind == "number":
        coverage_menu(selected)
    all_rows_toggle(selected)
selected = model_in_use(selected)
which_is_which(selected, task.value == PredictTask.RANKED)

if task.value == PredictTask.RANKED:
    ranked_rows(selected)
elif task.value == PredictTask.ONE_ROW:
    row = row_heading(selected)
    left, right = st.columns([2, 3], gap="medium")
    with left:
        row_form(selected, row)
    with right:
        row_details(selected, row)
else:
    left, right = st.columns([2, 3], gap="medium")
    with left:
        download_buttons(selected)
    with right:
        python_snippet(selected)
