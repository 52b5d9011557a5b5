"""Confusion matrix: the heatmap beside its metrics and its cut-off, two models compared, and the trail from a cell."""

import streamlit as st

from dashboard.figures.heatmap import Highlights
from dashboard.matrix.chart import headline, matrix_chart
from dashboard.matrix.comparison import comparison
from dashboard.matrix.cutoff import cutoff_panel
from dashboard.matrix.panels import class_panel, confusions_panel, curves_panel, metrics_panel, shown_class
from dashboard.matrix.toolbar import toolbar
from dashboard.matrix.trail import cell_opener, show_trail, trail_choice
from dashboard.matrix.typed_counts import counts_editor
from dashboard.practice.panel import practice_link
from dashboard.state import current

COUNTS, METRICS, ONE_CLASS, CONFUSIONS = "Counts", "Metrics", "One class", "Worst confusions"
CUTOFF, CURVES = "Cut-off", "Curves"

workspace = current()
bar = st.container(horizontal=True, vertical_alignment="center")
subjects, by = toolbar(workspace, bar)
if not subjects:
    st.stop()
with bar:
    trail = trail_choice(workspace, subjects)

if trail.value.cell:
    show_trail(workspace, subjects[trail.value.side], trail, by)
elif len(subjects) == 2:
    comparison(subjects, by, [cell_opener(trail, side) for side in range(2)])
else:
    [subject] = subjects
    tabs = [METRICS, ONE_CLASS, CONFUSIONS]
    if subject.scoring:
        tabs += [CUTOFF, CURVES]
    elif subject.answers is None:
        tabs.insert(0, COUNTS)
    tab = workspace.matrix.tab.starting_at(tabs[0]).among(tabs)
    shown = shown_class(workspace, subject)
    open_cell = cell_opener(trail) if subject.answers else None

    left, right = st.columns([9, 10], gap="medium")
    with left:
        headline(subject)
        matrix_chart(
            subject, by, Highlights(subject.place_of(shown.value) if tab.value == ONE_CLASS else None), open_cell
        )
    with right.tabs(tabs, **tab.bind())[tabs.index(tab.value)]:
        if tab.value == COUNTS:
            counts_editor(workspace)
        elif tab.value == METRICS:
            metrics_panel(subject)
        elif tab.value == ONE_CLASS:
            class_panel(subject, shown)
            practice_link(workspace, "matrix")
        elif tab.value == CONFUSIONS:
            confusions_panel(subject, open_cell)
        elif tab.value == CUTOFF:
            cutoff_panel(subject)
        else:
            curves_panel(subject, shown)
