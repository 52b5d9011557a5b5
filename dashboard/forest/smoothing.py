"""Smoothed voting for one leaf, with the numbers put in."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pandas as pd
import streamlit as st

from engine.forests import SMOOTHINGS, smoothing_steps
from engine.models import Ballots, NumberBallots, row_ballots
from engine.rendering import path_text
from engine.trees import Tree
from engine.wording import quoted

from .. import text
from ..components.tables import compact_table
from ..components.widgets import menu
from ..selected_model import SelectedModel
from .results import RuleResults
from .rows import row_picker, voted_row

LONGEST_CONDITION = 34


@dataclass(frozen=True)
class Smoothed:
    """What is smoothed: the share of the class that a tree votes for, or a number's mean.

    `found` words the node's own value, and `given` the smoothed one, in Markdown.
    """

    index: int
    noun: str
    meaning: str
    places: int
    written: Callable[[float], str]
    found: Callable[[str, str], str]
    given: Callable[[str], str]
    unsmoothed_rule: str


def _smoothed_mean(ballots: NumberBallots, _: int) -> Smoothed:
    return Smoothed(
        index=0,
        noun="mean",
        meaning="The mean of those rows.",
        places=min(ballots.target.places + 1, 12),
        written=lambda value: text.markdown(ballots.target.text(value)),
        found=lambda value, rows: f"the mean of {rows} is {value}",
        given=lambda value: f"says {value}",
        unsmoothed_rule="equal",
    )


def _smoothed_share(ballots: Ballots, tree: int) -> Smoothed:
    name = text.markdown(quoted(ballots.target.labels[ballots.votes[tree]]))
    return Smoothed(
        index=int(ballots.votes[tree]),
        noun="share",
        meaning="The part of those rows that have the class that this tree votes for.",
        places=3,
        written="{:.1%}".format,
        found=lambda value, rows: f"{value} of {rows} had {name}",
        given=lambda value: f"gives {name} {value} of its vote",
        unsmoothed_rule="soft",
    )


SMOOTHED_VALUES: dict[str, Callable[[Any, int], Smoothed]] = {"classes": _smoothed_share, "number": _smoothed_mean}


def smoothing_panel(selected: SelectedModel, results: RuleResults) -> None:
    forest, position = selected.model, voted_row(selected, results)
    row, trees = results.rows.X.iloc[[position.value]], range(len(forest.members))
    ballots = selected.memo_for_every_rule(("ballots", position.value), lambda: row_ballots(selected.predictor, row))
    index = selected.workspace.forest_page.voted_tree.starting_at(0).among(trees)
    assert ballots.stops is not None and index.value is not None
    tree, node = forest.trees[index.value], int(ballots.stops[index.value])
    what = SMOOTHED_VALUES[forest.target.kind](ballots, index.value)
    tried = selected.workspace.forest_page.tried_smoothing.starting_at(forest.forest.smoothing.value)
    smoothing = tried.value or 0.0
    steps = selected.memo_for_every_rule(
        ("steps", index.value, node, smoothing), lambda: smoothing_steps(tree, node, what.index, smoothing)
    )

    left, right = st.columns([2, 3], gap="medium")
    with left.container(gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            row_picker(results.rows, position)
            menu("Tree", trees, index.keyed("smoothing"), lambda each: f"Tree {each + 1}", width=130)
        st.markdown(_outcome(steps, what, smoothing))
        if len(steps) > 1:
            st.markdown(_last_step(steps, what.places, smoothing))
        options = sorted({*SMOOTHINGS, forest.forest.smoothing.value})
        st.select_slider("Try another smoothing, for this sum only", options, format_func="{:g}".format, **tried.bind())
        st.caption(f"{_source(selected)} 0 is {what.unsmoothed_rule} voting.")
    with right:
        _table(tree, steps, what)


def _outcome(steps: pd.DataFrame, what: Smoothed, smoothing: float) -> str:
    leaf = steps.iloc[-1]
    rows = f"{leaf['weight']:,.6g} training row{'' if leaf['weight'] == 1 else 's'}"
    how = "Few rows can mislead, so each step down counts only in part" if smoothing else "Nothing is smoothed"
    own, smoothed = (f"**{what.written(leaf[name])}**" for name in ("share", "value"))
    return f"Where this row stops, {what.found(own, rows)}. {how}, and the tree {what.given(smoothed)}."


def _last_step(steps: pd.DataFrame, places: int, smoothing: float) -> str:
    (above, before), (own, after) = steps[["share", "value"]].tail(2).map(f"{{:.{places}f}}".format).to_numpy()
    above = f"({above})" if above.startswith("-") else above
    change = rf"\dfrac{{{own} - {above}}}{{1 + {smoothing:g} / {steps['weight'].iloc[-2]:.8g}}}"
    return f"The last step: ${before} + {change} = {after}$"


def _source(selected: SelectedModel) -> str:
    smoothing = selected.model.forest.smoothing
    if not smoothing.was_chosen:
        return "This model's file holds no smoothing, so it uses 0."
    return f"This forest uses {smoothing.value:g}, which did best on rows that its trees had not seen."


def _table(tree: Tree, steps: pd.DataFrame, what: Smoothed) -> None:
    names = ["All rows", *(text.shortened(path_text(tree, node, 1), LONGEST_CONDITION) for node in steps.index[1:])]
    column, digits, noun = st.column_config.NumberColumn, f"%,.{what.places}f", what.noun
    kept = "How much of this step's change counts: 1 / (1 + smoothing / parent's rows)."
    value = f"The parent's smoothed {noun}, plus the part kept of the change in {noun}."
    compact_table(
        steps.reset_index(drop=True).assign(step=names),
        most_rows=9,
        column_order=["step", "weight", "share", "kept", "value"],
        column_config={
            "step": "Step",
            "weight": column("Rows", help="A row that was drawn twice counts twice."),
            "share": column(noun.capitalize(), help=what.meaning, format=digits),
            "kept": column("Part kept", help=kept, format="%.3f"),
            "value": column("Smoothed", help=value, format=digits),
        },
        placeholder="",
        hide_index=True,
        alt=f"The smoothed {noun} at each node from the root to the leaf",
    )
