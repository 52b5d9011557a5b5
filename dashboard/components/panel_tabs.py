"""Tabs that each hold one or more panels. A link names a panel, and so its tab."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ..state import Choice
from .widgets import open_tab

Panel = TypeVar("Panel", bound=str)


@dataclass(frozen=True)
class PanelTabs(Generic[Panel]):
    tabs: Mapping[str, Sequence[Panel]]
    panel: Choice[Panel]

    @property
    def _tab(self) -> str:
        return next(tab for tab, panels in self.tabs.items() if self.panel.value in panels)

    def open(self) -> DeltaGenerator:
        """Draw the tabs, and return the one that is open."""
        tab = Choice(f"{self.panel.name} group", lambda: self._tab, lambda name: self.panel.set(self.tabs[name][0]))
        return open_tab(list(self.tabs), tab)

    def picker(self) -> None:
        """Draw the choice among the open tab's panels, if it has several."""
        if len(panels := self.tabs[self._tab]) > 1:
            st.pills("Panel", panels, required=True, label_visibility="collapsed", **self.panel.keyed(self._tab).bind())
