"""Grow a tree: ID3 one node at a time, with the gains and the arithmetic behind each step."""

import streamlit as st

from dashboard import text
from dashboard.background import shown_tree
from dashboard.components.tree_viewer import tree_viewer
from dashboard.frame import measured_on
from dashboard.grow import guessing, take_over
from dashboard.grow.stepper import step_choice, step_controls
from dashboard.grow.worked import worked_arithmetic
from dashboard.grow.worksheet import worksheet_downloads
from dashboard.state import current
from dashboard.trees.evidence import explanation_of
from dashboard.trees.gain_panel import gain_table
from dashboard.trees.node_rows import training_rows
from dashboard.trees.settings import forest_tree_notice, lesson, tree_settings
from engine.rendering import View, tell

PICTURE_HEIGHT = 400
MOST_DRAWN = 60
TABS = ["Worked arithmetic", "Rows at this node", "Your tree against ID3's", "Worksheet"]

ws = current()
tree = shown_tree(ws).tree_
step = step_choice(ws, tree)
node = step.value - 1
explanation = explanation_of(ws, tree, node)
is_hidden = guessing.is_waiting(ws, explanation)
measured_on(ws.dataset.training)

with st.container(horizontal=True, vertical_alignment="center"):
    step_controls(ws, tree, step, paused=is_hidden)
    tree_settings(ws)

sentence = guessing.question(explanation) if is_hidden else tell(tree, explanation)
st.markdown(f"#### {text.markdown(sentence)}", anchors=False)

picture, gains = st.columns([11, 9])
with picture:
    view = View(current=node, n_opened=node + (not is_hidden), most=MOST_DRAWN)
    alt = f"The tree after step {step.value}. {sentence}"
    tree_viewer(tree, view, "growing", lambda clicked: step.set(clicked + 1), PICTURE_HEIGHT, alt)
    if not is_hidden:
        lesson(ws)
with gains:
    with st.container(horizontal=True, vertical_alignment="center"):
        guessing.switch(ws)
        st.space("stretch")
        take_over.controls(ws, tree, explanation)
    forest_tree_notice(ws, tree)
    take_over.summary(ws)
    guessing.answer(ws, explanation)
    gain_table(tree, explanation, PICTURE_HEIGHT - 130, is_hidden)
    if explanation.stop_reason == "pure":
        training_rows(ws, tree, node, most_in_view=7)

arithmetic, rows, comparison, worksheet = st.tabs(TABS, **ws.grow.tab.starting_at(TABS[0]).among(TABS).bind())
if arithmetic.open:
    with arithmetic:
        worked_arithmetic(ws, tree, explanation, is_hidden)
if rows.open:
    with rows:
        training_rows(ws, tree, node)
if comparison.open:
    with comparison:
        take_over.comparison(ws)
if worksheet.open:
    with worksheet:
        worksheet_downloads(ws, tree)
