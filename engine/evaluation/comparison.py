"""The voting rules side by side, and whether their differences are more than chance."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from ..errors import InputError
from ..forests import ForestClassifier
from ..metrics import holm, mcnemar_p, wilson_interval
from ..wording import counted, listed
from .decisions import Decisions, decide

SIGNIFICANCE = 0.05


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


def compare_voting(forest: ForestClassifier, X: Any, y: Any) -> VotingComparison:
    """Score every voting rule on the same rows. They play no part in the trees' weights."""
    if not isinstance(forest, ForestClassifier):
        raise InputError(f"Only a ForestClassifier has voting rules to compare, and this is {type(forest).__name__}.")
    return compare(decide(forest, X, y))


def compare(decisions: Decisions) -> VotingComparison:
    right = decisions.right
    scores = pd.DataFrame(
        {
            "accuracy": right.mean(),
            "changed": decisions.changed.sum(),
            "fixed": right[~right["majority"]].sum(),
            "broken": (~right[right["majority"]]).sum(),
        }
    ).rename_axis("rule")
    scores["p_value"] = list(map(mcnemar_p, scores["fixed"], scores["broken"]))
    intervals = pd.DataFrame([wilson_interval(n, len(right)) for n in right.sum()], scores.index, ["low", "high"])
    return VotingComparison(scores, intervals, verdict(scores, len(right)))


def verdict(scores: pd.DataFrame, n_rows: int, rule: str = "majority") -> str:
    """What `rule` changed and whether that is more than chance, then the same in short for the other rules.

    Majority voting is the yardstick, so its verdict is that of its usual rival, performance voting.
    """
    rivals = scores.drop(index="majority")
    if not rivals["changed"].any():
        return f"The four rules agree on {'the one row' if n_rows == 1 else f'all {n_rows:,} rows'}."
    rivals = rivals.assign(p_value=holm(rivals["p_value"]))
    rule = "performance" if rule == "majority" else rule
    return f"{_changes(rule, rivals.loc[rule], n_rows)} {_others(rivals, rule)}".strip()


def _changes(rule: str, score: pd.Series, n_rows: int) -> str:
    changed, fixed, broken = (int(score[name]) for name in ("changed", "fixed", "broken"))
    opening = (
        f"{rule.capitalize()} voting changed {f'{changed:,}' if changed else 'none'} of {counted(n_rows, 'answer')}"
    )
    if not changed:
        return f"{opening}."
    still_wrong = f", {changed - fixed - broken:,} still wrong" if changed > fixed + broken else ""
    opening += f": {fixed:,} fixed, {broken:,} broken{still_wrong}."
    if score["p_value"] >= SIGNIFICANCE:
        return f"{opening} That is within chance."
    p = "p < 0.001" if score["p_value"] < 0.001 else f"p = {score['p_value']:.3f}"
    outcome = "beats" if fixed > broken else "loses to"
    return f"{opening} It {outcome} majority voting by more than chance ({p} after Holm's correction)."


def _others(rivals: pd.DataFrame, rule: str) -> str:
    clear = rivals[rivals["p_value"] < SIGNIFICANCE]
    if clear.empty:
        return "No rule is clearly better or worse than majority voting."
    clear = clear.drop(index=rule, errors="ignore")
    gains = clear["fixed"] > clear["broken"]
    groups = {"better": clear.index[gains], "worse": clear.index[~gains]}
    return " ".join(
        f"{listed(rules).capitalize()} voting {'is' if len(rules) == 1 else 'are'} clearly {how} than majority voting."
        for how, rules in groups.items()
        if len(rules)
    )
