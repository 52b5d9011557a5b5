"""Forest and voting: the rules side by side with a verdict, and then one closer look at a time."""

import streamlit as st

from dashboard.background import grown_forest
from dashboard.forest import settings
from dashboard.forest.panels import panel_tabs
from dashboard.forest.results import rule_results
from dashboard.forest.scoreboard import forest_line, growing_preview, scoreboard, tuning_note
from dashboard.forest.shown import labelled_file_menu, shown_kind
from dashboard.frame import measured_on
from dashboard.selected_model import selected_model
from dashboard.state import ModelKind, current
from engine.wording import counted

workspace = current()
# The controls come before the forest, so that they stay where they are while it grows.
with st.container(horizontal=True, vertical_alignment="center"):
    kind = shown_kind(workspace)
    rule = settings.rule_switch(workspace.controls_of(kind).voting)
    if kind == ModelKind.FOREST:
        settings.tree_count(workspace)
        settings.tune_button(workspace)
        settings.reset_button(workspace)
        st.space("stretch")
        settings.weighting_menu(workspace)
        settings.settings_menu(workspace)
    else:
        labelled_file_menu(workspace)

if kind == ModelKind.FOREST:
    measured_on(workspace.dataset.scored)
    if grown_forest(workspace) is None:
        growing_preview(workspace)
        st.stop()
shown = selected_model(workspace, kind)
results = rule_results(shown)

with st.container(gap=None):
    forest_line(shown.model)
    tuning_note(shown.model)
    if results and shown.training is None:
        st.caption(f"Measured on **{counted(len(results.rows.y), f'{results.rows.name} row')}**")
if results:
    scoreboard(results, rule, shown.training)
panel_tabs(shown, results)
