"""The rows on which the rules differ, the closest votes, and one row's ballots."""

import pandas as pd
import streamlit as st

from engine.display import cell_text
from engine.models import Ballots, row_ballots
from engine.preparation import Rows
from engine.voting import MAJORITY, VOTING_RULES
from engine.wording import counted, listed

from .. import text
from ..components.tables import ROW_HEIGHT, fitted_height, pickable_table
from ..panels.ballots import ballot_chart, ballot_totals, tree_picker
from ..selected_model import SelectedModel
from ..state import Choice
from .results import RuleResults
from .shown import open_tree


def votes_panel(shown: SelectedModel, results: RuleResults) -> None:
    position, page = voted_row(shown, results), shown.workspace.forest_page
    positions = results.listed.tolist()
    left, right = st.columns([11, 10], gap="small")
    with left:
        st.markdown(_opening(results))
        pickable_table(
            _listing(shown, results),
            shown.workspace.widget_key(f"close-votes-{page.rows_typed.value}", shown.scope),
            lambda line: position.set(positions[line]),
            hide_index=True,
            height=fitted_height(len(results.listed), 10),
            column_config={
                "row": "Row",
                "Lead": {"help": "How many more trees voted for the leading class than for the runner-up."},
                "Disagree": {"help": "The rules whose answer is not majority voting's."},
            },
            alt="The rows on which the rules differ, then the closest votes",
        )
    with right.container(gap="xsmall"):
        _ballots(shown, results.rows, position)


def voted_row(shown: SelectedModel, results: RuleResults) -> Choice[int]:
    """The position, among the scored rows, of the one whose ballots are shown."""
    return shown.workspace.forest_page.voted_row.starting_at(int(results.listed[0])).among(range(len(results.rows.y)))


def ballots_of(shown: SelectedModel, rows: Rows, position: int) -> Ballots:
    return shown.memo_for_every_rule(
        ("ballots", position), lambda: row_ballots(shown.predictor, rows.X.iloc[[position]])
    )


def row_picker(shown: SelectedModel, rows: Rows, position: Choice[int]) -> None:
    """Rows go by their numbers in the table, and a number that was not scored moves on to the next that was."""
    numbers, n_typed = rows.numbers, shown.workspace.forest_page.rows_typed

    def move_to(number: int) -> None:
        is_forwards = number > numbers[position.value]
        position.set(int(numbers.searchsorted(number) if is_forwards else numbers.searchsorted(number + 1) - 1))
        n_typed.set(n_typed.value + 1)  # this clears the list's selection, so that its row can be picked again

    number = Choice("voted row number", lambda: int(numbers[position.value]), move_to)
    st.markdown("**Row**", width="content")
    st.number_input("Row", int(numbers[0]), int(numbers[-1]), label_visibility="collapsed", width=125, **number.bind())


def _opening(results: RuleResults) -> str:
    if results.n_disputed > len(results.listed):
        return f"**The rules differ on {results.n_disputed:,} rows**; here are {len(results.listed)}. Click one."
    if results.n_disputed:
        return f"**The rules differ on {counted(results.n_disputed, 'row')}**; other close votes follow. Click one."
    return "**The rules agree**, so these are the closest votes. Click one."


def _listing(shown: SelectedModel, results: RuleResults) -> pd.DataFrame:
    at, votes, classes = results.listed, results.votes, shown.model.target.labels
    answers, actual = votes.answers.iloc[at], votes.actual[at]
    majority = answers[MAJORITY.name].to_numpy()
    columns = {
        "Actual": results.rows.y.iloc[at].astype(str).to_numpy(),
        "Lead": votes.leads[at],
        MAJORITY.title: [f"{'✓' if p == a else '✗'} {classes[p]}" for p, a in zip(majority, actual, strict=True)],
        "Disagree": [_rule_names(list(answers.columns[row])) for row in answers.to_numpy() != majority[:, None]],
    }
    keys = results.rows.keys().iloc[at].reset_index(drop=True)
    return pd.concat([keys.rename(columns={name: f"{name} (2)" for name in columns}), pd.DataFrame(columns)], axis=1)


def _rule_names(differing: list[str]) -> str:
    """The shorter of two lists, so that any number of rules fits one narrow column."""
    agreeing = [name for name in VOTING_RULES if name not in (MAJORITY.name, *differing)]
    if not agreeing:
        return "All the others"
    return f"All but {listed(agreeing)}" if len(agreeing) < len(differing) else ", ".join(differing).capitalize()


def _ballots(shown: SelectedModel, rows: Rows, position: Choice[int]) -> None:
    ballots = ballots_of(shown, rows, position.value)
    tree = shown.workspace.forest_page.voted_tree.among(range(len(ballots.votes)))
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        row_picker(shown, rows, position)
        actual = text.markdown(text.shortened(rows.y.iloc[position.value], 18))
        st.markdown(f"Actual: **{actual}**", width="stretch")
        with st.popover("Its values", type="tertiary"):
            _values(rows, position.value)
    ballot_chart(ballots, shown.choices.voting.value, "voted", tree)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        tree_picker(ballots, tree)
        # Stepping through a tree takes its training rows, which a model file does not hold.
        if shown.training and st.button("Step through it", disabled=tree.value is None):
            open_tree(shown, tree.value or 0, "grow")
        if st.button("Explore it", disabled=tree.value is None):
            open_tree(shown, tree.value or 0, "explore")
    ballot_totals(ballots)


def _values(rows: Rows, position: int) -> None:
    row = pd.concat([frame.iloc[[position]].astype(object).iloc[0] for frame in (rows.keys(), rows.X)])
    st.dataframe(
        pd.DataFrame({"Column": row.index, "Value": list(map(cell_text, row))}),
        hide_index=True,
        width=340,
        row_height=ROW_HEIGHT,
        height=fitted_height(len(row), 10),
        alt="This row's value in each column",
    )
