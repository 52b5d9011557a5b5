"""Gain against threshold, over the classes' distributions."""

import numpy as np
import plotly.graph_objects as go

from engine.criteria import Criterion
from engine.explaining import ThresholdCurve
from engine.rendering import class_colours
from engine.trees import number_text

from .. import text
from .style import ACCENT, styled

LONGEST_NAME = 30


def threshold_figure(curve: ThresholdCurve, feature: str, classes: list[str], criterion: Criterion) -> go.Figure:
    edges = curve.bar_edges
    figure = go.Figure(
        [
            go.Bar(
                x=edges[:-1] / 2 + edges[1:] / 2,
                y=rows,
                width=np.diff(edges),
                name=text.plotly(name, LONGEST_NAME),
                marker_color=colour,
                hovertemplate="%{y:,} rows",
            )
            for name, colour, rows in zip(classes, class_colours(len(classes)), curve.bars.T, strict=True)
            if rows.any()
        ]
    )
    figure.add_scatter(
        x=curve.thresholds,
        y=curve.gains,
        yaxis="y2",
        mode="lines+markers",
        line_color=ACCENT,
        marker_size=4,
        showlegend=False,
        hovertemplate="Gain %{y:.4f} at %{x}<extra></extra>",
    )
    if curve.marked is not None:
        threshold = curve.thresholds[curve.marked]
        line = {"color": ACCENT, "dash": "dot", "width": 1.5}
        figure.add_shape(type="line", x0=threshold, x1=threshold, y0=0, y1=1, yref="paper", line=line)
        figure.add_annotation(
            x=threshold, y=1, yref="paper", yanchor="bottom", text=number_text(threshold), showarrow=False
        )
    return styled(
        figure,
        height=360,
        barmode="stack",
        margin={"t": 24},
        legend={"y": 0, "yref": "container", "traceorder": "normal"},
        xaxis={"title": text.plotly(feature, 2 * LONGEST_NAME)},
        yaxis={"title": "Rows", "domain": [0, 0.44]},
        yaxis2={
            "title": criterion.impurity.gain_label,
            "domain": [0.52, 1],
            "rangemode": "tozero",
            "fixedrange": True,
        },
    )
