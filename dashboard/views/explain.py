"""Explain: what drives the answers, overall and for one row, and what would change them."""

import streamlit as st

from dashboard import text
from dashboard.chosen import chosen_model, model_switch
from dashboard.components.answer_line import answer_line
from dashboard.components.class_picker import class_picker
from dashboard.components.reasons import explained_class
from dashboard.components.row_finder import row_finder
from dashboard.explain.one_row import class_to_explain, one_row_panel
from dashboard.explain.overall import overall_panel
from dashboard.explain.typed_cells import changes_note
from dashboard.explain.what_if import what_if_panel
from dashboard.state import current
from dashboard.state.choices.explain import ONE_ROW, OVERALL, TABS
from dashboard.studied import changed_row
from engine.rendering import cutoff_text

workspace = current()
bar = st.container(horizontal=True, vertical_alignment="center")
with bar:
    kind = model_switch(workspace)
chosen = chosen_model(workspace, kind)
model = chosen.model
with bar:
    class_picker(chosen.class_of_interest, model.classes_.tolist())
    if model.cutoff:
        st.caption(text.markdown(f"Cut-off: {cutoff_text(model.cutoff)}"), width="content")

tab = workspace.explain.tab
with st.tabs(TABS, **tab.bind())[TABS.index(tab.value)]:
    if tab.value == OVERALL:
        overall_panel(chosen)
    else:
        heading = st.container(horizontal=True, vertical_alignment="center")
        with heading:
            studied = row_finder(chosen)
        changes_note(chosen, studied)
        row = changed_row(chosen, studied)
        [predicted] = model.predict(row).tolist()
        with heading:
            answer = st.container(horizontal=True, vertical_alignment="center")
            label = class_to_explain(chosen, row) if tab.value == ONE_ROW else explained_class(chosen, row)
        with answer:
            answer_line(model, row, label, studied)
        if tab.value == ONE_ROW:
            one_row_panel(chosen, row, label)
        else:
            what_if_panel(chosen, row, predicted)
