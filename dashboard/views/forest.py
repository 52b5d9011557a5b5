"""Forest and voting: where majority and performance voting differ and which is right, then one closer look a tab."""

import streamlit as st

from dashboard.background import grown_forest
from dashboard.components.presenting import present_button
from dashboard.forest import settings, teaching
from dashboard.forest.panels import LAYOUTS, PANELS, imported_panel, panel_tabs
from dashboard.forest.results import rule_results, teaching_results
from dashboard.forest.sandbox import sandbox_panel
from dashboard.forest.scoreboard import forest_line, growing_preview
from dashboard.forest.selected_forest import forest_kind, forest_switch
from dashboard.frame import measured_on
from dashboard.labelled_file import labelled_file_menu
from dashboard.panels.model_menus import rule_menu
from dashboard.selected_model import selected_model
from dashboard.state import ModelKind, current
from dashboard.state.page_choices import ForestPanel

workspace = current()
kind = forest_kind(workspace).value
layout = LAYOUTS[workspace.controls_of(kind).target_kind]
tabs = panel_tabs(workspace, kind, layout)
panel = tabs.panel
is_own, is_first_tab = kind == ModelKind.FOREST, panel.value == ForestPanel.BALLOTS
is_teaching = is_own and is_first_tab and layout.can_teach and workspace.forest_page.is_teaching.value


def forest_panel() -> None:
    # The controls come before the forest, so that they stay where they are while it grows.
    with st.container(horizontal=True, vertical_alignment="center"):
        tabs.picker()
        line = st.container(horizontal=True, vertical_alignment="center")
        if is_teaching:
            teaching.back_button(workspace)
        else:
            forest_switch(workspace)
            rule_menu(workspace.controls_of(kind))
            if is_own:
                settings.settings_menu(workspace)
            else:
                file_menu = st.popover("Labelled file")
        if is_first_tab and (is_own or workspace.shared.labelled_file.value):
            present_button(workspace)
    if not is_own:
        labelled_file_menu(workspace, file_menu)
    elif grown_forest(workspace) is None:
        growing_preview(workspace)
        return
    selected = selected_model(workspace, kind)
    if selected.model.imported_from:
        imported_panel(selected, panel.value)
        return
    results = rule_results(selected)
    if results and is_teaching and (results := teaching_results(selected)) is None:
        line.markdown("The two rules agree on every row in each small forest that was tried.")
        return
    with line:
        if results and is_teaching:
            teaching.teaching_line(results.scored.predictor.model)
        else:
            forest_line(selected, results)
    if results and is_own:
        measured_on(results.rows)
    if results and is_first_tab and workspace.shared.is_presenting.value:
        layout.presentation(selected, results)
    else:
        PANELS[panel.value](selected, results)


with tabs.open():
    if panel.value == ForestPanel.SANDBOX:
        sandbox_panel(workspace, offers_forests=is_own)
    else:
        forest_panel()
