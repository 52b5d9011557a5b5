"""The page's tabs, each of which holds one or more panels. A link names a panel, and so its tab."""

from collections.abc import Callable
from typing import NamedTuple

import streamlit as st

from engine.models import NOT_MEASURED
from engine.preparation import FEWEST_ROWS_TO_SPLIT

from ..components.panel_tabs import PanelTabs
from ..selected_model import SelectedModel
from ..state import ModelKind, Workspace
from ..state.page_choices import ForestPanel
from .estimates import estimates_panel, estimates_presentation
from .experiments import cross_validation_panel, shuffling_panel, size_panel
from .gallery import bootstrap_panel, trees_panel
from .maps import map_panel
from .results import RuleResults
from .rules import rules_panel
from .smoothing import smoothing_panel
from .votes import votes_panel, votes_presentation
from .weights import weights_panel

Draw = Callable[[SelectedModel, RuleResults | None], None]

_CLOSER_LOOKS = {
    "All the rules": [ForestPanel.RULES, ForestPanel.WEIGHTS, ForestPanel.SMOOTHING],
    "See the forest": [ForestPanel.FIRST_TREES, ForestPanel.BOOTSTRAP, ForestPanel.MAP],
    "Experiments": [ForestPanel.SIZE, ForestPanel.SHUFFLING, ForestPanel.CROSS_VALIDATION],
}


class Layout(NamedTuple):
    tabs: dict[str, list[ForestPanel]]
    first_tab: Callable[[SelectedModel, RuleResults], None]
    presentation: Callable[[SelectedModel, RuleResults], None]
    can_teach: bool  # whether it has a teaching forest
    first_if_small: ForestPanel  # the panel that a table too small to set rows aside starts on


# By the kind of target.
LAYOUTS = {
    "classes": Layout(
        {"Majority or performance": [ForestPanel.BALLOTS], "Ten trees by hand": [ForestPanel.SANDBOX], **_CLOSER_LOOKS},
        votes_panel,
        votes_presentation,
        can_teach=True,
        first_if_small=ForestPanel.SANDBOX,
    ),
    "number": Layout(
        {"Equal or performance": [ForestPanel.BALLOTS], **_CLOSER_LOOKS},
        estimates_panel,
        estimates_presentation,
        can_teach=False,
        first_if_small=ForestPanel.BALLOTS,
    ),
}


def _needing_scored_rows(draw: Callable[[SelectedModel, RuleResults], None]) -> Draw:
    def panel(selected: SelectedModel, results: RuleResults | None) -> None:
        if results:
            draw(selected, results)
        elif selected.training:
            st.info("No row can test this forest fairly. On the Data page, set some aside as test rows.")
        else:
            st.info(
                f"To see this, give the opened forest a **Labelled file**: a table with the {selected.words.actuals}."
            )

    return panel


def _needing_training_rows(draw: Callable[[SelectedModel], None]) -> Draw:
    def panel(selected: SelectedModel, _: RuleResults | None) -> None:
        if selected.training is None:
            st.info("This needs the rows that the forest grew on, and a model file does not hold them.")
        else:
            draw(selected)

    return panel


# The sandbox alone needs no forest.
PANELS: dict[ForestPanel, Draw] = {
    ForestPanel.BALLOTS: _needing_scored_rows(
        lambda selected, results: LAYOUTS[selected.target.kind].first_tab(selected, results)
    ),
    ForestPanel.RULES: _needing_scored_rows(rules_panel),
    ForestPanel.WEIGHTS: weights_panel,
    ForestPanel.SMOOTHING: _needing_scored_rows(smoothing_panel),
    ForestPanel.FIRST_TREES: lambda selected, _: trees_panel(selected),
    ForestPanel.BOOTSTRAP: _needing_training_rows(bootstrap_panel),
    ForestPanel.MAP: _needing_scored_rows(map_panel),
    ForestPanel.SIZE: _needing_scored_rows(size_panel),
    ForestPanel.SHUFFLING: _needing_training_rows(shuffling_panel),
    ForestPanel.CROSS_VALIDATION: _needing_training_rows(cross_validation_panel),
}


def imported_panel(selected: SelectedModel, panel: ForestPanel) -> None:
    """All the panels but one are about rules that a forest from scikit-learn cannot use, or about its training rows."""
    if panel == ForestPanel.FIRST_TREES:
        trees_panel(selected)
    else:
        st.info(f"{NOT_MEASURED} Its trees are under **See the forest**, and a row's votes on **Predict and export**.")


def panel_tabs(workspace: Workspace, kind: ModelKind, layout: Layout) -> PanelTabs[ForestPanel]:
    dataset, panels = workspace.dataset, [panel for tab in layout.tabs.values() for panel in tab]
    is_small = kind == ModelKind.FOREST and not dataset.test and len(dataset.training.y) < FEWEST_ROWS_TO_SPLIT
    first = layout.first_if_small if is_small else ForestPanel.BALLOTS
    if kind == ModelKind.OPENED and workspace.opened_model.imported_from:
        first = ForestPanel.FIRST_TREES
    return PanelTabs(layout.tabs, workspace.forest_page.tab.starting_at(first).among(panels))
