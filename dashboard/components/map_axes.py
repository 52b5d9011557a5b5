"""The choice of a decision map's two columns."""

from collections.abc import Sequence
from dataclasses import dataclass

import streamlit as st

from ..state import Choice
from ..state.fields import FieldChoice


@dataclass(frozen=True)
class MapAxes:
    """Two different columns, from among those that can be an axis."""

    columns: Sequence[str]
    across: Choice[str]
    up: Choice[str]

    @classmethod
    def of(cls, across: FieldChoice, up: FieldChoice, columns: Sequence[str], table_order: list[str]) -> "MapAxes":
        """They start as the first two of `columns`, in the table's order."""
        first, second = sorted(columns[:2], key=table_order.index)
        across = across.starting_at(first).among(columns)
        others = [name for name in columns if name != across.value]
        return cls(columns, across, up.starting_at(first if across.value == second else second).among(others))

    @property
    def names(self) -> tuple[str, str]:
        return self.across.value, self.up.value

    def pickers(self) -> None:
        st.selectbox("Across", self.columns, **self.across.bind())
        st.selectbox("Up", [name for name in self.columns if name != self.across.value], **self.up.bind())
