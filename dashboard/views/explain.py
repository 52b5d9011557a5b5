"""Explain: what drives the answers, overall and for one row, and what would change them."""

import streamlit as st

from dashboard import text
from dashboard.components.widgets import class_picker
from dashboard.explain.one_row import class_to_explain, one_row_panel
from dashboard.explain.overall import overall_panel
from dashboard.explain.what_if import changes_note, what_if_panel
from dashboard.model_in_use import model_in_use
from dashboard.panels.answer_line import answer_line
from dashboard.panels.reasons import explained_class
from dashboard.panels.row_finder import row_finder
from dashboard.selected_model import model_switch, selected_model
from dashboard.selected_row import changed_row
from dashboard.state import current
from dashboard.state.page_choices import ExplainTab
from engine.rendering import cutoff_text

workspace = current()
bar = st.container(horizontal=True, vertical_alignment="center")
with bar:
    kind = model_switch(workspace)
selected = selected_model(workspace, kind)
with bar:
    class_picker(selected.choices.class_of_interest, selected.target.labels.tolist())

tab = workspace.explain.tab
with st.tabs(list(ExplainTab), **tab.bind())[list(ExplainTab).index(tab.value)]:
    if tab.value == ExplainTab.OVERALL:
        overall_panel(selected)
    else:
        selected = model_in_use(selected)
        heading = st.container(horizontal=True, vertical_alignment="center")
        with heading:
            selected_row = row_finder(selected)
        selected = selected.of_trees(selected_row.trees)
        predictor = selected.predictor
        changes_note(selected, selected_row)
        row = changed_row(selected, selected_row)
        [predicted] = predictor.predict(row).tolist()
        with heading:
            answer = st.container(horizontal=True, vertical_alignment="center")
            label = (
                class_to_explain(selected, row) if tab.value == ExplainTab.ONE_ROW else explained_class(selected, row)
            )
        with answer:
            answer_line(predictor, row, label, selected_row)
        if tab.value == ExplainTab.ONE_ROW:
            one_row_panel(selected, row, label)
        else:
            what_if_panel(selected, row, predicted)
if cutoff := cutoff_text(selected.target):  # a capacity gives the listed rows a cut-off of their own
    bar.caption(text.markdown(f"Cut-off: {cutoff}"), width="content")
