"""One row's ballots: a bar a tree, as tall as what it adds to its class; or a dot a tree, at the number it gives."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from engine.models import Ballots, NumberBallots
from engine.rendering import class_colours
from engine.voting import PERFORMANCE, VOTING_RULES
from engine.wording import counted

from .. import text
from .style import CLEAR, MUTED, WARNING, styled, unit_axis

# Past these numbers of trees there is no room to number the bars, or to leave gaps between them.
MOST_NUMBERED = 25
MOST_SPACED = 120
# About how many characters of labels fit side by side above the bars.
LABEL_ROOM = 64
N_STACKS, STACK_HEIGHT = 55, 10  # in dots


def ballot_bars(ballots: Ballots, rule: str, picked: int | None = None, height: int = 145) -> go.Figure:
    """Each class's trees stand together under its name, so that colour is not the only guide. Trees count from 1."""
    votes, weights, classes = ballots.votes, ballots.weights[rule].to_numpy(), ballots.totals.columns
    support, trees = np.bincount(votes), ballots.weights.index.to_numpy()
    # The order is the same under every rule, so that switching rules changes only the heights.
    sorted_by = PERFORMANCE.name if PERFORMANCE.name in ballots.weights else rule
    order = np.lexsort((-ballots.weights[sorted_by].to_numpy(), votes, -support[votes]))
    top, colours = weights.max(), class_colours(len(classes))
    measure = "Weight" if VOTING_RULES[rule].values == "votes" else "Share"
    figure = go.Figure()
    for index in dict.fromkeys(votes[order].tolist()):
        slots = np.flatnonzero(votes[order] == index)
        marker = {"color": colours[index], "line_width": 0}
        figure.add_bar(x=slots.tolist(), y=weights[order[slots]].tolist(), marker=marker, hoverinfo="skip")
        if label := _group_label(classes[index], len(slots), len(votes)):
            figure.add_annotation(x=slots.mean(), y=1, yref="paper", yanchor="bottom", text=label, showarrow=False)

    # Clear bars of full height take the pointer, so that a tree of no weight can be picked too.
    names = [text.plotly(name, 40) for name in classes]
    remarks = np.where(ballots.shuffled, "<br>Grown on shuffled labels", "")
    figure.add_bar(
        x=list(range(len(order))),
        y=[top] * len(order),
        width=1,
        marker={"color": CLEAR, "line_width": 0},
        customdata=[[tree] for tree in trees[order].tolist()],
        hovertext=[
            f"Tree {trees[i] + 1}: <b>{names[votes[i]]}</b><br>{measure} {weights[i]:.3g}{remarks[i]}" for i in order
        ],
        hoverinfo="text",
    )
    figure.update_traces(unselected={"marker": {"opacity": 1}})
    _label_trees(figure, trees[order], picked)
    figure.update_yaxes(title_text=measure, range=[0, 1.02 * top], nticks=4, exponentformat="e")
    gap = 0.15 if len(votes) <= MOST_SPACED else 0
    return styled(figure, height, showlegend=False, barmode="overlay", bargap=gap, hovermode="closest", margin_t=26)


def _group_label(name: object, n_votes: int, n_trees: int) -> str:
    """As much of the class's name and its count as there is room for above its bars."""
    room, votes = LABEL_ROOM * n_votes // n_trees, counted(n_votes, "tree")
    if len(f"{name}: {votes}") <= room:
        return f"<b>{text.plotly(name)}</b>: {votes}"
    return f"<b>{text.plotly(name, room)}</b>" if room >= min(len(str(name)), 4) else ""


def _label_trees(figure: go.Figure, order: np.ndarray, picked: int | None) -> None:
    labels = {slot: str(tree + 1) for slot, tree in enumerate(order)} if len(order) <= MOST_NUMBERED else {}
    labels |= {slot: f"<b>▲<br>{tree + 1}</b>" for slot, tree in enumerate(order) if tree == picked}
    figure.update_xaxes(
        tickmode="array",
        tickvals=list(labels),
        ticktext=list(labels.values()),
        tickangle=0,
        range=[-0.5, len(order) - 0.5],
    )


