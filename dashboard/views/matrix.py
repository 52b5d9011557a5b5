"""Confusion matrix: the heatmap beside its metrics, two models compared, and the trail from a cell to its cause."""

import streamlit as st

from dashboard.figures.heatmap import Marks
from dashboard.matrix.chart import matrix_chart
from dashboard.matrix.comparison import comparison
from dashboard.matrix.panels import class_panel, confusions_panel, curves_panel, metrics_panel
from dashboard.matrix.toolbar import toolbar
from dashboard.matrix.trail import TrailWalk
from dashboard.matrix.without_model import counts_editor
from dashboard.state import current

COUNTS, METRICS, ONE_CLASS, CONFUSIONS, CURVES = "Counts", "Metrics", "One class", "Worst confusions", "Curves"

workspace = current()
subjects, by = toolbar(workspace)
if not subjects:
    st.stop()

subject = subjects[0]
tabs = [*[COUNTS] * (subject.answers is None), METRICS, ONE_CLASS, CONFUSIONS, *[CURVES] * bool(subject.scoring)]
tab = workspace.matrix.tab.starting_at(tabs[0]).among(tabs)
n_classes = len(subject.classes)
chosen_class = workspace.matrix.class_place.starting_at(int(n_classes == 2)).among(range(n_classes))
threshold = workspace.matrix.threshold.among([i / 100 for i in range(101)])
if tab.value == CURVES and n_classes == 2 and len(subjects) == 1:
    subjects = [subject := subject.at_threshold(chosen_class.value, threshold.value)]

walks = [TrailWalk(workspace, each, side) for side, each in enumerate(subjects) if each.answers]
open_cell = walks[0].open_cell if walks else None

if begun := [walk for walk in walks if walk.trail.cell]:
    begun[0].show(by)
elif len(subjects) == 2:
    comparison(subjects, by, [walk.open_cell for walk in walks])
else:
    left, right = st.columns([9, 10], gap="medium")
    with left:
        matrix_chart(subject, by, Marks(chosen_class.value if tab.value == ONE_CLASS else None), open_cell)
    with right.tabs(tabs, **tab.bind())[tabs.index(tab.value)]:
        if tab.value == COUNTS:
            counts_editor(workspace)
        elif tab.value == METRICS:
            metrics_panel(subject)
        elif tab.value == ONE_CLASS:
            class_panel(subject, chosen_class)
        elif tab.value == CONFUSIONS:
            confusions_panel(subject, open_cell)
        else:
            curves_panel(subject, chosen_class, threshold)
