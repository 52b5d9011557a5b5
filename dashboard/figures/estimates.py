"""Predicted against actual: a point a row or, when the rows are many, a heatmap."""

import numpy as np
import plotly.graph_objects as go

from engine.metrics import Residuals
from engine.targets import Quantity

from .. import text
from .curves import DOTTED
from .heatmap import VIOLET, MatrixCell
from .style import ACCENT, round_numbers, styled, translucent

MOST_POINTS = 1_500


def estimates_chart(
    residuals: Residuals, rows: np.ndarray, quantity: Quantity, height: int, cell: MatrixCell | None = None
) -> go.Figure:
    """Draw the rows at these positions. `customdata` is a cell's two indices and, for a point, the row's position."""
    edges = residuals.edges
    if len(rows) > MOST_POINTS:
        marks, low, high = _cells(residuals, rows, quantity), edges[0], edges[-1]
    else:
        values = np.r_[residuals.actual[rows], residuals.estimate[rows]]
        margin = 0.03 * (np.ptp(values) or 1)
        marks, low, high = [_points(residuals, rows, quantity)], values.min() - margin, values.max() + margin
    figure = go.Figure(marks).add_shape(type="line", x0=low, y0=low, x1=high, y1=high, line=DOTTED)
    if cell:
        (x0, x1), (y0, y1) = (edges[index : index + 2] for index in cell)
        figure.add_shape(x0=x0, x1=x1, y0=y0, y1=y1, line={"width": 2, "color": VIOLET})
    ticks = round_numbers(low, high).tolist()  # written as in the sentences, which Plotly's own would not be
    axis = {"range": [low, high], "zeroline": False, "title_standoff": 8, "tickvals": ticks, "tickangle": 0}
    axis["ticktext"] = [text.plotly(quantity.answer_text(tick)) for tick in ticks]
    figure.update_xaxes(title_text="<b>Actual</b>", **axis).update_yaxes(title_text="<b>Predicted</b>", **axis)
    return styled(figure, height, showlegend=False, hovermode="closest")


def _points(residuals: Residuals, rows: np.ndarray, quantity: Quantity) -> go.Scatter:
    actual, estimate = residuals.actual[rows].tolist(), residuals.estimate[rows].tolist()
    pairs = zip(map(quantity.text, actual), map(quantity.text, estimate), strict=True)
    return go.Scatter(
        x=actual,
        y=estimate,
        mode="markers",
        marker={"color": translucent(ACCENT, 0.55), "size": 6 if len(rows) > 100 else 10},
        customdata=np.c_[residuals.cells[rows], rows].tolist(),
        hovertext=[f"Actual: {text.plotly(x)}<br>Predicted: {text.plotly(y)}" for x, y in pairs],
        hoverinfo="text",
    )


def _cells(residuals: Residuals, rows: np.ndarray, quantity: Quantity) -> list[go.Heatmap | go.Scatter]:
    """The shade goes by the logarithm of the count, so that a lone bad miss still shows."""
    counts, centres = residuals.cell_counts(rows), residuals.centres
    names = [text.plotly(quantity.answer_text(centre)) for centre in centres]
    shades = np.where(counts > 0, np.log(np.maximum(counts, 1)), np.nan).T
    scale = [translucent(ACCENT, 0.18), translucent(ACCENT, 1)]
    looks = {"colorscale": scale, "zmin": 0, "showscale": False, "xgap": 1, "ygap": 1, "hoverinfo": "skip"}
    filled = np.argwhere(counts)
    # A heatmap sends no clicks, so invisible markers lie over it.
    overlay = go.Scatter(
        x=centres[filled[:, 0]].tolist(),
        y=centres[filled[:, 1]].tolist(),
        mode="markers",
        marker={"opacity": 0},
        customdata=filled.tolist(),
        hovertext=[
            f"Actual: about {names[x]}<br>Predicted: about {names[y]}<br>Rows: <b>{counts[x, y]:,}</b>"
            for x, y in filled
        ],
        hoverinfo="text",
    )
    return [go.Heatmap(x=centres, y=centres, z=shades, **looks), overlay]
