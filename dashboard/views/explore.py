"""Explore the tree: the groups of rows that it found, a node's gains and rows, and overfitting and pruning."""

import streamlit as st

from dashboard.background import shown_tree
from dashboard.components.tree_viewer import tree_viewer
from dashboard.explore import walking
from dashboard.explore.overfitting import overfitting_and_pruning
from dashboard.explore.segments import headline, segments_panel
from dashboard.frame import measured_on
from dashboard.state import current
from dashboard.trees.gain_panel import gain_panel
from dashboard.trees.node_rows import rule_and_rows
from dashboard.trees.settings import forest_tree_notice, tree_settings
from dashboard.trees.size import size_choice, size_note

PICTURE_HEIGHT, DEEP_PICTURE_HEIGHT = 430, 500
MOST_LEVELS_THAT_FIT = 4
SEGMENTS, ROWS, OVERFITTING = "Segments", "Rows at this node", "Overfitting and pruning"

workspace = current()
tree = shown_tree(workspace).tree_
walk = walking.TreeWalk.of(workspace, tree)
if not walk.is_opened:
    measured_on(f"training and {walk.held_out.name} rows" if walk.held_out else workspace.dataset.training)

with st.container(horizontal=True, vertical_alignment="center"):
    size_choice(workspace)
    walking.shading(walk)
    st.space("stretch")
    walking.finder(walk)
    tree_settings(workspace)

with st.container(gap=None):
    headline(walk)
    if note := size_note(workspace):
        st.caption(note)

height = PICTURE_HEIGHT if walk.levels.value <= MOST_LEVELS_THAT_FIT else DEEP_PICTURE_HEIGHT
picture, gains = st.columns([14, 7])
with picture:
    tree_viewer(tree, walk.view, "whole", walk.node.set, height, f"The tree: {walking.size(tree)}")
    walking.caption(walk)
with gains:
    forest_tree_notice(workspace, tree)
    gain_panel(workspace, tree, walk.node.value, height - 190, walk.cutoff)
    walking.node_actions(walk)

tabs = [SEGMENTS] if walk.is_opened else [SEGMENTS, ROWS, OVERFITTING]
first_tab = SEGMENTS if walk.is_opened or workspace.project.is_for_analysis else ROWS
tab = workspace.explore.tab.starting_at(first_tab).among(tabs)
with st.tabs(tabs, **tab.bind())[tabs.index(tab.value)]:
    if tab.value == SEGMENTS:
        segments_panel(walk)
    elif tab.value == ROWS:
        rule_and_rows(workspace, tree, walk.node.value, walk.cutoff)
    else:
        if walk.cutoff:
            st.caption("These accuracies leave out the cut-off, which plays no part in sizing or pruning a tree.")
        overfitting_and_pruning(workspace, tree)
