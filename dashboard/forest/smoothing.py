"""Smoothed voting for one leaf, with the numbers put in."""

from typing import Any

import pandas as pd
import streamlit as st

from engine.forests import SMOOTHINGS, smoothing_steps
from engine.models import row_ballots
from engine.rendering import way_to
from engine.trees import Tree
from engine.wording import quoted

from .. import text
from ..components.tables import ROW_HEIGHT, fitted_height
from ..selected_model import SelectedModel
from .results import RuleResults, row_picker, voted_row

LONGEST_CONDITION = 34


def smoothing_panel(shown: SelectedModel, results: RuleResults) -> None:
    forest, position = shown.model, voted_row(shown, results)
    row = results.rows.X.iloc[[position.value]]
    ballots = shown.memo_for_every_rule(("ballots", position.value), lambda: row_ballots(shown.predictor, row))
    index = shown.workspace.forest_page.voted_tree.starting_at(0).among(range(len(ballots.votes)))
    assert ballots.stops is not None and index.value is not None
    tree, vote = forest.trees[index.value], int(ballots.votes[index.value])
    node = int(ballots.stops[index.value])
    tried = shown.workspace.forest_page.tried_smoothing.starting_at(forest.forest.smoothing.value)
    smoothing = tried.value or 0.0
    steps = shown.memo_for_every_rule(
        ("steps", index.value, node, smoothing), lambda: smoothing_steps(tree, node, vote, smoothing)
    )

    left, right = st.columns([2, 3], gap="medium")
    with left.container(gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            row_picker(results.rows, position)
            trees = range(len(ballots.votes))
            looks: dict = {"format_func": lambda each: f"Tree {each + 1}", "label_visibility": "collapsed"}
            st.selectbox("Tree", trees, width=130, **looks, **index.keyed("smoothing").bind())
        st.markdown(_outcome(steps, text.markdown(quoted(forest.target.labels[vote])), smoothing))
        if len(steps) > 1:
            st.markdown(_last_step(steps, smoothing))
        options = sorted({*SMOOTHINGS, forest.forest.smoothing.value})
        st.select_slider("Try another smoothing, for this sum only", options, format_func="{:g}".format, **tried.bind())
        st.caption(_source(shown))
    with right:
        _table(tree, steps)


def _outcome(steps: pd.DataFrame, name: str, smoothing: float) -> str:
    leaf = steps.iloc[-1]
    rows = f"{leaf['weight']:,.6g} training row{'' if leaf['weight'] == 1 else 's'}"
    how = "Few rows can mislead, so each step down counts only in part" if smoothing else "Nothing is smoothed"
    return (
        f"Where this row stops, **{leaf['share']:.1%}** of {rows} had {name}. {how}, and the tree gives {name} "
        f"**{leaf['value']:.1%}** of its vote."
    )


def _last_step(steps: pd.DataFrame, smoothing: float) -> str:
    parent, leaf = steps.iloc[-2], steps.iloc[-1]
    change = rf"\dfrac{{{leaf['share']:.3f} - {parent['share']:.3f}}}{{1 + {smoothing:g} / {parent['weight']:.8g}}}"
    return f"The last step: ${parent['value']:.3f} + {change} = {leaf['value']:.3f}$"


def _source(shown: SelectedModel) -> str:
    forest = shown.model
    if not forest.forest.smoothing.was_chosen:
        return "This model's file is of an older format that holds no smoothing, so it uses 0, which is soft voting."
    value = forest.forest.smoothing.value
    return f"This forest uses {value:g}, which did best on rows that its trees had not seen. 0 is soft voting."


def _table(tree: Tree, steps: pd.DataFrame) -> None:
    names = ["All rows", *(text.shortened(way_to(tree, node, 1), LONGEST_CONDITION) for node in steps.index[1:])]

    def share(label: str, meaning: str) -> Any:
        return st.column_config.NumberColumn(label, help=meaning, format="%.3f")

    st.dataframe(
        steps.reset_index(drop=True).assign(step=names),
        column_order=["step", "weight", "share", "kept", "value"],
        column_config={
            "step": "Step",
            "weight": st.column_config.NumberColumn("Rows", help="A row that was drawn twice counts twice."),
            "share": share("Share", "The part of those rows that have the class that this tree votes for."),
            "kept": share("Part kept", "How much of this step's change counts: 1 / (1 + smoothing / parent's rows)."),
            "value": share("Smoothed", "The parent's smoothed share, plus the part kept of the change in share."),
        },
        placeholder="",
        hide_index=True,
        row_height=ROW_HEIGHT,
        height=fitted_height(len(steps), 9),
        alt="The smoothed share at each node from the root to the leaf",
    )
