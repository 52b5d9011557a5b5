"""The voting rules side by side, and whether their differences are more than chance."""

from dataclasses import dataclass

import pandas as pd

from ..display import Displayable, Displayed
from ..metrics import mcnemar_p, wilson_interval
from ..voting import MAJORITY, PERFORMANCE, VOTING_RULES
from ..wording import counted, listed
from .significance import Significance, significance
from .voting_results import VotingResults

KEY = (
    "Rows that are changed, fixed (now right) and broken (now wrong) are counted against majority voting. "
    "Each p_value is of one comparison alone. From low to high is the accuracy's 95% interval."
)


@dataclass(frozen=True, eq=False, repr=False)
class VotingComparison(Displayed):
    """Both tables are indexed by rule.

    `scores` has accuracy; the rows changed, fixed and broken against majority voting; and the exact McNemar p_value.
    `intervals` has the low and high ends of each accuracy's 95% Wilson interval.
    `verdict` says in words what follows, after Holm's correction.
    """

    scores: pd.DataFrame
    intervals: pd.DataFrame
    verdict: str

    def _parts(self) -> list[Displayable]:
        return [self.verdict, self.scores.join(self.intervals), KEY]


def compare_rules(results: VotingResults) -> VotingComparison:
    right = results.right
    scores = pd.DataFrame(
        {
            "accuracy": right.mean(),
            "changed": results.changed.sum(),
            "fixed": right[~right[MAJORITY.name]].sum(),
            "broken": (~right[right[MAJORITY.name]]).sum(),
        }
    ).rename_axis("rule")
    scores["p_value"] = list(map(mcnemar_p, scores["fixed"], scores["broken"]))
    intervals = pd.DataFrame([wilson_interval(n, len(right)) for n in right.sum()], scores.index, ["low", "high"])
    return VotingComparison(scores, intervals, verdict(results))


def verdict(results: VotingResults) -> str:
    """What performance voting and the rule in use changed, and whether that is chance; then the other rules."""
    right, n_rows = results.right, len(results.actual)
    if not results.changed.any(axis=None):
        return f"The rules agree on {'the one row' if n_rows == 1 else f'all {n_rows:,} rows'}."
    tests = {rule: significance(right, MAJORITY.name, rule) for rule in right if rule != MAJORITY.name}
    told = [rule for rule in dict.fromkeys([PERFORMANCE.name, results.in_use]) if rule in tests]
    return " ".join([*(rule_verdict(results, rule) for rule in told), *_others(tests, told)])


def rule_verdict(results: VotingResults, rule: str) -> str:
    """What one rule changed against majority voting, and whether that is chance."""
    title, n_changed = VOTING_RULES[rule].title, int(results.changed[rule].sum())
    answers = f"of majority voting's {counted(len(results.actual), 'answer')}"
    if not n_changed:
        return f"{title} voting changes none {answers}."
    test = significance(results.right, MAJORITY.name, rule)
    return f"{title} voting changes {n_changed:,} {answers}: {test.changes}. {test.sentence}"


def _others(tests: dict[str, Significance], told: list[str]) -> list[str]:
    if not any(test.is_clear for test in tests.values()):
        return ["No rule is clearly better or worse."]
    clear = {rule: test for rule, test in tests.items() if test.is_clear and rule not in told}
    groups = {
        "better": [rule for rule, test in clear.items() if test.fixed > test.broken],
        "worse": [rule for rule, test in clear.items() if test.fixed < test.broken],
    }
    return [
        f"{listed(rules).capitalize()} voting {'is' if len(rules) == 1 else 'are'} clearly {how} than majority voting."
        for how, rules in groups.items()
        if rules
    ]
