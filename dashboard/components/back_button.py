"""Makes the browser's Back and Forward buttons move along a trail within a page."""

from collections.abc import Callable, Sequence
from typing import Any

from ..state import widget_state
from .assets import component_named

KEY = "back-button"


def follow_back_button(steps: Sequence[dict[str, Any]], on_step: Callable[[dict[str, Any]], None]) -> None:
    """`steps` lead from the page's start to what it shows now. `on_step` is given the one that the browser goes to."""

    def moved() -> None:
        if isinstance(step := widget_state(KEY).get("step"), dict):
            on_step(step)

    component_named("back_button")(key=KEY, data={"steps": list(steps)}, on_step_change=moved, width="content")
