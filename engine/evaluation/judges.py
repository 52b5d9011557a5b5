"""What a forest's voting rules are judged by: their accuracy, the cost of their mistakes, or a number's error."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from ..arrays import TIE, Array
from ..metrics import Baseline, Costs, Policy, baseline_of, mean_with_interval, rate_interval
from ..models import Predictor
from ..targets import Classes, Quantity, Target
from ..wording import counted
from .significance import Significance, changes_text, loss_significance, significance


@dataclass(frozen=True)
class LossBaseline:
    """The mean loss of giving every row one answer. `guess` is that answer, and `result` writes a loss."""

    name: str
    score: float
    guess: str
    result: Callable[[float], str]

    def is_beaten_by(self, score: float) -> bool:
        return score < self.score * (1 - TIE)

    def sentence(self, score: float, just_given: bool = False) -> str:
        if self.is_beaten_by(score):
            return f"{self.guess.capitalize()} {self.result(self.score)}."
        return (
            f"{'That' if just_given else 'The forest'} is no better than {self.guess}, which {self.result(self.score)}."
        )


def mean_baseline(mae: float, target: Quantity) -> LossBaseline:
    return LossBaseline(
        "Always the mean", mae, "always answering the mean", lambda mae: f"is off by {target.text(mae)}"
    )


@dataclass(frozen=True, eq=False)
class Judge(ABC):
    """`targets` has each rule's own cut-off, the plainest rule first. A rule's score is the mean of its rows'."""

    name: ClassVar[str]  # of the score, as a column
    title: ClassVar[str]  # and on an axis
    key: ClassVar[str]  # explains the columns of `table`
    sign: ClassVar[int] = -1  # of a change for the better

    targets: Mapping[str, Any]
    policy: Policy = None  # what those cut-offs follow from

    @property
    def plainest(self) -> str:
        """The rule that the others are compared with."""
        return next(iter(self.targets))

    @property
    def target(self) -> Target:
        target: Target = self.targets[self.plainest]
        return target

    @property
    def cutoffs(self) -> dict[str, float]:
        """By rule; empty without a cut-off."""
        return {rule: each.cutoff for rule, each in self.targets.items() if each.cutoff is not None}

    def answers(self, totals: Array) -> Array:
        """Return rules by rows, from rules by rows by totals."""
        return np.array([target.answer(each) for target, each in zip(self.targets.values(), totals, strict=True)])

    def shares(self, totals: Array) -> Array:
        """Return the same of the shares of the class of interest. Only a policy needs them; without one they are 0."""
        return self.target.outputs(totals)[..., self.target.positive] if self.policy else np.zeros(totals.shape[:-1])

    def chosen_for(self, target: Target) -> Target:
        """Return the target of a forest that learned from other rows, with the same class of interest and cut-off."""
        return target.with_cutoff_option(self.target.cutoff_option) if isinstance(target, Classes) else target

    def score_of(self, predictor: Predictor, X: Any, y: Any) -> float:
        """Return the score of another model that learned from the same rows, under its own cut-off."""
        answers = (
            predictor.classes.answer_list(predictor.outputs(X), self.policy) if self.policy else predictor.answers(X)
        )
        return float(self.scores(answers, predictor.target.encode(y, len(y))).mean())

    def fine_text(self, score: float) -> str:
        """`text`, for a mean over folds, where the rules differ less."""
        return self.text(score)

    def test(self, scores: pd.DataFrame, rule: str, groups: Array | None) -> Significance:
        """Test a rule against the plainest, from their rows' scores."""
        return loss_significance(scores, self.plainest, rule, self.targets, groups)

    def interval(self, scores: Array, groups: Array | None) -> tuple[float, float]:
        """Return the 95% interval of a rule's score, from its rows'."""
        return mean_with_interval(scores, groups, least=0)[1:]

    @abstractmethod
    def scores(self, answers: Array, actual: Array) -> Array:
        """Return the score of each answer. The last axis is the rows."""

    @abstractmethod
    def text(self, score: float) -> str: ...

    @abstractmethod
    def baseline(self, y: Any) -> Baseline | LossBaseline: ...

    @abstractmethod
    def table(self, answers: pd.DataFrame, actual: Array, scores: pd.DataFrame) -> pd.DataFrame:
        """Return rules by figures, the score first."""

    @abstractmethod
    def change(self, answers: pd.DataFrame, scores: pd.DataFrame, rule: str) -> str:
        """Return what a rule does that the plainest does not, as the words that follow its name."""


class ByAccuracy(Judge):
    name, title, sign = "accuracy", "Accuracy", 1
    key = (
        "Rows that are changed, fixed (now right) and broken (now wrong) are counted against majority voting. "
        "Each p_value is of one comparison alone. From low to high is the accuracy's 95% interval."
    )

    def scores(self, answers: Array, actual: Array) -> Array:
        return np.asarray(answers == actual)

    def text(self, score: float) -> str:
        return f"{score:.1%}"

    def fine_text(self, score: float) -> str:
        return f"{score:.2%}"

    def test(self, scores: pd.DataFrame, rule: str, groups: Array | None) -> Significance:
        return significance(scores, self.plainest, rule, groups)

    def interval(self, scores: Array, groups: Array | None) -> tuple[float, float]:
        return rate_interval(scores, groups)

    def baseline(self, y: Any) -> Baseline:
        return baseline_of(y)

    def table(self, answers: pd.DataFrame, actual: Array, scores: pd.DataFrame) -> pd.DataFrame:
        return _changed_classes(answers, actual)

    def change(self, answers: pd.DataFrame, scores: pd.DataFrame, rule: str) -> str:
        before, after = scores[self.plainest], scores[rule]
        return _changes(answers, rule, changes_text(int((after & ~before).sum()), int((before & ~after).sum())))


