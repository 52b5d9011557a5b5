"""The voting rules side by side, and whether their differences are more than chance."""

from dataclasses import dataclass

import pandas as pd

from ..display import Displayable, Displayed
from ..voting import PERFORMANCE
from ..wording import listed
from .judges import Judge
from .significance import Significance
from .voting_results import VotingResults


@dataclass(frozen=True, eq=False, repr=False)
class VotingComparison(Displayed):
    """Both tables are indexed by rule.

    `scores` has accuracy; the rows changed, fixed and broken against majority voting; and the exact McNemar p_value.
    For a number it has mae and rmse; the rows closer and further than under equal voting; and a paired t-test's.
    `intervals` has the low and high ends of the 95% interval of the first of those figures.
    `verdict` says in words what follows, after Holm's correction.
    """

    scores: pd.DataFrame
    intervals: pd.DataFrame
    verdict: str
    judge: Judge

    def _parts(self) -> list[Displayable]:
        return [self.verdict, self.scores.join(self.intervals), self.judge.key]


def compare_rules(results: VotingResults) -> VotingComparison:
    judge, by_row = results.judge, results.scores
    scores = judge.table(results.answers, results.actual, by_row).rename_axis("rule")
    alone = (by_row[list(dict.fromkeys([judge.plainest, rule]))] for rule in scores.index)
    scores["p_value"] = [judge.test(pair, pair.columns[-1], results.groups).p_value for pair in alone]
    ends = [judge.interval(by_row[rule].to_numpy(), results.groups) for rule in scores.index]
    return VotingComparison(scores, pd.DataFrame(ends, scores.index, ["low", "high"]), verdict(results), judge)


def verdict(results: VotingResults) -> str:
    """What performance voting and the rule in use changed, and whether that is chance; then the other rules."""
    judge, n_rows = results.judge, len(results.actual)
    if not results.changed.any(axis=None):
        return f"The rules agree on {'the one row' if n_rows == 1 else f'all {n_rows:,} rows'}."
    tests = {rule: results.test(rule) for rule in judge.targets if rule != judge.plainest}
    told = [rule for rule in dict.fromkeys([PERFORMANCE.name, results.in_use]) if rule in tests]
    return " ".join([*(rule_verdict(results, rule) for rule in told), *_others(tests, told, judge.plainest)])


def rule_verdict(results: VotingResults, rule: str) -> str:
    """What one rule changed against the plainest, and whether that is chance."""
    judge = results.judge
    change = f"{rule.capitalize()} voting {judge.change(results.answers, results.scores, rule)}."
    return f"{change} {results.test(rule).sentence}" if results.changed[rule].any() else change


def _others(tests: dict[str, Significance], told: list[str], first: str) -> list[str]:
    if not any(test.is_clear for test in tests.values()):
        return ["No rule is clearly better or worse."]
    clear = {rule: test for rule, test in tests.items() if test.is_clear and rule not in told}
    groups = {
        "better": [rule for rule, test in clear.items() if test.is_better],
        "worse": [rule for rule, test in clear.items() if not test.is_better],
    }
    return [
        f"{listed(rules).capitalize()} voting {'is' if len(rules) == 1 else 'are'} clearly {how} than {first} voting."
        for how, rules in groups.items()
        if rules
    ]
