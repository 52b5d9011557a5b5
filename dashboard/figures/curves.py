"""A class's curves, each over a dotted line to judge it by. A dot marks the matrix on screen."""

import pandas as pd
import plotly.graph_objects as go

from engine.metrics import Calibration, Costs, Curves, Saving, cost_curve

from .style import MUTED, styled

MOST_POINTS = 400
HEIGHT = 205
DOTTED = {"color": MUTED, "dash": "dot", "width": 1.5}
SHARES = {"range": [-0.04, 1.04], "tickvals": [0, 0.25, 0.5, 0.75, 1], "tickformat": ".0%", "zeroline": False}
TITLES = {
    "flagged": "Rows acted on",
    "false_positive_rate": "False positive rate",
    "recall": "Recall",
    "precision": "Precision",
}

Point = tuple[float, float]


def roc_curve(curves: Curves, colour: str, now: pd.Series) -> go.Figure:
    """`now` holds the class's metrics in the matrix on screen."""
    return _curve(curves, "false_positive_rate", "recall", colour, (1 - now["specificity"], now["recall"]), (0, 1))


def precision_recall_curve(curves: Curves, colour: str, now: pd.Series) -> go.Figure:
    guessing = curves.prevalence, curves.prevalence
    figure = _curve(curves, "recall", "precision", colour, (now["recall"], now["precision"]), guessing)
    # Average precision is the area under these steps. The first point has no precision, so it takes the next one's.
    return figure.update_traces(line_shape="vh", selector=1)


def gains_curve(curves: Curves, colour: str, now: pd.Series) -> go.Figure:
    """How much of the class is found by acting on the rows with the highest shares first."""
    dot = (now["tp"] + now["fp"]) / curves.n_rows, now["recall"]
    figure = _curve(curves, "flagged", "recall", colour, dot, (0, 1))
    return figure.update_layout(yaxis_title_text="Class found")


def calibration_chart(calibration: Calibration, colour: str) -> go.Figure:
    bins = calibration.bins
    figure = go.Figure(go.Scatter(x=[0, 1], y=[0, 1], mode="lines", line=DOTTED, hoverinfo="skip"))
    figure.add_scatter(
        x=bins["share"],
        y=bins["rate"],
        error_y={"array": bins["high"] - bins["rate"], "arrayminus": bins["rate"] - bins["low"], "width": 0},
        customdata=bins["n_rows"],
        mode="lines+markers",
        line={"color": colour, "width": 2},
        hovertemplate="Of %{customdata:,} rows given about %{x:.0%},<br>%{y:.0%} are of the class<extra></extra>",
    )
    return _on_shares(figure, "Share given", "Actual rate")


def cost_chart(curves: Curves, costs: Costs, saving: Saving, cutoff: float, colour: str) -> go.Figure:
    """The cost of some rows' mistakes at every cut-off. `saving` is that of `cutoff` on the same rows."""
    points = curves.thinned(MOST_POINTS).iloc[1:]
    totals = cost_curve(curves, costs)
    figure = go.Figure()
    # A cut-off flags the rows of the nearest share at or above it, and above the highest share it flags none.
    figure.add_scatter(
        x=[1, *points["cutoff"], 0],
        y=[totals.iloc[0], *totals[points.index], totals.iloc[-1]],
        mode="lines",
        line={"color": colour, "width": 2.5, "shape": "hv"},
        name="The model",
        hovertemplate="Cut-off %{x:.0%}<br>Cost %{y:,.6~r}<extra></extra>",
    )
    for label, cost, dash in (("none", saving.acting_on_none, "dot"), ("all", saving.acting_on_all, "dash")):
        line = DOTTED | {"dash": dash}
        figure.add_scatter(x=[0, 1], y=[cost, cost], mode="lines", line=line, name=f"Acting on {label}", hoverinfo="y")
    _add_dot(figure, (cutoff, saving.cost), colour)
    y_axis = {"title": "Cost of the mistakes", "rangemode": "tozero"}
    return styled(figure, HEIGHT + 50, xaxis=SHARES | {"title": "Cut-off"}, yaxis=y_axis)


def _curve(curves: Curves, x: str, y: str, colour: str, dot: Point, guessing: Point) -> go.Figure:
    points = curves.thinned(MOST_POINTS)
    figure = go.Figure(go.Scatter(x=[0, 1], y=guessing, mode="lines", line=DOTTED, hoverinfo="skip"))
    figure.add_scatter(
        x=points[x],
        y=points[y].bfill(),
        customdata=points["cutoff"].clip(upper=1),
        mode="lines",
        line={"color": colour, "width": 2.5},
        hovertemplate="Cut-off %{customdata:.0%}<br>%{xaxis.title.text} %{x:.1%}<br>"
        "%{yaxis.title.text} %{y:.1%}<extra></extra>",
    )
    _add_dot(figure, dot, colour)
    return _on_shares(figure, TITLES[x], TITLES[y])


def _add_dot(figure: go.Figure, dot: Point, colour: str) -> None:
    marker = {"color": colour, "size": 12, "line": {"color": MUTED, "width": 2}}
    figure.add_scatter(x=dot[:1], y=dot[1:], mode="markers", marker=marker, hoverinfo="skip", showlegend=False)


def _on_shares(figure: go.Figure, x_title: str, y_title: str) -> go.Figure:
    x_axis, y_axis = (SHARES | {"title": {"text": title, "standoff": 6}} for title in (x_title, y_title))
    return styled(figure, HEIGHT, showlegend=False, xaxis=x_axis, yaxis=y_axis)
