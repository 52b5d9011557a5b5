"""The first tab: majority beside performance voting, and then one row on which they differ, with its sums."""

import pandas as pd
import streamlit as st

from engine.display import cell_text
from engine.preparation import Rows
from engine.rendering import agreement_reason, weight_origins
from engine.voting import MAJORITY, PERFORMANCE
from engine.wording import counted

from .. import text
from ..components.presenting import presenting
from ..components.tables import ROW_HEIGHT, fitted_height
from ..components.vote_board import vote_board
from ..selected_model import SelectedModel
from .board import board_html
from .results import RuleResults, row_picker, voted_row
from .scoreboard import right_on, scoreboard
from .teaching import teaching_button
from .tree_weight import tree_weight_dialog

TWO_RULES = MAJORITY.name, PERFORMANCE.name


def votes_panel(shown: SelectedModel, results: RuleResults) -> None:
    rules = list(dict.fromkeys(TWO_RULES if results.is_teaching else [*TWO_RULES, shown.choices.voting.value]))
    scoreboard(shown, results, rules)
    if not results.disputed:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(_agreement(results), width="stretch")
            if shown.training:
                teaching_button(shown.workspace, "Find a forest where they differ")
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        _row_bar(shown, results)
        with st.popover("This row, or another", type="tertiary"):
            with st.container(horizontal=True, vertical_alignment="center"):
                row_picker(results.rows, position := voted_row(shown, results))
            _values(results.rows, position.value)
    _vote(shown, results, rules)


def votes_presentation(shown: SelectedModel, results: RuleResults) -> None:
    with presenting(shown.workspace) as bar:
        with bar:
            _row_bar(shown, results)
        _vote(shown, results, list(TWO_RULES))
        scores = (f"{rule} voting is {right_on(results, rule)}" for rule in TWO_RULES)
        which = "In this teaching forest," if results.is_teaching else "In all,"
        st.markdown(f"{which} {', and '.join(scores)}.")


def _agreement(results: RuleResults) -> str:
    reason = agreement_reason(results.spreads[PERFORMANCE.name], len(results.scored.predictor.model.trees))
    return f"**The two rules agree on every row.** {reason}"


def _row_bar(shown: SelectedModel, results: RuleResults) -> None:
    """Draw Previous and Next, and say which row this is."""
    position, listed, rows = voted_row(shown, results), results.listed, results.rows

    def index() -> int:
        return listed.index(position.value) if position.value in listed else -1

    def move(by: int) -> None:
        position.set(listed[min(max(index() + by, 0), len(listed) - 1)])

    at = index()
    st.button("Previous", "previous", on_click=move, args=(-1,), icon=":material/chevron_left:", disabled=at <= 0)
    looks: dict = {"icon": ":material/chevron_right:", "type": "primary" if results.disputed else "secondary"}
    st.button("Next", "next", on_click=move, args=(1,), disabled=at == len(listed) - 1, **looks)
    if at < 0:
        which = "The two rules agree on it."
    elif len(results.disputed) == 1:
        which = "It is the only row on which the two rules differ."
    elif results.disputed:
        which = f"It is {at + 1:,} of {counted(len(listed), 'row')} on which the two rules differ."
    else:
        which = f"It is number {at + 1:,} among the closest votes." if at else "It has the closest vote."
    number, *identifier = rows.keys().iloc[[position.value]].astype(object).iloc[0]
    name = f"Row {number}" + "".join(f" ({text.markdown(text.shortened(each, 24))})" for each in identifier)
    actual = text.markdown(text.shortened(rows.y.iloc[position.value], 24))
    st.markdown(f"**{name} is really “{actual}”.** {which}", width="stretch")


def _vote(shown: SelectedModel, results: RuleResults, rules: list[str]) -> None:
    scored, position = results.scored, voted_row(shown, results).value
    forest = scored.predictor.model
    ballots, records = shown.memo_for_every_rule(
        ("vote", results.is_teaching, position), lambda: (scored.ballots(position), scored.records(position))
    )
    origins = weight_origins(records, scored.weight_source, forest.options.weight_power)
    opened = shown.workspace.forest_page.opened_tree.among(range(len(forest.trees)))
    vote_board(board_html(ballots, rules, origins, int(results.votes.actual[position])), opened.set)
    if opened.value is not None:
        tree_weight_dialog(shown, results, position, opened, origins[opened.value])


def _values(rows: Rows, position: int) -> None:
    row = rows.X.iloc[[position]].astype(object).iloc[0]
    st.dataframe(
        pd.DataFrame({"Column": row.index, "Value": list(map(cell_text, row))}),
        hide_index=True,
        width=340,
        row_height=ROW_HEIGHT,
        height=fitted_height(len(row), 10),
        alt="This row's value in each column",
    )
