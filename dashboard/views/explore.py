"""Explore the tree: the groups of rows that it found, a node's gains and rows, and overfitting and pruning."""

import streamlit as st

from dashboard.background import shown_tree
from dashboard.components.tree_viewer import tree_viewer
from dashboard.components.widgets import open_tab
from dashboard.explore import tree_view
from dashboard.explore.overfitting import overfitting_and_pruning
from dashboard.explore.segments import headline, segments_panel
from dashboard.frame import measured_on
from dashboard.state import current
from dashboard.state.page_choices import ExploreTab
from dashboard.trees.gain_panel import gain_panel
from dashboard.trees.node_rows import rule_and_rows
from dashboard.trees.settings import size_choice, size_note, tree_settings
from dashboard.trees.shown_tree import forest_tree_notice

PICTURE_HEIGHT, DEEP_PICTURE_HEIGHT = 430, 500
MOST_LEVELS_THAT_FIT = 4

workspace = current()
tree = shown_tree(workspace).tree
explored = tree_view.TreeView.of(workspace, tree)
if workspace.training_rows and explored.held_out:
    measured_on(f"training and {explored.held_out.name} rows")
elif workspace.training_rows:
    measured_on("training and cross-validated rows" if explored.is_cross_validated else workspace.dataset.training)

with st.container(horizontal=True, vertical_alignment="center"):
    size_choice(workspace)
    beside_size = st.container(width="content")
    st.space("stretch")
    tree_view.finder(explored)
    settings = tree_settings(workspace)
with beside_size:
    tree_view.class_controls(explored, settings)

with st.container(gap=None):
    headline(explored)
    if note := size_note(workspace):
        st.caption(note)

height = PICTURE_HEIGHT if explored.levels.value <= MOST_LEVELS_THAT_FIT else DEEP_PICTURE_HEIGHT
picture, gains = st.columns([14, 7])
with picture:
    tree_viewer(tree, explored.view, "whole", explored.node.set, height, f"The tree: {tree_view.size(tree)}")
    tree_view.caption(explored)
with gains:
    forest_tree_notice(workspace, tree)
    gain_panel(workspace, tree, explored.node.value, height - 190, explored.target)
    tree_view.node_actions(explored)

tabs = list(ExploreTab) if workspace.training_rows else [ExploreTab.SEGMENTS]
first_tab = (
    ExploreTab.ROWS if workspace.training_rows and not workspace.project.is_for_analysis else ExploreTab.SEGMENTS
)
tab = workspace.explore.tab.starting_at(first_tab).among(tabs)
with open_tab(tabs, tab):
    if tab.value == ExploreTab.SEGMENTS:
        segments_panel(explored)
    elif tab.value == ExploreTab.ROWS:
        rule_and_rows(workspace, tree, explored.node.value, explored.target)
    else:
        if explored.target:
            st.caption("These accuracies leave out the cut-off, which plays no part in sizing or pruning a tree.")
        overfitting_and_pruning(workspace, tree)
