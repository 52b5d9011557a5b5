"""Grow a tree: ID3 one node at a time, with the gains and the arithmetic behind each step."""

import streamlit as st

from dashboard.background import shown_tree
from dashboard.chosen import chosen_model
from dashboard.frame import measured_on
from dashboard.grow import take_over
from dashboard.grow.presenting import presentation
from dashboard.grow.stage import stage
from dashboard.grow.stepper import current_node
from dashboard.grow.worked import worked_arithmetic
from dashboard.grow.worksheet import worksheet_downloads
from dashboard.practice.panel import practice_panel
from dashboard.state import OPENED, current
from dashboard.trees.evidence import gains_at, is_opened
from dashboard.trees.node_rows import training_rows

workspace = current()
model = shown_tree(workspace)
tree = model.tree_
gains = gains_at(workspace, tree, current_node(workspace, tree))


def rows_at_node() -> None:
    with st.container(key="follows-step-rows"):
        training_rows(workspace, tree, gains.node)


panels = {
    "Worked arithmetic": worked_arithmetic,
    "Rows at this node": rows_at_node,
    "Your tree against ID3's": lambda: take_over.comparison(workspace),
    "Practice": lambda: practice_panel(workspace),
    "Worksheet": lambda: worksheet_downloads(workspace, tree),
}
if is_opened(workspace, tree):
    chosen_model(workspace, OPENED)  # which names it in the context line
    panels = {name: panels[name] for name in ("Worked arithmetic", "Practice")}
else:
    measured_on(workspace.dataset.training)

if workspace.grow.is_presenting.value:
    presentation(workspace, model, gains)
else:
    stage(workspace, model, gains)
    names = list(panels)
    tabs = st.tabs(names, **workspace.grow.tab.starting_at(names[0]).among(names).bind())
    for tab, panel in zip(tabs, panels.values(), strict=True):
        if tab.open:
            with tab:
                panel()
