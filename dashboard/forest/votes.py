"""The rows on which the rules differ, the closest votes, and one row's ballots."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from engine.forests import ForestClassifier, row_ballots
from engine.preparation import Rows
from engine.wording import counted

from .. import text
from ..components.tables import ROW_HEIGHT, fitted_height, pickable_table
from ..navigation import go_to
from ..state import Choice, Workspace
from .ballots import ballot_chart, ballot_totals, tree_picker
from .contest import Contest
from .weights import sway_sentence


def votes_panel(workspace: Workspace, forest: ForestClassifier, contest: Contest) -> None:
    rows, rule = workspace.dataset.scored, workspace.voting.value
    position = workspace.forest_page.voted_row.starting_at(int(contest.listed[0])).among(range(len(rows.y)))
    left, right = st.columns(2, gap="medium")
    with left:
        st.markdown(_explanation(contest, rows, rule))
        pickable_table(
            _listing(forest, contest, rows),
            workspace.key("close-votes", "weights"),
            lambda line: position.set(int(contest.listed[line])),
            hide_index=True,
            height=fitted_height(len(contest.listed), 9),
            column_config={"Votes": {"help": "How many trees voted for the majority's class, and for the runner-up."}},
            alt="The rows on which the rules differ, then the closest votes",
        )
    with right.container(gap="xsmall"):
        _ballots(workspace, forest, rows, position)


def _explanation(contest: Contest, rows: Rows, rule: str) -> str:
    """About the rule in use or, under majority voting, the one that departs from it most."""
    if rule == "majority":
        rule = str(contest.comparison.scores["changed"].drop("majority").idxmax())
    if contest.n_disputed > len(contest.listed):
        opening = f"**The rules differ on {contest.n_disputed:,} rows**; these are the closest {len(contest.listed)}."
    elif contest.n_disputed:
        opening = f"**The rules differ on {counted(contest.n_disputed, 'row')}**, listed before other close votes."
    else:
        opening = "**No disagreement**, so these are the closest votes."
    if rule not in contest.sways:
        return f"{opening} Soft voting can differ from the majority only where leaves hold more than one class."
    if rows.name == "training" and not contest.n_disputed:
        opening += " Most trees learned from these very rows."
    return f"{opening} {sway_sentence(rule, contest.sways[rule], len(rows.y))}"


def _listing(forest: ForestClassifier, contest: Contest, rows: Rows) -> pd.DataFrame:
    """A rule's cell is empty where it agrees with the majority, so that the differences stand out."""
    listed, decisions = contest.listed, contest.decisions
    answers, actual = decisions.answers.iloc[listed], decisions.actual[listed]
    columns: dict[str, Any] = {
        "Row": rows.X.index[listed] + 1,
        "Actual": rows.y.iloc[listed].astype(str).to_numpy(),
        "Votes": [f"{a:,}–{b:,}" for a, b in zip(decisions.first[listed], decisions.second[listed], strict=True)],
    }
    for rule, places in answers.items():
        cells = [f"{'✓' if p == a else '✗'} {forest.classes_[p]}" for p, a in zip(places, actual, strict=True)]
        if (is_shown := (places != answers["majority"]) | (rule == "majority")).any():
            columns[str(rule).capitalize()] = np.where(is_shown, cells, "")
    return pd.DataFrame(columns)


def _ballots(workspace: Workspace, forest: ForestClassifier, rows: Rows, position: Choice[int]) -> None:
    row = rows.X.iloc[[position.value]]
    ballots = workspace.memo("weights", ("voted row", position.value), lambda: row_ballots(forest, row))
    tree = workspace.forest_page.voted_tree
    with st.container(horizontal=True, vertical_alignment="center"):
        _row_picker(rows, position)
        actual = text.markdown(text.shortened(rows.y.iloc[position.value], 18))
        st.markdown(f"Actual: **{actual}**", width="stretch")
        with st.popover("Its values", type="tertiary"):
            _values(row)
    ballot_chart(ballots, workspace.voting.value, "voted", tree)
    with st.container(horizontal=True, vertical_alignment="center"):
        tree_picker(ballots, tree)
        for label, page in (("Step through it", "grow"), ("Explore it", "explore")):
            if st.button(label, disabled=tree.value is None):
                workspace.shown_index.set(tree.value)
                go_to(page)  # type: ignore[arg-type]
    ballot_totals(ballots)


def _row_picker(rows: Rows, position: Choice[int]) -> None:
    """Rows go by their numbers in the table, and a number that was not scored moves on to the next that was."""
    index = rows.X.index

    def move_to(number: int) -> None:
        is_forwards = number - 1 > index[position.value]
        position.set(int(index.searchsorted(number - 1) if is_forwards else index.searchsorted(number) - 1))

    number = Choice("voted row number", lambda: int(index[position.value]) + 1, move_to)
    st.markdown("**Row**", width="content")
    st.number_input(
        "Row", int(index[0]) + 1, int(index[-1]) + 1, label_visibility="collapsed", width=125, **number.bind()
    )


def _values(row: pd.DataFrame) -> None:
    values = [("(missing)" if pd.isna(value) else str(value)) for value in row.astype(object).iloc[0]]
    st.dataframe(
        pd.DataFrame({"Column": row.columns, "Value": values}),
        hide_index=True,
        width=340,
        row_height=ROW_HEIGHT,
        height=fitted_height(len(values), 10),
        alt="This row's value in each column",
    )
