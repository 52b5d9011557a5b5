"""Makes the browser's Back and Forward buttons move along a trail within a page."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import streamlit as st

from ..state import widget_state

KEY = "back-button"
SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")


def follow_back_button(steps: Sequence[dict[str, Any]], on_step: Callable[[dict[str, Any]], None]) -> None:
    """`steps` lead from the page's start to what it shows now. `on_step` is given the one that the browser goes to."""

    def moved() -> None:
        if isinstance(step := widget_state(KEY).get("step"), dict):
            on_step(step)

    component = st.components.v2.component("back_button", js=SCRIPT)
    component(key=KEY, data={"steps": list(steps)}, on_step_change=moved, width="content")
