"""Explore the tree: all of it, a node's gains and rows, overfitting and pruning, and its rules."""

import streamlit as st

from dashboard.background import shown_tree
from dashboard.components.tree_viewer import tree_viewer
from dashboard.explore import walking
from dashboard.explore.overfitting import overfitting_and_pruning
from dashboard.explore.rule_table import rule_table
from dashboard.frame import measured_on
from dashboard.state import current
from dashboard.trees.evidence import held_out
from dashboard.trees.gain_panel import gain_panel
from dashboard.trees.node_rows import rule_and_rows
from dashboard.trees.settings import forest_tree_notice, tree_settings

PICTURE_HEIGHT = 470
TABS = ["This node's rows", "Overfitting and pruning", "Rules"]

ws = current()
tree = shown_tree(ws).tree_
walk = walking.Walk.of(ws, tree)
others = held_out(ws)
measured_on(f"training and {others.name} rows" if others else ws.dataset.training)

with st.container(horizontal=True, vertical_alignment="bottom"):
    walking.controls(walk)
    tree_settings(ws)

picture, gains = st.columns([13, 8])
with picture:
    tree_viewer(tree, walk.view, "whole", walk.node.set, PICTURE_HEIGHT, f"The tree: {walking.size(tree)}")
    walking.caption(walk)
with gains:
    forest_tree_notice(ws, tree)
    gain_panel(ws, tree, walk.node.value, PICTURE_HEIGHT - 190)
    walking.link_to_step(walk)

rows, overfitting, rules = st.tabs(TABS, **ws.explore.tab.starting_at(TABS[0]).among(TABS).bind())
if rows.open:
    with rows:
        rule_and_rows(ws, tree, walk.node.value)
if overfitting.open:
    with overfitting:
        overfitting_and_pruning(ws, tree)
if rules.open:
    with rules:
        rule_table(ws, tree, walk.node.set)
