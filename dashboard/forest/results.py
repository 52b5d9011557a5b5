"""Every rule's results on the scored rows, from one pass over them."""

from dataclasses import dataclass

import streamlit as st

from engine.evaluation import (
    ScoredForest,
    VotingComparison,
    VotingResults,
    WeightSpread,
    compare_rules,
    teaching_forest,
    weight_spread,
    weight_table,
)
from engine.metrics import Baseline, baseline_of
from engine.preparation import Rows
from engine.threads import Progress
from engine.voting import PERFORMANCE, SMOOTHED, SOFT

from ..background import in_background
from ..selected_model import SelectedModel
from ..state import Choice, Scope
from .shown import measured


@dataclass(frozen=True, eq=False)
class RuleResults:
    """`disputed` has the positions of the rows on which majority and performance voting differ."""

    scored: ScoredForest
    votes: VotingResults
    comparison: VotingComparison
    baseline: Baseline
    spreads: dict[str, WeightSpread]
    disputed: list[int]
    is_teaching: bool

    @property
    def rows(self) -> Rows:
        return self.scored.rows

    @property
    def listed(self) -> list[int]:
        """The rows to step through: the disputed ones or, if there are none, all of them from the closest vote."""
        return self.disputed or self.votes.closest().tolist()

    @property
    def is_smoothed_to_one_answer(self) -> bool:
        """Whether smoothing alone makes the forest give every row the same class."""
        answers = self.votes.answers
        return answers[SMOOTHED.name].nunique() == 1 < answers[SOFT.name].nunique()


def rule_results(shown: SelectedModel) -> RuleResults | None:
    """None if there are no rows to score; and until the votes are counted, the page ends here."""
    predictor, rows, data = shown.predictor, shown.rows, shown.data
    if rows is None:
        return None

    # A list, since None would mean that the work is still going on.
    def count(progress: Progress) -> list[RuleResults | None]:
        scored = ScoredForest.of(predictor, data.dataset) if data else ScoredForest(predictor, rows)
        return [_results(scored, progress) if scored else None]

    return (measured(shown, "Counting the votes", count) or st.stop())[0]


def teaching_results(shown: SelectedModel) -> RuleResults | None:
    """Those of a forest on which the two rules differ; None if none was found. Meanwhile, the page ends here."""
    dataset, target = shown.workspace.dataset, shown.target

    def search(progress: Progress) -> list[RuleResults | None]:
        scored = teaching_forest(dataset, target, progress)
        return [_results(scored, is_teaching=True) if scored else None]

    key = shown.key_for_every_rule
    return (in_background(shown.workspace, "Trying small forests", search, Scope.DATA, key, "forests") or st.stop())[0]


def _results(scored: ScoredForest, progress: Progress | None = None, is_teaching: bool = False) -> RuleResults:
    votes, weights = scored.results(progress), weight_table(scored.predictor.model)
    spreads = {str(rule): weight_spread(each.to_numpy(), votes) for rule, each in weights.items()}
    disputed = votes.changed_by(PERFORMANCE.name).tolist()
    return RuleResults(scored, votes, compare_rules(votes), baseline_of(scored.rows.y), spreads, disputed, is_teaching)


def voted_row(shown: SelectedModel, results: RuleResults) -> Choice[int]:
    """The position, among the scored rows, of the one whose vote is shown."""
    return shown.workspace.forest_page.voted_row.starting_at(results.listed[0]).among(range(len(results.rows.y)))


def row_picker(rows: Rows, position: Choice[int]) -> None:
    """Rows go by their numbers in the table, and a number that was not scored moves on to the next that was."""
    numbers = rows.numbers

    def move_to(number: int) -> None:
        is_forwards = number > numbers[position.value]
        position.set(int(numbers.searchsorted(number) if is_forwards else numbers.searchsorted(number + 1) - 1))

    number = Choice("voted row number", lambda: int(numbers[position.value]), move_to)
    st.markdown("**Row**", width="content")
    st.number_input("Row", int(numbers[0]), int(numbers[-1]), label_visibility="collapsed", width=125, **number.bind())