def ballot_dots(
    ballots: NumberBallots, rule: str, picked: int | None = None, actual: float | None = None, height: int = 150
) -> go.Figure:
    """Trees that say much the same are stacked, and a dot's area is its tree's weight. Trees count from 1."""
    target, answers, weights = ballots.target, ballots.answers[rule], ballots.weights[rule]
    marks = {"Estimate": ballots.parts.loc[rule, "estimate"]} | ({} if actual is None else {"Actual": actual})
    low, high = min(answers.min(), *marks.values()), max(answers.max(), *marks.values())
    span = high - low or abs(high) or 1.0
    stacks, levels = _stacked((answers.to_numpy() - low) / span * N_STACKS)
    size = np.clip(0.85 * (height - 60) / (levels.max() + 2), 3, 14)
    remarks = pd.Series(np.where(ballots.shuffled, "<br>Grown on shuffled labels", ""), answers.index)
    figure = go.Figure()
    figure.add_scatter(
        x=(low + stacks / N_STACKS * span).tolist(),
        y=levels.tolist(),
        mode="markers+text",
        text=[
            f"<b>{tree + 1}</b>" if tree == picked else str(tree + 1) * (len(answers) <= MOST_NUMBERED)
            for tree in answers.index
        ],
        textposition="middle right",
        marker={
            "color": np.where(ballots.shuffled, WARNING, target.rules[rule].colour).tolist(),
            "symbol": np.where(answers.index == picked, "diamond", np.where(ballots.shuffled, "x", "circle")).tolist(),
            "size": (size * np.sqrt(weights.clip(0.2, 4)) + 6 * (answers.index == picked)).tolist(),
            "opacity": 0.8,
            "line_width": 0,
        },
        unselected={"marker": {"opacity": 0.8}},
        customdata=[[tree] for tree in answers.index.tolist()],
        hovertext=[
            f"Tree {tree + 1}: <b>{text.plotly(target.text(answer))}</b><br>Weight {weights[tree]:.3g}{remarks[tree]}"
            for tree, answer in answers.items()
        ],
        hoverinfo="text",
        cliponaxis=False,
    )
    # Two labels point away from each other, and the axis has room for them.
    anchors = ("center",) if actual is None else ("right", "left")
    for (name, value), anchor in zip(sorted(marks.items(), key=lambda mark: mark[1]), anchors, strict=True):
        figure.add_vline(value, line={"color": MUTED, "width": 2, "dash": "dot" if name == "Actual" else "solid"})
        label = f"{name} <b>{text.plotly(target.text(value))}</b>"
        figure.add_annotation(x=value, y=1, yref="paper", xanchor=anchor, yanchor="bottom", text=label, showarrow=False)
    figure.update_xaxes(range=[low - 0.18 * span, high + 0.18 * span], zeroline=False, **unit_axis(target))
    figure.update_yaxes(visible=False, range=[-1, max(levels.max() + 1, 4)])
    return styled(figure, height, showlegend=False, hovermode="closest", margin_t=26)


def _stacked(wanted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each dot's stack and level. It goes on the nearest stack that has room, so that no dot hides another."""
    most = max(STACK_HEIGHT, len(wanted) // STACK_HEIGHT)
    stacks = np.arange(-STACK_HEIGHT, N_STACKS + STACK_HEIGHT + 1)
    heights, placed = np.zeros(len(stacks), dtype=int), np.zeros((len(wanted), 2), dtype=int)
    for dot, position in enumerate(wanted):
        nearest = np.where(heights < most, np.abs(stacks - position), np.inf).argmin()
        placed[dot] = stacks[nearest], heights[nearest]
        heights[nearest] += 1
    return placed[:, 0], placed[:, 1]
