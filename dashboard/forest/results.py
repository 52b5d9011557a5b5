"""Every rule's results on the scored rows, from one pass over them."""

from dataclasses import dataclass

import streamlit as st

from engine.evaluation import (
    Judge,
    LossBaseline,
    ScoredForest,
    VotingComparison,
    VotingResults,
    compare_rules,
    teaching_forest,
)
from engine.metrics import Baseline
from engine.preparation import Rows
from engine.threads import Progress
from engine.voting import PERFORMANCE, SMOOTHED, SOFT

from ..background import in_background
from ..selected_model import SelectedModel
from ..state import Scope
from .selected_forest import measured


@dataclass(frozen=True, eq=False)
class RuleResults:
    """`disputed` has the positions of the rows that performance voting changes."""

    scored: ScoredForest
    votes: VotingResults
    comparison: VotingComparison
    baseline: Baseline | LossBaseline
    disputed: list[int]
    is_teaching: bool

    @property
    def rows(self) -> Rows:
        return self.scored.rows

    @property
    def judge(self) -> Judge:
        return self.votes.judge

    def score(self, rule: str) -> float:
        return float(self.comparison.scores.loc[rule, self.judge.name])

    @property
    def listed(self) -> list[int]:
        """The rows to step through: the disputed ones or, if there are none, all of them from the closest vote."""
        return self.disputed or self.votes.closest().tolist()

    @property
    def is_smoothed_to_one_answer(self) -> bool:
        """Whether smoothing alone makes the forest give every row the same class."""
        answers = self.votes.answers
        return SOFT.name in answers and answers[SMOOTHED.name].nunique() == 1 < answers[SOFT.name].nunique()


def rule_results(selected: SelectedModel) -> RuleResults | None:
    """None if there are no rows to score; and until the votes are counted, the page ends here."""
    predictor, rows, data = selected.predictor, selected.rows, selected.data
    if rows is None:
        return None
    judge = selected.judge

    # A list, since None would mean that the work is still going on.
    def count(progress: Progress) -> list[RuleResults | None]:
        scored = ScoredForest.of(predictor, data.dataset, judge) if data else ScoredForest(predictor, rows, judge=judge)
        return [_results(scored, progress) if scored else None]

    return (measured(selected, "Counting the votes", count) or st.stop())[0]


def teaching_results(selected: SelectedModel) -> RuleResults | None:
    """Those of a forest on which the two rules differ; None if none was found. Meanwhile, the page ends here."""
    dataset, target = selected.workspace.dataset, selected.predictor.classes

    def search(progress: Progress) -> list[RuleResults | None]:
        scored = teaching_forest(dataset, target, progress)
        return [_results(scored, is_teaching=True) if scored else None]

    key = selected.key_for_every_rule
    found = in_background(selected.workspace, "Trying small forests", search, Scope.DATA, key, "forests")
    return (found or st.stop())[0]


def _results(scored: ScoredForest, progress: Progress | None = None, is_teaching: bool = False) -> RuleResults:
    votes = scored.results(progress)
    disputed, baseline = votes.changed_by(PERFORMANCE.name).tolist(), votes.judge.baseline(scored.rows.y)
    return RuleResults(scored, votes, compare_rules(votes), baseline, disputed, is_teaching)
