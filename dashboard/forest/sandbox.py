"""The ballot sandbox: imagined trees, whose accuracies and votes can be edited."""

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from engine.errors import MAX_TREES
from engine.models import Ballots, typed_ballots
from engine.voting import VOTING_RULES

from ..components.tables import ROW_HEIGHT, fitted_height
from ..failures import failures_shown
from ..figures.ballots import ballot_bars
from ..figures.style import CONFIG
from ..practice.panel import practice_link
from ..state import Scope, Workspace, widget_state
from ..state.page_choices import TEN_TREES, ImaginedTrees

CLASSES = ("A", "B", "C", "D")
NEW_TREE = (50.0, "A")


def sandbox_panel(workspace: Workspace) -> None:
    top = st.container(horizontal=True, vertical_alignment="center", gap="xsmall")
    top.markdown(
        "Edit these imagined trees to see when their accuracies overturn the majority.  \n"
        ":gray[:small[The ten are from Baines, Chung and Raval, “Random Forest Classification Algorithm”, 2020.]]",
        width="stretch",
    )
    left, right = st.columns([2, 3], gap="medium")
    with left:
        trees = _editor(workspace, top)
    with right.container(gap="xsmall"), failures_shown():
        ballots = typed_ballots(trees["vote"], trees["accuracy"] / 100, CLASSES)
        for rule in ballots.totals.index:
            st.markdown(_outcome(ballots, rule))
            alt = f"Each imagined tree's vote and its weight under {rule} voting"
            st.plotly_chart(ballot_bars(ballots, rule, height=110), key=f"sandbox-{rule}", config=CONFIG, alt=alt)
        practice_link(workspace, "vote")


def _editor(workspace: Workspace, buttons: DeltaGenerator) -> pd.DataFrame:
    """The editor holds changes to the table that it began with, and forgets them when it leaves the screen."""
    page = workspace.forest_page
    edition, first, latest = page.sandbox_edition, page.sandbox_first, page.sandbox
    key = workspace.widget_key(f"sandbox-{edition.value}", Scope.NONE)
    if widget_state(key) is None:
        first.set(latest.value)

    def begin_with(trees: ImaginedTrees) -> None:
        latest.set(trees)
        edition.set(edition.value + 1)

    edited = st.data_editor(
        pd.DataFrame(
            first.value, pd.RangeIndex(1, len(first.value) + 1, name="Tree"), ["accuracy", "vote"]
        ).reset_index(),
        key=key,
        num_rows="delete",
        disabled=["Tree"],
        hide_index=True,
        row_height=ROW_HEIGHT,
        height=fitted_height(len(first.value), 10),
        alt="The imagined trees' accuracies and votes",
        column_config={
            "accuracy": st.column_config.NumberColumn("Accuracy, %", min_value=0, max_value=100, required=True),
            "vote": st.column_config.SelectboxColumn("Vote", options=CLASSES, required=True),
        },
    )
    trees = tuple(zip(edited["accuracy"].tolist(), edited["vote"].tolist(), strict=True))
    latest.set(trees)
    if len(trees) != len(first.value):  # so that the trees are numbered afresh, as they are in the charts
        begin_with(trees)
        st.rerun()
    with buttons:  # at the far side of the page, since the table's toolbar floats above its corner
        more = (*trees, NEW_TREE)
        st.button("Add a tree", disabled=len(trees) >= MAX_TREES, on_click=begin_with, args=(more,))
        st.button("Remove the last", disabled=len(trees) <= 1, on_click=begin_with, args=(trees[:-1],))
        st.button("Reset", type="tertiary", on_click=begin_with, args=(TEN_TREES,))
    return edited


def _outcome(ballots: Ballots, rule: str) -> str:
    totals = ballots.totals.loc[rule].iloc[ballots.contenders(len(CLASSES))].sort_values(ascending=False)
    score = " to ".join(f"{total:g}" for total in totals)
    tie = " A tie goes to the first class." if ballots.is_tied(rule) else ""
    return f"**{VOTING_RULES[rule].title} voting says {CLASSES[ballots.winner(rule)]}**, by {score}.{tie}"
