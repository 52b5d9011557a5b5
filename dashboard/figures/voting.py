"""Charts that compare the voting rules. The rules differ in dash and marker as well as in colour."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from engine.voting import MAJORITY, VOTING_RULES, VotingRule

from .style import MUTED, WARNING, styled

HEIGHT = 265
N_BINS = 40


def size_curves(curves: pd.DataFrame, levels: Mapping[str, float], in_use: str) -> go.Figure:
    """`levels` are other accuracies to compare with, by name."""
    figure = _with_levels(_accuracy_curves(curves, in_use, has_markers=len(curves) <= 12), curves, levels)
    ticks = [n * 10**power for power in range(4) for n in (1, 2, 5)]
    span = [-0.03, np.log10(curves.index[-1]) + 0.03]
    return figure.update_xaxes(title_text="Trees", type="log", range=span, tickvals=ticks, hoverformat=",d")


def running_curve(accuracies: list[float], n_trees: int, baseline: float) -> go.Figure:
    """Majority voting's accuracy so far, on an axis with room for all the trees to come."""
    curve = pd.DataFrame({MAJORITY.name: accuracies}, range(1, len(accuracies) + 1))
    figure = _accuracy_curves(curve, MAJORITY.name, has_markers=len(curve) <= 12)
    return _with_levels(figure, curve, {"Commonest class": baseline}).update_xaxes(
        title_text="Trees", range=[0, n_trees]
    )


def share_curves(curves: pd.DataFrame, now: float, baseline: float, in_use: str) -> go.Figure:
    figure = _with_levels(
        _accuracy_curves(curves, in_use, has_markers=True), curves, {"Commonest class": baseline}, "left"
    )
    figure.add_vline(
        now,
        line={"color": MUTED, "width": 1},
        annotation={"text": "This forest"},
        annotation_position="right" if now < 0.5 else "left",
    )
    return figure.update_xaxes(title_text="Share of the trees grown on shuffled labels", tickformat=".0%")


def _accuracy_curves(curves: pd.DataFrame, in_use: str, has_markers: bool) -> go.Figure:
    figure = go.Figure()
    for rule in map(VOTING_RULES.__getitem__, curves):
        figure.add_scatter(
            x=curves.index,
            y=curves[rule.name],
            name=rule.title,
            mode="lines+markers" if has_markers else "lines",
            line={"color": rule.colour, "dash": rule.dash, "width": 3.5 if rule.name == in_use else 2},
            marker={"symbol": rule.symbol, "size": 8},
        )
    figure.update_yaxes(title_text="Accuracy", tickformat=".1~%", hoverformat=".1%", zeroline=False)
    return styled(figure, HEIGHT, hovermode="x unified")


def _with_levels(figure: go.Figure, curves: pd.DataFrame, levels: Mapping[str, float], end: str = "right") -> go.Figure:
    lowest_first = sorted(levels.items(), key=lambda pair: pair[1])
    for (name, level), side in zip(lowest_first, ("bottom", "top"), strict=False):
        figure.add_hline(
            level,
            line={"color": MUTED, "width": 1},
            annotation={"text": f"{name}, {level:.1%}"},
            annotation_position=f"{side} {end}",
        )
    shown = np.append(curves.to_numpy(), list(levels.values()))
    margin = max(np.ptp(shown), 0.02) * 0.12
    return figure.update_yaxes(range=[shown.min() - margin, shown.max() + margin])


def weight_histogram(weights: np.ndarray, shuffled: np.ndarray, rule: VotingRule) -> go.Figure:
    """The axis starts at zero, so that weights which are nearly equal look it."""
    edges = np.linspace(0, weights.max(), N_BINS + 1)
    figure = go.Figure()
    for is_shuffled in np.unique(shuffled):
        marker: dict[str, Any] = {"color": WARNING, "pattern_shape": "/"} if is_shuffled else {"color": rule.colour}
        figure.add_bar(
            x=(edges[:-1] + edges[1:]) / 2,
            y=np.histogram(weights[shuffled == is_shuffled], edges)[0],
            name="Shuffled labels" if is_shuffled else "True labels",
            marker=marker,
            hovertemplate="About %{x:.3g}: %{y} of the trees<extra></extra>",
        )
    figure.update_xaxes(title_text="Weight", range=[0, edges[-1]], exponentformat="e")
    figure.update_yaxes(title_text="Trees")
    return styled(figure, 180, barmode="stack", bargap=0.08, showlegend=bool(shuffled.any()))


def fold_strips(accuracies: pd.DataFrame) -> go.Figure:
    """A dot for each fold, over a box of their quartiles."""
    figure = go.Figure()
    for rule in VOTING_RULES.values():
        figure.add_box(
            x=accuracies[rule.name].tolist(),
            name=rule.title,
            boxpoints="all",
            pointpos=0,
            jitter=0.6,
            marker={"color": rule.colour, "symbol": rule.symbol},
            line_width=1,
            hoveron="points",
        )
    figure.update_xaxes(title_text="Accuracy in a fold", tickformat=".1~%", showgrid=True)
    return styled(figure.update_yaxes(autorange="reversed"), 280, showlegend=False)
