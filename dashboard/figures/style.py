"""The look that all charts share. Text and grid colours are left to Streamlit, which follows the theme."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go
from plotly.colors import hex_to_rgb

from engine.metrics import round_step
from engine.rendering import PICTURE_COLOURS, class_colours
from engine.targets import Quantity, Target

from .. import text

# For marks that stand for no class. They are legible on either theme's background.
ACCENT = PICTURE_COLOURS["accent"]
MUTED = "#8a9491"
WARNING = "#e67e14"
CLEAR = "rgba(0,0,0,0)"
MOST_TICKS = 6


def colours_of(classes: Sequence[Hashable]) -> dict[Hashable, str]:
    return dict(zip(classes, class_colours(len(classes)), strict=True))


def translucent(colour: str, opacity: float) -> str:
    """Return a colour such as "#1f9582" at an opacity, in the form that Plotly takes."""
    red, green, blue = hex_to_rgb(colour)
    return f"rgba({red},{green},{blue},{opacity})"


def unit_axis(target: Quantity) -> dict[str, Any]:
    """Return the options of an axis whose ticks have a number's unit."""
    if target.suffix == "%":
        return {"tickformat": "~%"}
    return {"tickprefix": text.plotly(target.prefix), "ticksuffix": text.plotly(target.suffix)}


SCORE_AXES: dict[str, Callable[[Any], dict[str, Any]]] = {
    "classes": lambda _: {"tickformat": ".1~%"},
    "number": unit_axis,
}


def score_axis(target: Target) -> dict[str, Any]:
    """Return the options of an axis of accuracies or errors."""
    return SCORE_AXES[target.kind](target)


def round_numbers(low: float, high: float) -> np.ndarray:
    """Return a few multiples of 1, 2 or 5 times a power of ten, between two numbers."""
    least = high / MOST_TICKS - low / MOST_TICKS
    if not least > 0:
        return np.array([low])
    step = round_step(least)
    return np.asarray(step * np.arange(np.ceil(low / step), np.floor(high / step) + 1) + 0.0)  # no -0


def styled(figure: go.Figure, height: int = 320, **layout: Any) -> go.Figure:
    """Tight margins, the legend on top and no accidental zoom; then any `layout` of the caller's own."""
    figure.update_layout(
        height=height,
        margin={"l": 8, "r": 8, "t": 8, "b": 8},
        legend={"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "title": None},
        dragmode=False,
    )
    figure.update_xaxes(automargin=True, fixedrange=True)
    figure.update_yaxes(automargin=True, fixedrange=True)
    return figure.update_layout(**layout)
