"""The page's tabs, each of which holds one or more panels. A link names a panel, and so its tab."""

from collections.abc import Callable

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from engine.preparation import FEWEST_ROWS_TO_SPLIT

from ..selected_model import SelectedModel
from ..state import Choice, ModelKind, Workspace
from ..state.page_choices import ForestPanel
from .experiments import cross_validation_panel, shuffling_panel, size_panel
from .gallery import bootstrap_panel, trees_panel
from .maps import map_panel
from .results import RuleResults
from .rules import rules_panel
from .smoothing import smoothing_panel
from .votes import votes_panel
from .weights import weights_panel

Draw = Callable[[SelectedModel, RuleResults | None], None]

TABS = {
    "Majority or performance": [ForestPanel.BALLOTS],
    "Ten trees by hand": [ForestPanel.SANDBOX],
    "All the rules": [ForestPanel.RULES, ForestPanel.WEIGHTS, ForestPanel.SMOOTHING],
    "See the forest": [ForestPanel.FIRST_TREES, ForestPanel.BOOTSTRAP, ForestPanel.MAP],
    "Experiments": [ForestPanel.SIZE, ForestPanel.SHUFFLING, ForestPanel.CROSS_VALIDATION],
}
TAB_OF = {panel: tab for tab, panels in TABS.items() for panel in panels}


def _needing_scored_rows(draw: Callable[[SelectedModel, RuleResults], None]) -> Draw:
    def panel(shown: SelectedModel, results: RuleResults | None) -> None:
        if results:
            draw(shown, results)
        elif shown.training:
            st.info("No row can test this forest fairly. On the Data page, set some aside as test rows.")
        else:
            st.info("To see this, give the opened forest a **Labelled file**: a table with the true classes.")

    return panel


def _needing_training_rows(draw: Callable[[SelectedModel], None]) -> Draw:
    def panel(shown: SelectedModel, _: RuleResults | None) -> None:
        if shown.training is None:
            st.info("This needs the rows that the forest grew on, and a model file does not hold them.")
        else:
            draw(shown)

    return panel


# The sandbox alone needs no forest.
PANELS: dict[ForestPanel, Draw] = {
    ForestPanel.BALLOTS: _needing_scored_rows(votes_panel),
    ForestPanel.RULES: _needing_scored_rows(rules_panel),
    ForestPanel.WEIGHTS: weights_panel,
    ForestPanel.SMOOTHING: _needing_scored_rows(smoothing_panel),
    ForestPanel.FIRST_TREES: lambda shown, _: trees_panel(shown),
    ForestPanel.BOOTSTRAP: _needing_training_rows(bootstrap_panel),
    ForestPanel.MAP: _needing_scored_rows(map_panel),
    ForestPanel.SIZE: _needing_scored_rows(size_panel),
    ForestPanel.SHUFFLING: _needing_training_rows(shuffling_panel),
    ForestPanel.CROSS_VALIDATION: _needing_training_rows(cross_validation_panel),
}


def panel_choice(workspace: Workspace, kind: ModelKind) -> Choice[ForestPanel]:
    """A table that is too small to set rows aside starts on the imagined trees."""
    dataset = workspace.dataset
    is_small = kind == ModelKind.FOREST and not dataset.test and len(dataset.training.y) < FEWEST_ROWS_TO_SPLIT
    return workspace.forest_page.tab.starting_at(ForestPanel.SANDBOX if is_small else ForestPanel.BALLOTS)


def open_tab(panel: Choice[ForestPanel]) -> DeltaGenerator:
    """Draw the tabs, and return the one that is open."""
    tab = Choice("forest tab", lambda: TAB_OF[panel.value], lambda name: panel.set(TABS[name][0]))
    return st.tabs(list(TABS), **tab.bind())[list(TABS).index(tab.value)]


def panel_picker(panel: Choice[ForestPanel]) -> None:
    tab = TAB_OF[panel.value]
    if len(TABS[tab]) > 1:
        st.pills("Panel", TABS[tab], required=True, label_visibility="collapsed", **panel.keyed(tab).bind())
