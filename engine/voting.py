"""The voting rules. Menus, links, flags, charts and checks all list them from `VOTING_RULES`."""

from dataclasses import dataclass

from .errors import InputError


@dataclass(frozen=True)
class VotingRule:
    name: str
    meaning: str
    colour: str
    dash: str
    symbol: str

    @property
    def title(self) -> str:
        return self.name.capitalize()


VOTING_RULES = {
    rule.name: rule
    for rule in (
        VotingRule("majority", "Each tree has one vote.", "#7f8c9b", "solid", "circle"),
        VotingRule("performance", "A tree's say is its accuracy.", "#1f9582", "dash", "square"),
        VotingRule("entropy", "A tree's say is the uncertainty that it removes.", "#8c64dc", "dashdot", "diamond"),
        VotingRule("soft", "Each tree splits its vote as its leaf's rows are split.", "#e0566b", "dot", "triangle-up"),
    )
}


def voting_rule(name: object) -> VotingRule:
    """The rule of this name. Any other name is an error."""
    if not isinstance(name, str) or name not in VOTING_RULES:
        raise InputError(f"voting must be one of {', '.join(map(repr, VOTING_RULES))}, not {name!r}.")
    return VOTING_RULES[name]
