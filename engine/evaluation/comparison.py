"""The voting rules side by side, and whether their differences are more than chance."""

from dataclasses import dataclass

import pandas as pd

from ..display import Displayable, Displayed
from ..metrics import mcnemar_p, wilson_interval
from ..voting import MAJORITY, PERFORMANCE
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
    """What performance voting changed against majority voting and whether that is chance; then the other rules."""
    right, changed, n_rows = results.right, results.changed.sum(), len(results.actual)
    if not changed.any():
        return f"The rules agree on {'the one row' if n_rows == 1 else f'all {n_rows:,} rows'}."
    tests = {rule: significance(right, MAJORITY.name, rule) for rule in right if rule != MAJORITY.name}
    first = _changes(tests[PERFORMANCE.name], int(changed[PERFORMANCE.name]), n_rows)
    return " ".join([first, *_others(tests)])


def _changes(test: Significance, n_changed: int, n_rows: int) -> str:
    answers = f"of majority voting's {counted(n_rows, 'answer')}"
    if not n_changed:
        return f"{PERFORMANCE.title} voting changes none {answers}."
    return f"{PERFORMANCE.title} voting changes {n_changed:,} {answers}: {test.changes}. {test.sentence}"


def _others(tests: dict[str, Significance]) -> list[str]:
    if not any(test.is_clear for test in tests.values()):
        return ["No rule is clearly better or worse."]
    clear = {rule: test for rule, test in tests.items() if test.is_clear and rule != PERFORMANCE.name}
    groups = {
        "better": [rule for rule, test in clear.items() if test.fixed > test.broken],
        "worse": [rule for rule, test in clear.items() if test.fixed < test.broken],
    }
    return [
        f"{listed(rules).capitalize()} voting {'is' if len(rules) == 1 else 'are'} clearly {how} than majority voting."
        for how, rules in groups.items()
        if rules
    ]
