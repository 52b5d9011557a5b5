"""Confusion matrix: the heatmap beside its metrics and its cut-off, two models compared, and the trail from a cell."""

import streamlit as st

from dashboard.components.presenting import present_button, presenting
from dashboard.figures.heatmap import Highlights
from dashboard.matrix.chart import headline, matrix_chart, presented_chart
from dashboard.matrix.comparison import comparison
from dashboard.matrix.cutoff import cutoff_panel
from dashboard.matrix.panels import class_panel, confusions_panel, curves_panel, metrics_panel, shown_class
from dashboard.matrix.toolbar import toolbar
from dashboard.matrix.trail import cell_opener, show_trail, trail_choice
from dashboard.matrix.typed_counts import counts_editor
from dashboard.practice.panel import practice_link
from dashboard.state import current
from dashboard.state.page_choices import MatrixTab

workspace = current()
bar = st.container(horizontal=True, vertical_alignment="center")
sources, by = toolbar(workspace, bar)
if not sources:
    st.stop()
with bar:
    trail = trail_choice(workspace, sources)

if trail.value.cell:
    show_trail(workspace, sources[trail.value.side], trail, by)
elif len(sources) == 2:
    comparison(sources, by, [cell_opener(trail, side) for side in range(2)])
elif workspace.grow.is_presenting.value:
    [source] = sources
    shown = shown_class(workspace, source)
    with presenting(workspace) as top:
        with top:
            headline(source)
        left, right = st.columns([10, 9], gap="medium")
        with left:
            presented_chart(source, by, Highlights(source.index_of(shown.value)))
        with right:
            class_panel(source, shown)
else:
    [source] = sources
    with bar:
        present_button(workspace)
    tabs = [MatrixTab.METRICS, MatrixTab.ONE_CLASS, MatrixTab.CONFUSIONS]
    if source.scored:
        tabs += [MatrixTab.CUTOFF, MatrixTab.CURVES]
    elif source.answers is None:
        tabs = [MatrixTab.ONE_CLASS, MatrixTab.COUNTS, MatrixTab.METRICS, MatrixTab.CONFUSIONS]
    tab = workspace.matrix.tab.starting_at(tabs[0]).among(tabs)
    shown = shown_class(workspace, source)
    open_cell = cell_opener(trail) if source.answers else None

    left, right = st.columns([9, 10], gap="medium")
    with left:
        headline(source)
        matrix_chart(
            source,
            by,
            Highlights(source.index_of(shown.value) if tab.value == MatrixTab.ONE_CLASS else None),
            open_cell,
        )
    with right.tabs(tabs, **tab.bind())[tabs.index(tab.value)]:
        if tab.value == MatrixTab.COUNTS:
            counts_editor(workspace)
        elif tab.value == MatrixTab.METRICS:
            metrics_panel(source)
        elif tab.value == MatrixTab.ONE_CLASS:
            class_panel(source, shown)
            practice_link(workspace, "matrix")
        elif tab.value == MatrixTab.CONFUSIONS:
            confusions_panel(source, open_cell)
        elif tab.value == MatrixTab.CUTOFF:
            cutoff_panel(source)
        else:
            curves_panel(source, shown)
