"""ROC and precision-recall curves, each over the line that guessing would give."""

import pandas as pd
import plotly.graph_objects as go

from engine.metrics import Curves

from .style import MUTED, styled

MOST_POINTS = 400
HEIGHT = 290


def roc_curve(curves: Curves, colour: str, now: pd.Series) -> go.Figure:
    """`now` holds the class's metrics in the matrix on screen, which are marked with a dot."""
    figure = _curve(curves, "false_positive_rate", "recall", colour, (1 - now["specificity"], now["recall"]), (0, 1))
    return figure.update_layout(xaxis_title="False positive rate", yaxis_title="Recall")


def precision_recall_curve(curves: Curves, colour: str, now: pd.Series) -> go.Figure:
    guessing = curves.prevalence, curves.prevalence
    figure = _curve(curves, "recall", "precision", colour, (now["recall"], now["precision"]), guessing)
    # Average precision is the area under these steps. The first point has no precision, so it takes the next one's.
    figure.update_traces(line_shape="vh", selector=1)
    return figure.update_layout(xaxis_title="Recall", yaxis_title="Precision")


def _curve(
    curves: Curves, x: str, y: str, colour: str, dot: tuple[float, float], guessing: tuple[float, float]
) -> go.Figure:
    points = curves.thinned(MOST_POINTS)
    figure = go.Figure()
    figure.add_scatter(x=[0, 1], y=guessing, mode="lines", line={"color": MUTED, "dash": "dot"}, hoverinfo="skip")
    figure.add_scatter(
        x=points[x],
        y=points[y].bfill(),
        customdata=points["threshold"].clip(upper=1),
        mode="lines",
        line={"color": colour, "width": 2.5},
        hovertemplate="Threshold %{customdata:.2f}<br>%{xaxis.title.text} %{x:.3f}<br>"
        "%{yaxis.title.text} %{y:.3f}<extra></extra>",
    )
    marker = {"color": colour, "size": 12, "line": {"color": MUTED, "width": 2}}
    figure.add_scatter(x=dot[:1], y=dot[1:], mode="markers", marker=marker, hoverinfo="skip")
    axis = {"range": [-0.04, 1.04], "tickvals": [0, 0.25, 0.5, 0.75, 1], "zeroline": False}
    return styled(figure, HEIGHT, showlegend=False, xaxis=axis, yaxis=axis)
