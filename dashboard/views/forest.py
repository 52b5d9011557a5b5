"""Forest and voting: the rules side by side with a verdict, and then one closer look at a time."""

import streamlit as st

from dashboard.background import require_forest
from dashboard.forest.contest import contest_of
from dashboard.forest.rules import rule_switch
from dashboard.forest.sandbox import sandbox_panel
from dashboard.forest.scoreboard import forest_line, scoreboard
from dashboard.forest.settings import forest_settings, shortcuts
from dashboard.forest.studies import cross_validation_panel, importance_panel, shuffling_panel, size_panel
from dashboard.forest.votes import votes_panel
from dashboard.forest.weights import weights_panel
from dashboard.frame import measured_on
from dashboard.state import current

workspace = current()
measured_on(workspace.dataset.scored)
with st.sidebar:
    forest_settings(workspace)
    shortcuts(workspace)

forest = require_forest(workspace)
contest = contest_of(workspace, forest)

with st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"):
    rule = rule_switch(workspace)
    forest_line(forest)
scoreboard(contest, workspace.dataset.scored, rule)

# Only the panel on show is computed.
panels = {
    "Ballots": lambda: votes_panel(workspace, forest, contest),
    "Weights": lambda: weights_panel(forest, contest),
    "Number of trees": lambda: size_panel(workspace, forest),
    "Shuffled labels": lambda: shuffling_panel(workspace, forest),
    "Importance": lambda: importance_panel(workspace, forest),
    "Cross-validation": lambda: cross_validation_panel(workspace, forest),
    "Sandbox": lambda: sandbox_panel(workspace),
}
names = list(panels)
shown = workspace.forest_page.tab.starting_at(names[0]).among(names)
with st.tabs(names, **shown.bind())[names.index(shown.value)]:
    panels[shown.value]()
