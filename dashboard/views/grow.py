"""Grow a tree: ID3 one node at a time, with the gains and the arithmetic behind each step."""

import streamlit as st

from dashboard.background import shown_tree
from dashboard.components.stepper import slot
from dashboard.components.widgets import open_tab
from dashboard.frame import measured_on
from dashboard.grow import take_over
from dashboard.grow.stage import presentation, stage
from dashboard.grow.stepper import current_node
from dashboard.grow.worksheet import worksheet_downloads
from dashboard.practice.panel import practice_panel
from dashboard.selected_model import selected_model
from dashboard.state import current
from dashboard.state.page_choices import GrowTab
from dashboard.trees.explainers import gains_at
from dashboard.trees.node_rows import training_rows

workspace = current()
model = shown_tree(workspace)
tree = model.tree
gains = gains_at(workspace, tree, current_node(workspace, tree))


def rows_at_node() -> None:
    with st.container(key="follows-step-rows"):
        training_rows(workspace, tree, gains.node)


panels = {
    GrowTab.COUNTS: lambda: slot("counts"),
    GrowTab.ROWS: rows_at_node,
    GrowTab.COMPARISON: lambda: take_over.comparison(workspace),
    GrowTab.PRACTICE: lambda: practice_panel(workspace),
    GrowTab.WORKSHEET: lambda: worksheet_downloads(workspace, tree),
}
if not workspace.edits.value:
    del panels[GrowTab.COMPARISON]
if not workspace.training_rows:
    selected_model(workspace)  # which names it in the context line
    panels = {name: panels[name] for name in (GrowTab.COUNTS, GrowTab.PRACTICE)}
else:
    measured_on(workspace.training_rows)

if workspace.shared.is_presenting.value:
    presentation(workspace, model, gains)
else:
    stage(workspace, model, gains)
    tab = workspace.grow.tab.among(panels)
    with open_tab(list(panels), tab):
        panels[tab.value]()
