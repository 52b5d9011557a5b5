"""The row whose vote is shown, and the ways to another."""

import pandas as pd
import streamlit as st

from engine.display import cell_text
from engine.preparation import Rows

from ..components.tables import compact_table
from ..selected_model import SelectedModel
from ..state import Choice
from .results import RuleResults


def voted_row(selected: SelectedModel, results: RuleResults) -> Choice[int]:
    """The position, among the scored rows, of the one whose vote is shown."""
    return selected.workspace.forest_page.voted_row.starting_at(results.listed[0]).among(range(len(results.rows.y)))


def row_picker(rows: Rows, position: Choice[int]) -> None:
    """Rows go by their numbers in the table, and a number that was not scored moves on to the next that was."""
    numbers = rows.numbers

    def move_to(number: int) -> None:
        is_forwards = number > numbers[position.value]
        position.set(int(numbers.searchsorted(number) if is_forwards else numbers.searchsorted(number + 1) - 1))

    number = Choice("voted row number", lambda: int(numbers[position.value]), move_to)
    st.markdown("**Row**", width="content")
    st.number_input("Row", int(numbers[0]), int(numbers[-1]), label_visibility="collapsed", width=125, **number.bind())


def step_buttons(selected: SelectedModel, results: RuleResults) -> int:
    """Draw Previous and Next, and return the row's index among the listed ones, or -1."""
    position, listed = voted_row(selected, results), results.listed

    def index() -> int:
        return listed.index(position.value) if position.value in listed else -1

    def move(by: int) -> None:
        position.set(listed[min(max(index() + by, 0), len(listed) - 1)])

    at = index()
    st.button("Previous", "previous", on_click=move, args=(-1,), icon=":material/chevron_left:", disabled=at <= 0)
    looks: dict = {"icon": ":material/chevron_right:", "type": "primary" if results.disputed else "secondary"}
    st.button("Next", "next", on_click=move, args=(1,), disabled=at == len(listed) - 1, **looks)
    return at


def row_menu(selected: SelectedModel, results: RuleResults) -> None:
    position = voted_row(selected, results)
    row = results.rows.X.iloc[[position.value]].astype(object).iloc[0]
    with st.popover("This row, or another", type="tertiary"):
        with st.container(horizontal=True, vertical_alignment="center"):
            row_picker(results.rows, position)
        compact_table(
            pd.DataFrame({"Column": row.index, "Value": list(map(cell_text, row))}),
            most_rows=10,
            hide_index=True,
            width=340,
            alt="This row's value in each column",
        )
