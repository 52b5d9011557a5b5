"""A decision map: the predicted class or estimate as the ground, the borders between regions, and the rows on top."""

from itertools import cycle
from typing import Any

import numpy as np
import plotly.graph_objects as go

from engine.explaining import DecisionMap, MapAxis
from engine.rendering import class_colours

from .. import text
from .style import ACCENT, CLEAR, MUTED, styled, unit_axis

LONGEST_NAME = 30
LONGEST_TICK = 14
MOST_IN_LEGEND = 10
FEW_POINTS = 60
GROUND_OPACITY = 0.24
LOW_TO_HIGH = "Viridis"  # its lightness rises evenly, and both of its ends show on either theme
SYMBOLS = ("circle", "triangle-up", "square", "diamond", "cross", "triangle-down", "x", "star", "pentagon")


def map_figure(plane: DecisionMap, marked: np.ndarray | None = None, height: int = 400) -> go.Figure:
    """Return the map, with a grid of cells outlined and shaded: `marked` if given, else the current node's.

    Only the node gets an entry in the legend, so that two maps of the same rows line up.
    """
    ground = {"showscale": False, "hoverinfo": "skip", "x": plane.across.edges, "y": plane.up.edges}
    scale, rows = COLOURINGS[plane.target.kind](plane)
    traces = [
        go.Heatmap(z=plane.predicted, **scale, **ground),
        _borders(plane, plane.regions, line={"color": MUTED, "width": 1.2}, showlegend=False),
        *rows,
    ]
    legend = {"name": "This node", "showlegend": marked is None}
    marked = plane.marked if marked is None else marked
    if marked is not None and marked.any():
        shade = [[0, CLEAR], [1, ACCENT]]
        traces.insert(1, go.Heatmap(z=marked.astype(np.uint8), colorscale=shade, zmin=0, zmax=1, opacity=0.1, **ground))
        traces.append(_borders(plane, marked, line={"color": ACCENT, "width": 3}, cliponaxis=False, **legend))
    return styled(go.Figure(traces), height, xaxis=_axis(plane.across), yaxis=_axis(plane.up), showlegend=True)


def _by_value(plane: DecisionMap) -> tuple[dict[str, Any], list[go.Scatter]]:
    """Return the ground's colours, and the rows on the same scale. A row that stands out from its ground is a miss."""
    (low, high), target = plane.colour_range, plane.quantity
    bar = {"thickness": 10, "xpad": 4, "outlinewidth": 0, **unit_axis(target)}
    marker = {"color": plane.labels, "colorscale": LOW_TO_HIGH, "cmin": low, "cmax": high, "colorbar": bar}
    rows = go.Scatter(
        x=plane.across.points,
        y=plane.up.points,
        mode="markers",
        marker=marker | {"size": _size(plane), "line": {"color": MUTED, "width": 0.5}},
        text=[text.plotly(target.answer_text(value)) for value in plane.labels],
        hovertemplate=f"%{{text}}<br>{_position(plane)}<extra></extra>",
        showlegend=False,
    )
    return {"colorscale": LOW_TO_HIGH, "zmin": low, "zmax": high, "opacity": 2 * GROUND_OPACITY}, [rows]


def _by_class(plane: DecisionMap) -> tuple[dict[str, Any], list[go.Scatter]]:
    colours = class_colours(len(plane.target))
    bands = [[(index + end) / len(colours), colour] for index, colour in enumerate(colours) for end in (0, 1)]
    scale = {"colorscale": bands, "zmin": -0.5, "zmax": len(colours) - 0.5, "opacity": GROUND_OPACITY}
    return scale, _rows(plane, colours)


COLOURINGS = {"classes": _by_class, "number": _by_value}


def _size(plane: DecisionMap) -> int:
    return 10 if len(plane.labels) <= FEW_POINTS else 6


def _position(plane: DecisionMap) -> str:
    return ", ".join(f"%{{{letter}}}" for letter, axis in (("x", plane.across), ("y", plane.up)) if axis.ticks is None)


def _rows(plane: DecisionMap, colours: list[str]) -> list[go.Scatter]:
    """Return a trace for each class. Its symbol tells it apart as well as its colour."""
    # Of many classes, the legend names those with the most ground.
    areas = np.bincount(plane.predicted.ravel(), minlength=len(colours))
    named = [index for index in np.argsort(-areas)[:MOST_IN_LEGEND] if areas[index] or len(colours) <= MOST_IN_LEGEND]
    return [
        go.Scatter(
            x=plane.across.points[rows],
            y=plane.up.points[rows],
            mode="markers",
            name=text.plotly(name, LONGEST_NAME),
            marker={"color": colour, "symbol": symbol, "size": _size(plane)},
            showlegend=index in named,
            hovertemplate=f"{text.plotly(name)}<br>{_position(plane)}<extra></extra>",
        )
        for index, (name, colour, symbol) in enumerate(zip(plane.classes.names, colours, cycle(SYMBOLS), strict=False))
        if (rows := plane.labels == index).any()
    ]


def _borders(plane: DecisionMap, grid: np.ndarray, **looks: Any) -> go.Scatter:
    """Return the lines between cells that differ. Beyond the map's edge, every cell counts as 0."""
    padded, across, up = np.pad(grid, 1), plane.across.edges, plane.up.edges
    at, start, stop = _runs((padded[1:-1, 1:] != padded[1:-1, :-1]).T)
    upright = np.column_stack([across[at], across[at], up[start], up[stop]])
    at, start, stop = _runs(padded[1:, 1:-1] != padded[:-1, 1:-1])
    lines = np.vstack([upright, np.column_stack([across[start], across[stop], up[at], up[at]])])
    x, y = (np.column_stack([ends, np.full(len(ends), np.nan)]).ravel() for ends in (lines[:, :2], lines[:, 2:]))
    return go.Scatter(x=x, y=y, mode="lines", hoverinfo="skip", **looks)


def _runs(flags: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the row, the start and the stop of each unbroken run of true flags along a row."""
    changes = np.diff(flags.astype(np.int8), axis=1, prepend=0, append=0)
    (rows, starts), (_, stops) = np.nonzero(changes == 1), np.nonzero(changes == -1)
    return rows, starts, stops


def _axis(axis: MapAxis) -> dict[str, Any]:
    looks: dict[str, Any] = {
        "title": {"text": text.plotly(axis.name, LONGEST_NAME), "standoff": 6},
        "range": [axis.edges[0], axis.edges[-1]],
        "showgrid": False,
        "zeroline": False,
    }
    if axis.ticks is not None:
        names = [text.plotly(name, LONGEST_TICK) for name in axis.ticks]
        looks |= {"tickvals": list(range(len(names))), "ticktext": names}
    return looks
