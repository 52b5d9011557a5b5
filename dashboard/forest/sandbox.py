"""The sandbox: imagined trees, whose accuracies and votes can be edited."""

import pandas as pd
import streamlit as st

from engine.errors import MAX_TREES
from engine.models import Ballots, typed_ballots
from engine.voting import VOTING_RULES

from ..components.presenting import present_button, presenting
from ..components.tables import ROW_HEIGHT, fitted_height
from ..components.vote_board import vote_board
from ..failures import failures_shown
from ..frame import set_context_line
from ..practice.panel import practice_link
from ..state import Workspace, widget_state
from ..state.choice import editor_key
from ..state.page_choices import TEN_TREES, ImaginedTrees
from .board import board_html
from .teaching import teaching_button

CLASSES = ("A", "B", "C", "D")
NEW_TREE = (50.0, "A")
CREDIT = "The ten trees are from Baines, Chung and Raval, “Random Forest Classification Algorithm”, 2020."


def sandbox_panel(workspace: Workspace, offers_forests: bool) -> None:
    set_context_line("**Imagined trees**, voting on one row · No table")
    if workspace.shared.is_presenting.value:
        _presentation(workspace)
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        headline = st.container()
        present_button(workspace)
    left, right = st.columns([2, 3], gap="medium")
    with left.container(gap="xsmall"):
        trees = _editor(workspace)
        st.caption(f"Change any accuracy or vote. {CREDIT}")
    with right, failures_shown():
        ballots = _ballots(trees)
        headline.markdown(f"##### {_answers(ballots)}", anchors=False)
        vote_board(board_html(ballots, ballots.totals.index))
        with st.container(horizontal=True, vertical_alignment="center"):
            if offers_forests:
                teaching_button(workspace, "Find a real forest where they differ")
            practice_link(workspace, "vote")


def _presentation(workspace: Workspace) -> None:
    trees = workspace.forest_page.sandbox.value
    with presenting(workspace) as bar, failures_shown():
        ballots = _ballots(trees)
        bar.markdown(f"**{_answers(ballots)}**")
        origins = [f"right {accuracy:g}% of the time" for accuracy, _ in trees]
        vote_board(board_html(ballots, ballots.totals.index, origins))
        st.caption(CREDIT)


def _ballots(trees: ImaginedTrees) -> Ballots:
    table = pd.DataFrame(trees, columns=["accuracy", "vote"])
    return typed_ballots(table["vote"], table["accuracy"] / 100, CLASSES)


def _answers(ballots: Ballots) -> str:
    rules = ballots.totals.index
    return " ".join(f"{VOTING_RULES[rule].title} voting says {CLASSES[ballots.winner(rule)]}." for rule in rules)


def _editor(workspace: Workspace) -> ImaginedTrees:
    sandbox = workspace.forest_page.sandbox
    trees = sandbox.value
    shown = pd.DataFrame(trees, pd.RangeIndex(1, len(trees) + 1, name="Tree"), ["accuracy", "vote"]).reset_index()
    key = editor_key(f"sandbox of {len(trees)}", shown)

    def take_edits() -> None:
        edits = {int(row): edit for row, edit in widget_state(key)["edited_rows"].items()}
        rows = (row | edits.get(index, {}) for index, row in enumerate(shown.to_dict("records")))
        sandbox.set(tuple((float(row["accuracy"]), row["vote"]) for row in rows))

    st.data_editor(
        shown,
        key=key,
        on_change=take_edits,
        disabled=["Tree"],
        hide_index=True,
        row_height=ROW_HEIGHT,
        height=fitted_height(len(trees), 10),
        alt="The imagined trees' accuracies and votes",
        column_config={
            "accuracy": st.column_config.NumberColumn("Accuracy, %", min_value=0, max_value=100, required=True),
            "vote": st.column_config.SelectboxColumn("Vote", options=CLASSES, required=True),
        },
    )
    with st.container(horizontal=True, gap="xsmall"):
        st.button("Add a tree", disabled=len(trees) >= MAX_TREES, on_click=sandbox.set, args=((*trees, NEW_TREE),))
        st.button("Remove the last", disabled=len(trees) <= 1, on_click=sandbox.set, args=(trees[:-1],))
        if trees != TEN_TREES:
            st.button("Reset", type="tertiary", on_click=sandbox.set, args=(TEN_TREES,))
    return trees
