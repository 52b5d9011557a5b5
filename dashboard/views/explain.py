"""Explain: what drives the answers, overall and for one row, and what would change them."""

import streamlit as st

from dashboard import text
from dashboard.components.widgets import open_tab
from dashboard.explain.group_change import group_panel
from dashboard.explain.one_row import class_to_explain, one_row_panel
from dashboard.explain.overall import overall_panel
from dashboard.explain.what_if import before_trying, changes_note, what_if_panel
from dashboard.model_in_use import for_row, model_in_use
from dashboard.panels.answer_line import answer_line
from dashboard.panels.model_menus import OUTPUT_MENUS, model_switch
from dashboard.panels.reasons import explained_class, output_of
from dashboard.panels.row_finder import row_finder
from dashboard.selected_model import selected_model
from dashboard.selected_row import changed_row
from dashboard.state import current
from dashboard.state.page_choices import ExplainTab
from engine.rendering import cutoff_text

workspace = current()
bar = st.container(horizontal=True, vertical_alignment="center")
with bar:
    model_switch(workspace)
selected = selected_model(workspace)
with bar:
    OUTPUT_MENUS[selected.target.kind](selected)

tab = workspace.explain.tab
with open_tab(list(ExplainTab), tab):
    if tab.value == ExplainTab.OVERALL:
        overall_panel(selected)
    elif tab.value == ExplainTab.GROUP:
        group_panel(selected)
    else:
        selected, is_one_row = model_in_use(selected), tab.value == ExplainTab.ONE_ROW
        heading = st.container(horizontal=True, vertical_alignment="center")
        with heading:
            selected_row = row_finder(selected)
        selected = for_row(selected, selected_row)
        typed = selected.choices.typed_row.value if is_one_row else before_trying(selected)
        changes_note(selected, selected_row, typed)
        row = changed_row(selected, selected_row, typed)
        with heading:
            answer = st.container(horizontal=True, vertical_alignment="center")
            label = class_to_explain(selected, row) if is_one_row else explained_class(selected, row)
        with answer:
            answer_line(selected.predictor, row, label, selected_row)
        if is_one_row:
            one_row_panel(selected, row, selected_row.title, output_of(selected, label))
        else:
            what_if_panel(selected, row)
# This comes last, since a capacity gives the listed rows a cut-off of their own.
if cutoff := cutoff_text(selected.target):
    bar.caption(text.markdown(f"Cut-off: {cutoff}"), width="content")
