"""One row's ballots: a bar a tree, coloured by its vote and as tall as what it adds to that class."""

import numpy as np
import plotly.graph_objects as go

from engine.models import Ballots
from engine.rendering import class_colours
from engine.voting import PERFORMANCE, VOTING_RULES
from engine.wording import counted

from .. import text
from .style import CLEAR, styled

# Past these numbers of trees there is no room to number the bars, or to leave gaps between them.
MOST_NUMBERED = 25
MOST_SPACED = 120
# About how many characters of labels fit side by side above the bars.
LABEL_ROOM = 64


def ballot_bars(ballots: Ballots, rule: str, picked: int | None = None, height: int = 145) -> go.Figure:
    """Each class's trees stand together under its name, so that colour is not the only guide. Trees count from 1."""
    votes, weights, classes = ballots.votes, ballots.weights[rule].to_numpy(), ballots.totals.columns
    support = np.bincount(votes)
    # The order is the same under every rule, so that switching rules changes only the heights.
    order = np.lexsort((-ballots.weights[PERFORMANCE.name].to_numpy(), votes, -support[votes]))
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
        customdata=[[tree] for tree in order.tolist()],
        hovertext=[f"Tree {i + 1}: <b>{names[votes[i]]}</b><br>{measure} {weights[i]:.3g}{remarks[i]}" for i in order],
        hoverinfo="text",
    )
    figure.update_traces(unselected={"marker": {"opacity": 1}})
    _label_trees(figure, order, picked)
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
    if picked is not None:
        labels[int(np.flatnonzero(order == picked)[0])] = f"<b>▲<br>{picked + 1}</b>"
    figure.update_xaxes(
        tickmode="array",
        tickvals=list(labels),
        ticktext=list(labels.values()),
        tickangle=0,
        range=[-0.5, len(order) - 0.5],
    )
