"""The voting rules side by side, and whether their differences are more than chance."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from ..errors import InputError
from ..forests import ForestClassifier
from ..metrics import mcnemar_p, wilson_interval
from ..voting import MAJORITY, PERFORMANCE
from ..wording import counted, listed
from .decisions import Decisions, decide
from .significance import Significance, significance

KEY = (
    "Rows that are changed, fixed (now right) and broken (now wrong) are counted against majority voting. "
    "Each p_value is of one comparison alone. From low to high is the accuracy's 95% interval."
)


@dataclass(frozen=True, eq=False)
class VotingComparison:
    """Both tables are indexed by rule.

    `scores` has accuracy; the rows changed, fixed and broken against majority voting; and the exact McNemar p_value.
    `intervals` has the low and high ends of each accuracy's 95% Wilson interval.
    `verdict` says in words what follows, after Holm's correction.
    """

    scores: pd.DataFrame
    intervals: pd.DataFrame
    verdict: str

    def _parts(self) -> list[str | pd.DataFrame]:
        return [self.verdict, self.scores.join(self.intervals), KEY]

    def __repr__(self) -> str:
        from ..rendering.notebook import parts_text

        return parts_text(*self._parts())

    def _repr_html_(self) -> str:
        from ..rendering.notebook import parts_html

        return parts_html(*self._parts())


def compare_voting(forest: ForestClassifier, X: Any, y: Any) -> VotingComparison:
    """Score every voting rule on rows that the forest did not learn from: `scores`, `intervals` and a `verdict`."""
    if not isinstance(forest, ForestClassifier):
        raise InputError(f"Only a ForestClassifier has voting rules to compare, and this is {type(forest).__name__}.")
    return compare(decide(forest, X, y))


def compare(decisions: Decisions) -> VotingComparison:
    right = decisions.right
    scores = pd.DataFrame(
        {
            "accuracy": right.mean(),
            "changed": decisions.changed.sum(),
            "fixed": right[~right[MAJORITY.name]].sum(),
            "broken": (~right[right[MAJORITY.name]]).sum(),
        }
    ).rename_axis("rule")
    scores["p_value"] = list(map(mcnemar_p, scores["fixed"], scores["broken"]))
    intervals = pd.DataFrame([wilson_interval(n, len(right)) for n in right.sum()], scores.index, ["low", "high"])
    return VotingComparison(scores, intervals, verdict(decisions))


def verdict(decisions: Decisions) -> str:
    """What performance voting changed against majority voting and whether that is chance; then the other rules."""
    right, changed, n_rows = decisions.right, decisions.changed.sum(), len(decisions.actual)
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
