"""Charts that compare the voting rules. The rules differ in dash and marker as well as in colour."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from engine.evaluation import ByCost, Judge
from engine.voting import VotingRule

from .. import text
from .style import MUTED, WARNING, score_axis, styled

HEIGHT = 340
N_BINS = 40
MOST_MARKED = 12


def size_curves(curves: pd.DataFrame, judge: Judge, levels: Mapping[str, float], in_use: str) -> go.Figure:
    """`levels` are other scores to compare with, by name."""
    figure = _score_curves(curves, judge, levels, in_use)
    ticks = [n * 10**power for power in range(4) for n in (1, 2, 5)]
    span = [-0.03, np.log10(curves.index[-1]) + 0.03]
    return figure.update_xaxes(title_text="Trees", type="log", range=span, tickvals=ticks, hoverformat=",d")


def running_curve(scores: list[float], judge: Judge, levels: Mapping[str, float], n_trees: int) -> go.Figure:
    """The plainest rule's score so far, on an axis with room for all the trees to come."""
    curve = pd.DataFrame({judge.plainest: scores}, range(1, len(scores) + 1))
    return _score_curves(curve, judge, levels, judge.plainest).update_xaxes(title_text="Trees", range=[0, n_trees])


def share_curves(curves: pd.DataFrame, judge: Judge, levels: Mapping[str, float], in_use: str, now: float) -> go.Figure:
    figure = _score_curves(curves, judge, levels, in_use, "left")
    figure.add_vline(
        now,
        line={"color": MUTED, "width": 1},
        annotation={"text": "This forest"},
        annotation_position="right" if now < 0.5 else "left",
    )
    return figure.update_xaxes(title_text="Trees grown on shuffled labels", tickformat=".0%")


def _score_curves(
    curves: pd.DataFrame, judge: Judge, levels: Mapping[str, float], in_use: str, end: str = "right"
) -> go.Figure:
    figure = go.Figure()
    for rule in map(judge.target.rules.__getitem__, curves):
        figure.add_scatter(
            x=curves.index,
            y=curves[rule.name],
            name=rule.title,
            mode="lines+markers" if len(curves) <= MOST_MARKED else "lines",
            line={"color": rule.colour, "dash": rule.dash, "width": 3.5 if rule.name == in_use else 2},
            marker={"symbol": rule.symbol, "size": 8},
            hovertext=[text.plotly(judge.fine_text(score)) for score in curves[rule.name]],
            hovertemplate="%{hovertext}",
        )
    shown = np.append(curves.to_numpy(), list(levels.values()))
    # A label goes on the side away from the curves, unless two lines are too close for that.
    lowest_first, final = (
        sorted(levels.items(), key=lambda pair: pair[1]),
        curves.iloc[-1 if end == "right" else 0].mean(),
    )
    sides = ["top" if level > final else "bottom" for _, level in lowest_first]
    if len(levels) > 1 and np.ptp(list(levels.values())) < 0.1 * np.ptp(shown):
        sides = ["bottom", "top"]
    for (name, level), side in zip(lowest_first, sides, strict=True):
        figure.add_hline(
            level,
            line={"color": MUTED, "width": 1},
            annotation={"text": text.plotly(f"{name}, {judge.text(level)}")},
            annotation_position=f"{side} {end}",
        )
    margin = 0.12 * (max(np.ptp(shown), 0.02 * shown.max()) or 1)
    span = [shown.min() - margin, shown.max() + margin]
    figure.update_yaxes(title_text=judge.title, range=span, zeroline=False, **_score_axis(judge))
    return styled(figure, HEIGHT, hovermode="x unified")


def _score_axis(judge: Judge) -> dict[str, Any]:
    return {} if isinstance(judge, ByCost) else score_axis(judge.target)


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


def fold_strips(scores: pd.DataFrame, judge: Judge) -> go.Figure:
    """A dot for each fold, over a box of their quartiles."""
    figure = go.Figure()
    for rule in judge.target.rules.values():
        figure.add_box(
            x=scores[rule.name].tolist(),
            name=rule.title,
            boxpoints="all",
            pointpos=0,
            jitter=0.6,
            marker={"color": rule.colour, "symbol": rule.symbol},
            line_width=1,
            hoveron="points",
        )
    figure.update_xaxes(title_text=f"{judge.title}, in each fold", showgrid=True, **_score_axis(judge))
    return styled(figure.update_yaxes(autorange="reversed"), 280, showlegend=False)
