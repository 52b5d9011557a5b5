"""Forest and voting: the rules side by side with a verdict, and then one closer look at a time."""

import streamlit as st

from dashboard import text
from dashboard.background import grown_forest
from dashboard.chosen import labelled_file_picker
from dashboard.explain.importance import show_importance
from dashboard.forest.growing import growing_preview
from dashboard.forest.panels import panel_tabs
from dashboard.forest.results import rule_results
from dashboard.forest.rules import rule_switch
from dashboard.forest.scoreboard import forest_line, scoreboard
from dashboard.forest.settings import forest_settings, shortcuts
from dashboard.forest.shown import shown_forest, shown_kind
from dashboard.forest.tuning import tune_button, tuning_note
from dashboard.frame import measured_on
from dashboard.state import FOREST, current
from engine.wording import counted

workspace = current()
if workspace.forest_page.tab.value == "Importance":
    show_importance(workspace)
with st.sidebar:
    kind = shown_kind(workspace)
    if kind == FOREST:
        forest_settings(workspace)
        shortcuts(workspace)
    else:
        for note in labelled_file_picker(workspace):
            st.caption(text.markdown(note))

if kind == FOREST:
    measured_on(workspace.dataset.scored)
    if grown_forest(workspace) is None:
        growing_preview(workspace)
        st.stop()
shown = shown_forest(workspace, kind)
results = rule_results(shown)

with st.container(horizontal=True, vertical_alignment="center"):
    rule = rule_switch(shown.voting)
    if kind == FOREST:
        tune_button(workspace)
    st.space("stretch")
    forest_line(shown.forest)
tuning_note(shown.forest)
if results and shown.is_opened:
    st.caption(f"Measured on **{counted(len(results.rows.y), f'{results.rows.name} row')}**")
if results:
    scoreboard(results, rule)
panel_tabs(shown, results)
