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

ws = current()
model = shown_tree(ws)
tree = model.tree_
gains = gains_at(ws, tree, current_node(ws, tree))


def rows_at_node() -> None:
    with st.container(key="follows-step-rows"):
        training_rows(ws, tree, gains.node)


panels = {
    "Worked arithmetic": worked_arithmetic,
    "Rows at this node": rows_at_node,
    "Your tree against ID3's": lambda: take_over.comparison(ws),
    "Practice": lambda: practice_panel(ws),
    "Worksheet": lambda: worksheet_downloads(ws, tree),
}
if is_opened(ws, tree):
    chosen_model(ws, OPENED)  # which names it in the context line
    panels = {name: panels[name] for name in ("Worked arithmetic", "Practice")}
else:
    measured_on(ws.dataset.training)

if ws.grow.is_presenting.value:
    presentation(ws, model, gains)
else:
    stage(ws, model, gains)
    names = list(panels)
    tabs = st.tabs(names, **ws.grow.tab.starting_at(names[0]).among(names).bind())
    for tab, panel in zip(tabs, panels.values(), strict=True):
        if tab.open:
            with tab:
                panel()
