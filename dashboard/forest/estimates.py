"""The first tab for a number: the rules' errors side by side, and then one row's trees as dots, with their sums."""

import streamlit as st

from engine.models import NumberBallots
from engine.rendering import error_origins
from engine.voting import PERFORMANCE, SMOOTHED

from .. import text
from ..components.presenting import presenting
from ..panels.ballots import ballot_chart, ballot_totals, tree_picker
from ..selected_model import SelectedModel
from ..selected_row import row_name
from .results import RuleResults
from .rows import row_menu, step_buttons, voted_row
from .scoreboard import scoreboard
from .tree_weight import tree_weight_dialog


def estimates_panel(selected: SelectedModel, results: RuleResults) -> None:
    scoreboard(selected, results, list(selected.target.rules))
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        _row_bar(selected, results)
        row_menu(selected, results)
    _estimate(selected, results)


def estimates_presentation(selected: SelectedModel, results: RuleResults) -> None:
    with presenting(selected.workspace) as bar:
        with bar:
            _row_bar(selected, results)
        _estimate(selected, results, height=330)


def _row_bar(selected: SelectedModel, results: RuleResults) -> None:
    at, position = step_buttons(selected, results), voted_row(selected, results).value
    if at < 0 or not results.disputed:
        which = "Equal and performance voting agree on it."
    elif at:
        which = f"It is number {at + 1:,} by the gap between equal and performance voting."
    else:
        which = "It has the widest gap between equal and performance voting."
    actual = text.markdown(results.judge.text(results.votes.actual[position]))
    st.markdown(f"**{text.markdown(row_name(results.rows, position))} is really {actual}.** {which}", width="stretch")


def _estimate(selected: SelectedModel, results: RuleResults, height: int = 150) -> None:
    scored, position, rule = results.scored, voted_row(selected, results).value, selected.choices.voting.value
    ballots, records = selected.memo_for_every_rule(
        ("vote", position), lambda: (scored.ballots(position), scored.records(position))
    )
    assert isinstance(ballots, NumberBallots)
    opened = selected.workspace.forest_page.opened_tree.among(ballots.answers.index.tolist())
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
        tree_weight_dialog(selected, results, position, opened, weighed, stop, said)