class ByCost(Judge):
    name = "cost"
    title = "Cost a row"
    key = (
        "The cost is a row's, on average, with each rule at its own cheapest cut-off. Rows that are changed, fixed and "
        "broken are counted against majority voting. Each p_value is of one comparison of costs alone. From low to "
        "high is the cost's 95% interval."
    )

    policy: Costs

    def scores(self, answers: Array, actual: Array) -> Array:
        positive = self.targets[self.plainest].positive
        return self.policy.of_rows(actual == positive, answers == positive)

    def text(self, score: float) -> str:
        return f"{score:,.0f}" if score >= 100 else np.format_float_positional(score, 3, fractional=False, trim="-")

    def baseline(self, y: Any) -> LossBaseline:
        is_member = self.target.encode(y, len(y)) == self.targets[self.plainest].positive
        flagging = {"no": np.zeros(len(y), bool), "every": np.ones(len(y), bool)}
        score, which = min((float(self.policy.of_rows(is_member, each).mean()), how) for how, each in flagging.items())
        guess = f"acting on {which} row"
        return LossBaseline(guess.capitalize(), score, guess, lambda cost: f"costs {self.text(cost)} a row")

    def table(self, answers: pd.DataFrame, actual: Array, scores: pd.DataFrame) -> pd.DataFrame:
        return pd.DataFrame({"cost": scores.mean(), "cutoff": self.cutoffs}).join(_changed_classes(answers, actual))

    def change(self, answers: pd.DataFrame, scores: pd.DataFrame, rule: str) -> str:
        before, after = scores[self.plainest].mean(), scores[rule].mean()
        amount = f"{self.text(abs(after - before))} {'less' if after < before else 'more'} a row"
        return _changes(answers, rule, f"its mistakes cost {'the same' if np.isclose(after, before) else amount}")


class ByError(Judge):
    name, title = "mae", "Typical miss (MAE)"
    key = (
        "Rows on which a rule is closer, or further off, are counted against equal voting. Each p_value is of one "
        "paired t-test of the absolute errors alone. From low to high is the mae's 95% interval."
    )

    def scores(self, answers: Array, actual: Array) -> Array:
        return np.asarray(np.abs(answers - actual))

    def text(self, score: float) -> str:
        return str(self.targets[self.plainest].text(score))

    def fine_text(self, score: float, n_digits: int = 3) -> str:
        target = self.targets[self.plainest]
        needed = n_digits - 1 - math.floor(math.log10(score)) if score > 0 else 0
        return str(replace(target, decimals=max(target.decimals, needed)).text(score))

    def baseline(self, y: Any) -> LossBaseline:
        target = self.targets[self.plainest]
        return mean_baseline(float(self.scores(target.mean, target.encode(y, len(y))).mean()), target)

    def table(self, answers: pd.DataFrame, actual: Array, scores: pd.DataFrame) -> pd.DataFrame:
        tests = [loss_significance(scores, self.plainest, rule) for rule in self.targets]
        return pd.DataFrame({"mae": scores.mean(), "rmse": (scores**2).mean() ** 0.5}).assign(
            closer=[test.fixed for test in tests],
            further=[test.broken for test in tests],
        )

    def change(self, answers: pd.DataFrame, scores: pd.DataFrame, rule: str) -> str:
        test = loss_significance(scores, self.plainest, rule)
        if not test.fixed + test.broken:
            return f"gives the same estimates as {self.plainest} voting"
        by = f"{self.fine_text(abs(test.change), 1)} {'less' if test.is_better else 'more'} than"
        return f"typically misses by {by} {self.plainest} voting: {test.changes}"


def judge_of(target: Target, cutoffs: Mapping[str, float | None] | None = None, policy: Policy = None) -> Judge:
    """Every rule has the target's cut-off, unless `cutoffs` gives each its own, as a `policy` requires."""
    if isinstance(target, Quantity):
        return ByError(dict.fromkeys(target.rules, target))
    if cutoffs is None:
        return ByAccuracy(dict.fromkeys(target.rules, target))
    targets = {rule: target.with_interest(target.positive, cutoff) for rule, cutoff in cutoffs.items()}
    return (ByCost if isinstance(policy, Costs) else ByAccuracy)(targets, policy)


def _changed_classes(answers: pd.DataFrame, actual: Array) -> pd.DataFrame:
    right = answers.eq(actual, axis=0)
    was_right = right.iloc[:, 0]
    changed = answers.ne(answers.iloc[:, 0], axis=0).sum()
    fixed, broken = right[~was_right].sum(), (~right[was_right]).sum()
    return pd.DataFrame({"accuracy": right.mean(), "changed": changed, "fixed": fixed, "broken": broken})


def _changes(answers: pd.DataFrame, rule: str, effect: str) -> str:
    n_changed = int(answers[rule].ne(answers.iloc[:, 0]).sum())
    of = f"of {answers.columns[0]} voting's {counted(len(answers), 'answer')}"
    return f"changes {n_changed:,} {of}: {effect}" if n_changed else f"changes none {of}"
