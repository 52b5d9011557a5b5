"""Charts that compare the voting rules. The rules differ in dash and marker as well as in colour."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from engine.voting import VOTING_RULES

from .. import text
from .style import ACCENT, MUTED, styled

HEIGHT = 330
N_BINS = 40
WARNING = "#e67e14"


def size_curves(curves: pd.DataFrame, levels: pd.Series, in_use: str) -> go.Figure:
    figure = _accuracy_curves(curves, in_use, has_markers=len(curves) <= 12)
    for (name, level), side in zip(levels.items(), ("right", "left"), strict=True):
        figure.add_hline(
            level,
            line={"color": MUTED, "width": 1},
            annotation={"text": f"{str(name).capitalize()}, {level:.1%}"},
            annotation_position=f"bottom {side}",
        )
    shown = np.append(curves.to_numpy(), levels)
    margin = max(np.ptp(shown), 0.02) * 0.1
    ticks = [n * 10**power for power in range(4) for n in (1, 2, 5)]
    figure.update_yaxes(range=[shown.min() - margin, shown.max() + margin / 2])
    span = [-0.03, np.log10(curves.index[-1]) + 0.03]
    return figure.update_xaxes(title_text="Trees", type="log", range=span, tickvals=ticks, hoverformat=",d")


def share_curves(curves: pd.DataFrame, now: float, in_use: str) -> go.Figure:
    figure = _accuracy_curves(curves, in_use, has_markers=True)
    figure.add_vline(
        now,
        line={"color": MUTED, "width": 1},
        annotation={"text": "This forest"},
        annotation_position="bottom right" if now < 0.5 else "bottom left",
    )
    return figure.update_xaxes(title_text="Share of the trees grown on shuffled labels", tickformat=".0%")


def _accuracy_curves(curves: pd.DataFrame, in_use: str, has_markers: bool) -> go.Figure:
    figure = go.Figure()
    for rule, look in VOTING_RULES.items():
        figure.add_scatter(
            x=curves.index,
            y=curves[rule],
            name=rule.capitalize(),
            mode="lines+markers" if has_markers else "lines",
            line={"color": look.colour, "dash": look.dash, "width": 3.5 if rule == in_use else 2},
            marker={"symbol": look.symbol, "size": 8},
        )
    figure.update_yaxes(title_text="Accuracy", tickformat=".1~%", hoverformat=".1%", zeroline=False)
    return styled(figure, HEIGHT, hovermode="x unified")


def weight_histogram(trees: pd.DataFrame, rule: str) -> go.Figure:
    """The axis starts at zero, so that weights which are nearly equal look it."""
    edges = np.linspace(0, trees[rule].max(), N_BINS + 1)
    figure = go.Figure()
    for is_shuffled, group in trees.groupby("shuffled"):
        marker: dict[str, Any] = (
            {"color": WARNING, "pattern_shape": "/"} if is_shuffled else {"color": VOTING_RULES[rule].colour}
        )
        figure.add_bar(
            x=(edges[:-1] + edges[1:]) / 2,
            y=np.histogram(group[rule], edges)[0],
            name="Shuffled labels" if is_shuffled else "True labels",
            marker=marker,
            hovertemplate="About %{x:.3g}: %{y} of the trees<extra></extra>",
        )
    figure.update_xaxes(title_text="Weight", range=[0, edges[-1]], exponentformat="e")
    figure.update_yaxes(title_text="Trees")
    return styled(figure, 200, barmode="stack", bargap=0.08, showlegend=bool(trees["shuffled"].any()))


def importance_bars(values: pd.Series, sd: pd.Series | None = None) -> go.Figure:
    """`values` are shares, largest first."""
    places = list(range(len(values)))
    bars = go.Bar(
        x=values.tolist(),
        y=places,
        orientation="h",
        marker_color=ACCENT,
        marker_opacity=0.7,
        error_x=None if sd is None else {"array": sd[values.index].tolist(), "color": ACCENT, "thickness": 1.5},
        hovertext=[f"{text.plotly(name, 60)}: <b>{value:.2%}</b>" for name, value in values.items()],
        hoverinfo="text",
    )
    figure = go.Figure(bars).update_xaxes(tickformat=".1~%", showgrid=True)
    names = [text.plotly(name, 24) for name in values.index]
    figure.update_yaxes(tickvals=places, ticktext=names, autorange="reversed")
    return styled(figure, min(HEIGHT, 50 + 32 * len(values)))


def fold_strips(accuracies: pd.DataFrame) -> go.Figure:
    """A dot for each fold, over a box of their quartiles."""
    figure = go.Figure()
    for rule, look in VOTING_RULES.items():
        figure.add_box(
            x=accuracies[rule].tolist(),
            name=rule.capitalize(),
            boxpoints="all",
            pointpos=0,
            jitter=0.6,
            marker={"color": look.colour, "symbol": look.symbol},
            line_width=1,
            hoveron="points",
        )
    figure.update_xaxes(title_text="Accuracy in a fold", tickformat=".1~%", showgrid=True)
    return styled(figure.update_yaxes(autorange="reversed"), 280, showlegend=False)
