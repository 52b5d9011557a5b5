"""Forest and voting: the rules side by side with a verdict, and then one closer look at a time."""

import streamlit as st

from dashboard.background import grown_forest
from dashboard.chosen import chosen_model
from dashboard.explain.importance import show_importance
from dashboard.forest import settings
from dashboard.forest.growing import growing_preview
from dashboard.forest.panels import panel_tabs
from dashboard.forest.results import rule_results
from dashboard.forest.rules import rule_switch
from dashboard.forest.scoreboard import forest_line, scoreboard
from dashboard.forest.shown import labelled_file_menu, shown_forest, shown_kind
from dashboard.forest.tuning import tune_button, tuning_note
from dashboard.frame import measured_on
from dashboard.state import FOREST, current
from engine.wording import counted

workspace = current()
if workspace.forest_page.tab.value == "Importance":
    show_importance(workspace)
# The controls come before the forest, so that they stay where they are while it grows.
with st.container(horizontal=True, vertical_alignment="center"):
    kind = shown_kind(workspace)
    rule = rule_switch(workspace.voting if kind == FOREST else chosen_model(workspace, kind).voting)
    if kind == FOREST:
        settings.tree_count(workspace)
        tune_button(workspace)
        settings.reset_button(workspace)
        st.space("stretch")
        settings.weighting_menu(workspace)
        settings.settings_menu(workspace)
    else:
        labelled_file_menu(workspace)

if kind == FOREST:
    measured_on(workspace.dataset.scored)
    if grown_forest(workspace) is None:
        growing_preview(workspace)
        st.stop()
shown = shown_forest(workspace, kind)
results = rule_results(shown)

with st.container(gap=None):
    forest_line(shown.forest)
    tuning_note(shown.forest)
    if results and shown.is_opened:
        st.caption(f"Measured on **{counted(len(results.rows.y), f'{results.rows.name} row')}**")
if results:
    scoreboard(results, rule)
panel_tabs(shown, results)
