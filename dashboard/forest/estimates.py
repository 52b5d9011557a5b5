"""The first tab for a number: the rules' errors side by side, and then one row's trees as dots, with their sums."""

import streamlit as st

from engine.models import NumberBallots
from engine.rendering import error_origins
from engine.voting import PERFORMANCE, SMOOTHED

from .. import text
from ..components.presenting import presenting
from ..panels.ballots import ballot_chart, ballot_totals, tree_picker
from ..selected_model import SelectedModel
from .results import RuleResults
from .rows import row_menu, row_name, step_buttons, voted_row
from .scoreboard import scoreboard
from .tree_weight import tree_weight_dialog


def estimates_panel(shown: SelectedModel, results: RuleResults) -> None:
    scoreboard(shown, results, list(shown.target.rules))
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        _row_bar(shown, results)
        row_menu(shown, results)
    _estimate(shown, results)


def estimates_presentation(shown: SelectedModel, results: RuleResults) -> None:
    with presenting(shown.workspace) as bar:
        with bar:
            _row_bar(shown, results)
        _estimate(shown, results, height=330)


def _row_bar(shown: SelectedModel, results: RuleResults) -> None:
    at, position = step_buttons(shown, results), voted_row(shown, results).value
    if at < 0 or not results.disputed:
        which = "Equal and performance voting agree on it."
    elif at:
        which = f"It is number {at + 1:,} by the gap between equal and performance voting."
    else:
        which = "It has the widest gap between equal and performance voting."
    actual = text.markdown(results.judge.text(results.votes.actual[position]))
    st.markdown(f"**{row_name(results.rows, position)} is really {actual}.** {which}", width="stretch")


def _estimate(shown: SelectedModel, results: RuleResults, height: int = 150) -> None:
    scored, position, rule = results.scored, voted_row(shown, results).value, shown.choices.voting.value
    ballots, records = shown.memo_for_every_rule(
        ("vote", position), lambda: (scored.ballots(position), scored.records(position))
    )
    assert isinstance(ballots, NumberBallots)
    opened = shown.workspace.forest_page.opened_tree.among(ballots.answers.index.tolist())
    ballot_chart(ballots, rule, "dots", opened, float(results.votes.actual[position]), height)
    sums, picker = st.columns([7, 3])
    with sums:
        ballot_totals(ballots)
    with picker.container(gap="xxsmall"):
        tree_picker(ballots, opened, rule)
        st.caption(f"Each dot is a tree under {rule} voting. Click to open it.")
    if (tree := opened.value) is not None:
        origin = error_origins(records, scored.weight_source, ballots.target)[tree]
        own, smoothed = (
            ballots.target.text(each) for each in ballots.answers.loc[tree, [PERFORMANCE.name, SMOOTHED.name]]
        )
        said = f"This row's leaf has a mean of {own}" + ("." if own == smoothed else f", or {smoothed} once smoothed.")
        weighed = f"{origin}, so it weighs {ballots.weights.loc[tree, PERFORMANCE.name]:.3g}"
        stop = int(ballots.stops[ballots.answers.index.get_loc(tree)])
        tree_weight_dialog(shown, results, position, opened, weighed, stop, said)
