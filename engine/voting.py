"""The voting rules. Menus, links, flags, charts and checks all list them from a target's `rules`.

Under any rule, a row's total is the sum over the trees of the tree's weight times the values of the row's node.
Nothing slow is imported here, so that the command line can name the rules at once.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal, Protocol

from .arguments import check_choice

if TYPE_CHECKING:
    from .arrays import Array


class Scores(Protocol):
    """What is measured of each tree, on rows that it did not learn from."""

    @property
    def accuracy(self) -> Array: ...

    @property
    def information(self) -> Array: ...

    @property
    def precision(self) -> Array: ...


@dataclass(frozen=True)
class VotingRule:
    """One way to count a forest's votes. `colour`, `dash` and `symbol` are its line in a chart, in Plotly's words."""

    name: str
    meaning: str
    colour: str  # not one of the first classes' colours
    dash: str
    symbol: str
    # The score of each tree that becomes its weight. Without one, every tree weighs 1.
    score: Callable[[Scores], Array] | None = None
    # The table of node values that is added up: a whole vote, the class shares or the mean, or those smoothed.
    values: Literal["votes", "shares", "smoothed shares", "means", "smoothed means"] = "votes"

    @property
    def is_smoothed(self) -> bool:
        return self.values.startswith("smoothed")

    @property
    def title(self) -> str:
        return self.name.capitalize()


MAJORITY = VotingRule("majority", "Each tree has one vote.", colour="#7f8c9b", dash="solid", symbol="circle")
PERFORMANCE = VotingRule(
    "performance",
    "A tree's vote counts as much as its accuracy.",
    colour="#1f9582",
    dash="dash",
    symbol="square",
    score=lambda scores: scores.accuracy,
)
ENTROPY = VotingRule(
    "entropy",
    "A tree's vote counts as much as the share of the uncertainty about the class that its answer removes.",
    colour="#8c64dc",
    dash="dashdot",
    symbol="diamond",
    score=lambda scores: scores.information,
)
SOFT = VotingRule(
    "soft",
    "Each tree splits its vote as its leaf's rows are split among the classes.",
    colour="#e0566b",
    dash="dot",
    symbol="triangle-up",
    values="shares",
)
SMOOTHED = VotingRule(
    "smoothed",
    "Each tree splits its vote among the classes, and trusts a small leaf less than the larger groups above it.",
    colour="#b8860b",
    dash="longdash",
    symbol="star",
    values="smoothed shares",
)

VOTING_RULES = {rule.name: rule for rule in (MAJORITY, PERFORMANCE, ENTROPY, SOFT, SMOOTHED)}

# The rules for a numeric target. Each looks as its counterpart for classes does.
EQUAL = replace(MAJORITY, name="equal", meaning="The answer is the plain mean of the trees' answers.", values="means")
AVERAGING_RULES = {
    rule.name: rule
    for rule in (
        EQUAL,
        replace(
            PERFORMANCE,
            meaning="A tree's answer counts as much as 1 over its mean squared error.",
            score=lambda scores: scores.precision,
            values="means",
        ),
        replace(
            SMOOTHED,
            meaning="The trees count equally, and each trusts a small leaf less than the larger groups above it.",
            values="smoothed means",
        ),
    )
}


def voting_rule(name: object, rules: dict[str, VotingRule]) -> VotingRule:
    """The rule of this name. Any other name is an error."""
    return rules[check_choice("voting", name, rules)]
