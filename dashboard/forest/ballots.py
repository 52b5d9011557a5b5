"""One row's ballots as a piece of any page: the bars, a way to pick a tree, and the totals under each rule."""

import pandas as pd
import streamlit as st

from engine.forests import Ballots

from .. import text
from ..components.tables import ROW_HEIGHT, fitted_height
from ..figures.ballots import ballot_bars
from ..figures.style import CONFIG
from ..state import Choice, widget_state

MOST_CLASSES = 4


def ballot_chart(ballots: Ballots, rule: str, key: str, picked: Choice[int | None] | None = None) -> None:
    """With `picked`, a click on a bar sets it to that tree, counted from 0."""
    figure = ballot_bars(ballots, rule, picked.value if picked else None)
    winner = ballots.totals.columns[ballots.winner(rule)]
    alt = f"A bar for each tree, grouped by its vote and as tall as its weight. Under {rule} voting, {winner} wins."
    if picked is None:
        st.plotly_chart(figure, key=key, alt=alt, config=CONFIG)
        return
    # A new key clears the chart's own selection, which would otherwise make the next click on that bar unpick it.
    key = f"{key}-{picked.value}"

    def clicked() -> None:
        for point in widget_state(key)["selection"]["points"]:
            if point.get("customdata"):
                picked.set(point["customdata"][0])

    st.plotly_chart(figure, key=key, alt=alt, config=CONFIG, on_select=clicked, selection_mode="points")


def tree_picker(ballots: Ballots, picked: Choice[int | None]) -> None:
    """The keyboard's way to a bar."""
    names = [text.shortened(name, 24) for name in ballots.totals.columns]
    labels = [
        f"Tree {tree + 1}: {names[vote]}{' (shuffled)' * shuffled}"
        for tree, (vote, shuffled) in enumerate(zip(ballots.votes.tolist(), ballots.shuffled.tolist(), strict=True))
    ]
    st.selectbox(
        "Tree",
        range(len(labels)),
        index=None,
        format_func=labels.__getitem__,
        placeholder="Click a bar, or pick a tree",
        label_visibility="collapsed",
        width=230,
        **picked.bind(),
    )


def ballot_totals(ballots: Ballots) -> None:
    """Each rule's answer, and its totals for the classes that did best."""
    totals, classes = ballots.totals, ballots.totals.columns
    answers = [f"{classes[ballots.winner(rule)]}{' (tie)' * ballots.is_tied(rule)}" for rule in totals.index]
    table = pd.DataFrame({"rule": totals.index.str.capitalize(), "answer": answers})
    columns = {"rule": st.column_config.TextColumn("Rule"), "answer": st.column_config.TextColumn("Answer")}
    shown = ballots.contenders(MOST_CLASSES)
    sums = {str(place): (f"For {classes[place]}", totals.iloc[:, place]) for place in shown}
    if (rest := totals.drop(columns=classes[shown]).sum(axis=1)).any():
        sums["rest"] = "For the rest", rest
    for name, (label, column) in sums.items():
        table[name] = [_total(value) for value in column]
        columns[name] = st.column_config.TextColumn(text.shortened(label, 24), alignment="right")
    st.dataframe(
        table,
        column_config=columns,
        hide_index=True,
        row_height=ROW_HEIGHT,
        height=fitted_height(len(table), len(table)),
        alt="Each rule's answer, and its total vote for each class",
    )
    if any(map(ballots.is_tied, totals.index)):
        st.caption("A tie goes to the first class.")


def ballot_panel(ballots: Ballots, rule: str, key: str, picked: Choice[int | None] | None = None) -> None:
    ballot_chart(ballots, rule, key, picked)
    if picked:
        tree_picker(ballots, picked)
    ballot_totals(ballots)


def _total(value: float) -> str:
    """A high power makes every weight tiny, so small totals keep their significant figures."""
    return f"{value:,.0f}" if value.is_integer() else f"{value:,.2f}" if value >= 1 else f"{value:.3g}"
