"""The first tab for classes: majority beside performance voting, and then one row on which they differ."""

import streamlit as st

from engine.evaluation import WeightSpread
from engine.models import Ballots, Predictor, member_weights
from engine.rendering import agreement_reason, weight_origins
from engine.voting import MAJORITY, PERFORMANCE
from engine.wording import counted

from .. import text
from ..components.presenting import presenting
from ..components.vote_board import vote_board
from ..selected_model import SelectedModel
from ..selected_row import row_name
from .board import board_html
from .results import RuleResults
from .rows import row_menu, step_buttons, voted_row
from .scoreboard import n_right, scoreboard
from .teaching import teaching_button
from .tree_weight import tree_weight_dialog

TWO_RULES = MAJORITY.name, PERFORMANCE.name


def votes_panel(selected: SelectedModel, results: RuleResults) -> None:
    rules = list(dict.fromkeys(TWO_RULES if results.is_teaching else [*TWO_RULES, selected.choices.voting.value]))
    scoreboard(selected, results, rules)
    if not results.disputed:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(_agreement(results), width="stretch")
            if selected.training:
                teaching_button(selected.workspace, "Find a forest where they differ")
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        _row_bar(selected, results)
        row_menu(selected, results)
    _vote(selected, results, rules)


def votes_presentation(selected: SelectedModel, results: RuleResults) -> None:
    with presenting(selected.workspace) as bar:
        with bar:
            _row_bar(selected, results)
        _vote(selected, results, list(TWO_RULES))
        rows = text.markdown(selected.words.count(len(results.rows.y), results.rows.name))
        scores = (f"{rule} voting is right on {n_right(results, rule)} of {rows}" for rule in TWO_RULES)
        which = "In this teaching forest," if results.is_teaching else "In all,"
        st.markdown(f"{which} {', and '.join(scores)}.")


def _agreement(results: RuleResults) -> str:
    weights = member_weights(Predictor.of(results.scored.predictor.model, PERFORMANCE.name))
    reason = agreement_reason(WeightSpread.of(weights), len(weights))
    return f"**The two rules agree on every row.** {reason}"


def _row_bar(selected: SelectedModel, results: RuleResults) -> None:
    at, listed, rows = step_buttons(selected, results), results.listed, results.rows
    position = voted_row(selected, results).value
    if at < 0:
        which = "The two rules agree on it."
    elif len(results.disputed) == 1:
        which = "It is the only row on which the two rules differ."
    elif results.disputed:
        which = f"It is {at + 1:,} of {counted(len(listed), 'row')} on which the two rules differ."
    else:
        which = f"It is number {at + 1:,} among the closest votes." if at else "It has the closest vote."
    actual = text.markdown(text.shortened(rows.y.iloc[position], 24))
    st.markdown(f"**{text.markdown(row_name(rows, position))} is really “{actual}”.** {which}", width="stretch")


def _vote(selected: SelectedModel, results: RuleResults, rules: list[str]) -> None:
    scored, position = results.scored, voted_row(selected, results).value
    forest = scored.predictor.model
    ballots, records = selected.memo_for_every_rule(
        ("vote", results.is_teaching, position, selected.policy),
        lambda: (scored.ballots(position), scored.records(position)),
    )
    assert isinstance(ballots, Ballots)
    origins = weight_origins(records, scored.weight_source, forest.options.weight_power)
    opened = selected.workspace.forest_page.opened_tree.among(range(len(forest.trees)))
    vote_board(board_html(ballots, rules, origins, int(results.votes.actual[position])), opened.set)
    if opened.value is not None:
        tree_weight_dialog(selected, results, position, opened, origins[opened.value])
