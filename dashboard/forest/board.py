"""One row's vote as HTML: each rule's sums side by side, over the trees that voted for each class."""

from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd

from engine.models import Ballots
from engine.rendering import MOST_WRITTEN_OUT, class_colours, class_name, vote_sum, weight_texts
from engine.voting import VOTING_RULES
from engine.wording import counted

from ..components.assets import TEMPLATES

MOST_IN_A_BAR = 100  # more trees than this are drawn as one block


def board_html(ballots: Ballots, rules: Iterable[str], origins: Sequence[str] = (), actual: int | None = None) -> str:
    """With `origins`, which say where each of the forest's weights comes from, the voters are listed.

    `actual` is the row's class. Imagined trees have no row, and cannot be opened.
    """
    sums = [_sum(ballots, rule, actual) for rule in rules]
    return TEMPLATES.get_template("forest/board.html").render(
        rules=sums,
        groups=_groups(ballots, origins) if origins else [],
        are_listed=len(ballots.votes) <= MOST_WRITTEN_OUT,
        are_real=actual is not None,
        is_rounded=any("≈" in line["sum"] for each in sums for line in each["lines"]),
    )


def _class(ballots: Ballots, index: int) -> dict[str, str]:
    return {"name": class_name(ballots, index), "colour": class_colours(len(ballots.target))[index]}


def _sum(ballots: Ballots, name: str, actual: int | None) -> dict[str, Any]:
    rule, written, totals = VOTING_RULES[name], vote_sum(ballots, name), ballots.totals.loc[name].to_numpy()
    is_by_tree = rule.values == "votes" and len(ballots.votes) <= MOST_IN_A_BAR
    lines = []
    for index, line in written.lines.items():
        parts = ballots.weights[name][ballots.votes == index] if is_by_tree else [totals[index]]
        widths = [round(100 * part / (totals.max() or 1), 2) for part in parts]
        lines.append(_class(ballots, index) | {"sum": line, "parts": widths})
    is_right = None if actual is None else written.winner == actual
    return {"name": name, "meaning": rule.meaning, "lines": lines, "outcome": written.outcome, "is_right": is_right}


def _groups(ballots: Ballots, origins: Sequence[str]) -> list[dict[str, Any]]:
    weights = pd.Series(weight_texts(ballots), ballots.weights.index)
    return [
        _class(ballots, index)
        | {"count": counted(len(group), "tree"), "trees": [(tree, origins[tree], each) for tree, each in group.items()]}
        for index, group in weights.groupby(ballots.votes)
    ]
