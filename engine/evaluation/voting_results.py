"""What each voting rule answers for some labelled rows, and how close each vote was."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from ..arrays import TIE, Array
from ..metrics import Capacity, with_flags
from ..models import Predictor, map_blocks, totals_of
from ..row_keys import group_codes
from ..targets import Classes
from ..threads import Progress
from ..trees import Block
from .judges import Judge, judge_of
from .significance import Significance


@dataclass(frozen=True, eq=False)
class VotingResults:
    """An answer is an estimate, or a class's index. Classes that the forest never saw come after its own."""

    actual: Array
    answers: pd.DataFrame  # rows by rules
    shares: Array  # rows by rules, as the judge gives them
    leads: Array  # in trees, under majority voting; 0 for a number, which has no winner
    judge: Judge
    in_use: str  # the forest's own rule
    groups: Array | None = None  # a code a row, if rows may repeat a subject

    @classmethod
    def joined(cls, parts: Sequence[Self], order: Array) -> Self:
        """The parts' rows end to end, and then taken in this order."""
        return replace(
            parts[0],
            actual=np.concatenate([part.actual for part in parts])[order],
            answers=pd.concat([part.answers for part in parts]).iloc[order].reset_index(drop=True),
            shares=np.concatenate([part.shares for part in parts])[order],
            leads=np.concatenate([part.leads for part in parts])[order],
        )

    def filled(self) -> Self:
        """The results with any capacity filled exactly, which its cut-offs leave undone across a tie."""
        if not isinstance(capacity := self.judge.policy, Capacity):
            return self
        answers, positive = self.answers.copy(), self.judge.target.positive
        assert positive is not None
        for rule, shares in zip(answers, self.shares.T, strict=True):
            answers[rule] = with_flags(answers[rule].to_numpy(), capacity.flags(shares), positive)
        return replace(self, answers=answers)

    @cached_property
    def scores(self) -> pd.DataFrame:
        """Rows by rules, as the judge scores them."""
        return pd.DataFrame(self.judge.scores(self.answers.to_numpy().T, self.actual).T, columns=self.answers.columns)

    @property
    def right(self) -> pd.DataFrame:
        return self.answers.eq(self.actual, axis=0)

    @cached_property
    def moves(self) -> pd.DataFrame:
        """Rows by rules: how far each answer is from the plainest rule's. Rounding noise is none."""
        plain = self.answers[self.judge.plainest]
        moves = self.answers.sub(plain, axis=0).abs()
        return moves.where(moves > max(TIE * np.ptp(plain), 1e-14 * plain.abs().max()), 0)

    @property
    def changed(self) -> pd.DataFrame:
        return self.moves > 0

    @cached_property
    def balanced_accuracy(self) -> pd.Series:
        """Under each rule, the mean recall of the classes that these rows have."""
        return self.right.groupby(self.actual).mean().mean()

    def test(self, rule: str) -> Significance:
        """Test a rule against the plainest, allowing for the choice among the rules."""
        return self.judge.test(self.scores, rule, self.groups)

    def closest(self) -> Array:
        """Every row's position, the narrowest lead first."""
        return np.argsort(self.leads, kind="stable")

    def changed_by(self, rule: str) -> Array:
        """The positions of the rows that a rule changes: the widest lead first, or the estimate that moves most."""
        rows = np.flatnonzero(self.changed[rule])
        sizes = self.leads if isinstance(self.judge.target, Classes) else self.moves[rule].to_numpy()
        return rows[np.argsort(-sizes[rows], kind="stable")]


def voting_results(
    forest: Predictor,
    X: Any,
    y: Any,
    progress: Progress | None = None,
    asked: Array | None = None,
    *,
    judge: Judge | None = None,
    groups: Any = None,
) -> VotingResults:
    """Every rule's answers, from one walk of the trees.

    `asked`, trees by rows, limits each row to some of them. Such rows are a part of a list, so no capacity is filled.
    """
    judged, predictors = judge or judge_of(forest.target), forest.under_each_rule().values()
    table, actual = forest.read_labelled(X, y)

    def vote(rows: slice, block: Block) -> tuple[Array, Array, Array]:
        totals = totals_of(predictors, block, asked=None if asked is None else asked[:, rows].copy())
        return judged.answers(totals).T, judged.shares(totals).T, judged.target.leads(totals[0])

    answers, shares, leads = map(np.concatenate, zip(*map_blocks(predictors, table, vote, progress), strict=True))
    by_rule = pd.DataFrame(answers, columns=list(judged.targets))
    codes = None if groups is None else group_codes(groups, len(actual))
    results = VotingResults(actual, by_rule, shares, leads, judged, forest.model.options.voting, codes)
    return results.filled() if asked is None else results
