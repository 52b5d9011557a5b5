"""The page's tabs, each of which holds one or more panels. A link names a panel, and so its tab."""

from collections.abc import Callable

import streamlit as st

from engine.voting import SMOOTHED

from ..selected_model import SelectedModel
from ..state import Choice
from ..state.page_choices import ForestPanel
from .experiments import cross_validation_panel, shuffling_panel, size_panel
from .gallery import bootstrap_panel, trees_panel
from .maps import map_panel
from .results import RuleResults
from .sandbox import sandbox_panel
from .smoothing import smoothing_panel
from .votes import votes_panel
from .weights import weights_panel

Draw = Callable[[SelectedModel, RuleResults | None], None]


def _needing_scored_rows(draw: Callable[[SelectedModel, RuleResults], None]) -> Draw:
    def panel(shown: SelectedModel, results: RuleResults | None) -> None:
        if results:
            draw(shown, results)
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


TABS: dict[str, dict[ForestPanel, Draw]] = {
    "Ballots": {ForestPanel.BALLOTS: _needing_scored_rows(votes_panel)},
    "See the forest": {
        ForestPanel.FIRST_TREES: lambda shown, _: trees_panel(shown),
        ForestPanel.BOOTSTRAP: _needing_training_rows(bootstrap_panel),
        ForestPanel.MAP: _needing_scored_rows(map_panel),
    },
    "How votes count": {
        ForestPanel.WEIGHTS: weights_panel,
        ForestPanel.SMOOTHING: _needing_scored_rows(smoothing_panel),
    },
    "Experiments": {
        ForestPanel.SIZE: _needing_scored_rows(size_panel),
        ForestPanel.SHUFFLING: _needing_training_rows(shuffling_panel),
        ForestPanel.CROSS_VALIDATION: _needing_training_rows(cross_validation_panel),
    },
    "Sandbox": {ForestPanel.SANDBOX: lambda shown, _: sandbox_panel(shown.workspace)},
}
TAB_OF = {panel: tab for tab, panels in TABS.items() for panel in panels}


def panel_tabs(shown: SelectedModel, results: RuleResults | None) -> None:
    """Only the panel on show is computed."""
    panel = shown.workspace.forest_page.tab

    def open_tab(name: str) -> None:
        explains_rule = ForestPanel.SMOOTHING in TABS[name] and shown.choices.voting.value == SMOOTHED.name
        panel.set(ForestPanel.SMOOTHING if explains_rule else next(iter(TABS[name])))

    tab = Choice("forest tab", lambda: TAB_OF[panel.value], open_tab)
    panels = TABS[tab.value]
    with st.tabs(list(TABS), **tab.bind())[list(TABS).index(tab.value)]:
        if len(panels) > 1:
            st.pills(
                "Panel", list(panels), required=True, label_visibility="collapsed", **panel.keyed(tab.value).bind()
            )
        panels[panel.value](shown, results)
