"""One row's ballots as a piece of any page: the bars or dots, a way to pick a tree, and the totals under each rule."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from engine.evaluation import Judge, judge_of
from engine.models import Ballots, NumberBallots
from engine.rendering import cutoff_text, estimate_sum, mean_sum
from engine.voting import MAJORITY, VOTING_RULES
from engine.wording import listed, per_cent

from .. import text
from ..components.charts import chart
from ..components.tables import compact_table
from ..components.widgets import menu
from ..figures.ballots import ballot_bars, ballot_dots
from ..selected_model import SelectedModel
from ..state import Choice

MOST_CLASSES = 2  # unless the rules have more winners than that
CORRECTION = "The correction is the answer of a second forest, which learned what the first one misses."


def ballot_judge(selected: SelectedModel) -> Judge:
    """Each rule has its own cut-off, as on the Forest page, unless the one in use was filled from other rows."""
    judge = replace(selected, trees=None).judge
    return judge if judge.targets[selected.model.options.voting] == selected.target else judge_of(selected.target)


def ballot_chart(
    ballots: Ballots | NumberBallots,
    rule: str,
    key: str,
    picked: Choice[int | None] | None = None,
    actual: Any = None,
    height: int = 150,
) -> None:
    """With `picked`, a click on a bar or a dot sets it to that tree, counted from 0. `actual` is the row's target."""
    figure, alt = VIEWS[ballots.target.kind].chart(ballots, rule, picked.value if picked else None, actual, height)
    if picked is None:
        chart(figure, alt, key)
    else:  # a new key clears the chart's own selection, which would make the next click on that bar unpick it
        chart(figure, alt, f"{key}-{picked.value}", picked.set)


def tree_picker(ballots: Ballots | NumberBallots, picked: Choice[int | None], rule: str) -> None:
    """The keyboard's way to a bar or a dot."""
    said = VIEWS[ballots.target.kind].answers(ballots, rule)
    labels = {
        tree: f"Tree {tree + 1}: {answer}{' (shuffled)' if is_shuffled else ''}"
        for tree, answer, is_shuffled in zip(ballots.weights.index.tolist(), said, ballots.shuffled, strict=True)
    }
    menu("Tree", labels, picked, labels.__getitem__, index=None, placeholder="Open a tree", width=190)


def ballot_totals(ballots: Ballots | NumberBallots) -> None:
    """What each rule makes of the ballots."""
    VIEWS[ballots.target.kind].totals(ballots)


def _bars(ballots: Ballots, rule: str, picked: int | None, _: Any, height: int) -> tuple[go.Figure, str]:
    winner = ballots.totals.columns[ballots.winner(rule)]
    alt = f"A bar for each tree, grouped by its vote and as tall as its weight. Under {rule} voting, {winner} wins."
    return ballot_bars(ballots, rule, picked, height), alt


def _dots(ballots: NumberBallots, rule: str, picked: int | None, actual: Any, height: int) -> tuple[go.Figure, str]:
    alt = f"A dot for each tree, at its answer. Under {rule} voting: {estimate_sum(ballots, rule)}."
    return ballot_dots(ballots, rule, picked, actual, height), alt


def _votes(ballots: Ballots, _: str) -> list[str]:
    return [text.shortened(name, 24) for name in ballots.totals.columns[ballots.votes]]


def _estimates(ballots: NumberBallots, rule: str) -> list[str]:
    return list(map(ballots.target.text, ballots.answers[rule]))


def _estimate_sums(ballots: NumberBallots) -> None:
    with st.container(gap="xxsmall"):
        for name in ballots.parts.index:
            rule = ballots.target.rules[name]
            terms, _, estimate = estimate_sum(ballots, name).rpartition(" = ")
            meaning = f"{rule.meaning} {CORRECTION if ballots.is_corrected else ''}"
            st.markdown(f"**{rule.title}:** {text.markdown(terms)} = **{text.markdown(estimate)}**", help=meaning)
            if by_hand := mean_sum(ballots, name):
                st.caption(f"The mean is {text.markdown(by_hand)}")


def _class_shares(ballots: Ballots) -> None:
    """Each rule's answer, and the share of its vote that went to each of the classes that did best."""
    shares, classes = ballots.shares, ballots.totals.columns
    table = pd.DataFrame([(VOTING_RULES[rule].title, _answer(ballots, rule)) for rule in shares.index])
    table.columns = ["rule", "answer"]
    columns = {"rule": st.column_config.TextColumn("Rule"), "answer": st.column_config.TextColumn("Predicted")}
    shown = ballots.contenders(MOST_CLASSES)
    sums = {str(index): (f"For {classes[index]}", shares.iloc[:, index]) for index in shown}
    if (rest := shares.drop(columns=classes[shown]).sum(axis=1)).any():
        sums["rest"] = "The rest", rest
    for name, (label, column) in sums.items():
        table[name] = [f"{abs(share):.2%}" for share in column]
        columns[name] = st.column_config.TextColumn(text.shortened(label, 16), alignment="right")
    compact_table(
        table, column_config=columns, hide_index=True, alt="Each rule's answer, and each class's share of its vote"
    )
    differing = [rule for rule in shares.index if ballots.winner(rule) != ballots.winner(MAJORITY.name)]
    if splitting := [rule for rule in differing if VOTING_RULES[rule].values != "votes"]:
        st.caption(f"Under {listed(splitting)} voting each tree splits its vote, so the class of most trees can lose.")
    cutoffs = {rule: ballots.target_of(rule).cutoff or 0 for rule in shares.index}
    if len(set(cutoffs.values())) > 1:
        own = listed(f"{rule} {per_cent(share)}" for rule, share in cutoffs.items())
        st.caption(f"Each rule has its own cut-off: {own}.")
    elif cutoff := cutoff_text(ballots.target):
        st.caption(f"Cut-off, under every rule: {text.markdown(cutoff)}.")
    if any(map(ballots.is_tied, shares.index)):
        st.caption("A tie goes to the first class.")


def ballot_panel(
    ballots: Ballots | NumberBallots,
    rule: str,
    key: str,
    picked: Choice[int | None] | None = None,
    actual: Any = None,
) -> None:
    ballot_chart(ballots, rule, key, picked, actual)
    if picked:
        tree_picker(ballots, picked, rule)
    ballot_totals(ballots)


def _answer(ballots: Ballots, rule: str) -> str:
    name = ballots.totals.columns[ballots.winner(rule)]
    return f"{name} (tie)" if ballots.is_tied(rule) else str(name)


class _View(NamedTuple):
    """Each function takes ballots of the view's own kind."""

    chart: Callable[..., tuple[go.Figure, str]]  # with its description
    answers: Callable[[Any, str], list[str]]  # each tree's, under a rule
    totals: Callable[[Any], None]


VIEWS = {"classes": _View(_bars, _votes, _class_shares), "number": _View(_dots, _estimates, _estimate_sums)}
