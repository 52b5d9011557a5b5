"""What the page shows for each kind of target: its picture, its tabs of panels, a row's answer and a comparison."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import streamlit as st

from ..components.panel_tabs import PanelTabs
from ..state import Choice
from ..state.page_choices import MatrixTab, PartOf, Trail
from .cell_rows import cell_rows
from .chart import matrix_view, row_answer
from .comparison import error_comparison, matrix_comparison
from .cutoff import cutoff_panel
from .errors import errors_view, measures_panel, ranges_panel, row_estimate
from .groups import groups_panel, weak_spots_panel
from .panels import class_panel, confusions_panel, curves_panel, matrix_presentation, metrics_panel
from .source import ErrorSource, MatrixSource, Source
from .typed_counts import counts_editor

Draw = Callable[[Any, Choice[Trail]], None]
Tabs = dict[str, list[MatrixTab]]


@dataclass(frozen=True)
class Layout:
    """Each function takes a source of the layout's own kind."""

    view: Callable[[Any, Choice[Trail], MatrixTab | None], None]  # it is told of the panel beside it
    tabs: Callable[[Any], Tabs]
    panels: dict[MatrixTab, Draw]
    row_answer: Callable[[Any, int], str]
    comparison: Callable[[Any, Choice[Trail]], None]
    presentation: Callable[[Any], None] | None = None


def _one_each(*panels: MatrixTab) -> Tabs:
    return {panel.value: [panel] for panel in panels}


def _matrix_tabs(source: MatrixSource) -> Tabs:
    if source.rows is None:
        return _one_each(MatrixTab.ONE_CLASS, MatrixTab.COUNTS, MatrixTab.METRICS, MatrixTab.CONFUSIONS)
    tabs = _one_each(MatrixTab.METRICS, MatrixTab.ONE_CLASS, MatrixTab.GROUPS)
    tabs["Mistakes"] = [MatrixTab.WEAK_SPOTS, MatrixTab.CONFUSIONS]
    return tabs | {"Cut-off and curves": [MatrixTab.CUTOFF, MatrixTab.CURVES]} if source.scored else tabs


def _error_tabs(source: ErrorSource) -> Tabs:
    ranges = [MatrixTab.RANGES] if source.selected else []
    return _one_each(MatrixTab.METRICS, MatrixTab.MISSES, *ranges, MatrixTab.GROUPS, MatrixTab.WEAK_SPOTS)


def _opening_parts(panel: Callable[[Source, Callable[[PartOf], None]], None]) -> Draw:
    return lambda source, trail: panel(source, lambda part: trail.set(Trail(part=part)))


SHARED: dict[MatrixTab, Draw] = {
    MatrixTab.GROUPS: _opening_parts(groups_panel),
    MatrixTab.WEAK_SPOTS: _opening_parts(weak_spots_panel),
}
LAYOUTS = {
    "classes": Layout(
        matrix_view,
        _matrix_tabs,
        SHARED
        | {
            MatrixTab.COUNTS: lambda source, _: counts_editor(source.workspace),
            MatrixTab.METRICS: lambda source, _: metrics_panel(source),
            MatrixTab.ONE_CLASS: lambda source, _: class_panel(source, offers_practice=True),
            MatrixTab.CONFUSIONS: confusions_panel,
            MatrixTab.CUTOFF: lambda source, _: cutoff_panel(source),
            MatrixTab.CURVES: lambda source, _: curves_panel(source),
        },
        row_answer,
        matrix_comparison,
        matrix_presentation,
    ),
    "number": Layout(
        errors_view,
        _error_tabs,
        SHARED
        | {
            MatrixTab.METRICS: lambda source, _: measures_panel(source),
            MatrixTab.MISSES: lambda source, trail: cell_rows(source, trail, most_in_view=11),
            MatrixTab.RANGES: lambda source, _: ranges_panel(source),
        },
        row_estimate,
        error_comparison,
    ),
}


def show_source(source: Source, trail: Choice[Trail]) -> None:
    """The picture, and beside it the open tab."""
    layout = LAYOUTS[source.kind]
    tabs = layout.tabs(source)
    panels = [panel for each in tabs.values() for panel in each]
    panel_tabs = PanelTabs(tabs, source.workspace.matrix.tab.starting_at(panels[0]).among(panels))
    left, right = st.columns([9, 10], gap="medium")
    with left:
        layout.view(source, trail, panel_tabs.panel.value)
    with right, panel_tabs.open():
        panel_tabs.picker()
        layout.panels[panel_tabs.panel.value](source, trail)
