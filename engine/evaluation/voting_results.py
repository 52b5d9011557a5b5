"""What each voting rule answers for some labelled rows, how close each vote was, and what weights could overturn."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from ..arrays import TIE, Array
from ..errors import InputError
from ..models import NOT_MEASURED, Predictor, map_blocks, member_weights, totals_of
from ..row_keys import group_codes
from ..targets import Classes, votes_needed
from ..threads import Progress
from ..trees import Block
from .judges import Judge, judge_of
from .significance import Significance


@dataclass(frozen=True, eq=False)
class VotingResults:
    """An answer is an estimate, or a class's index. Classes that the forest never saw come after its own."""

    actual: Array
    answers: pd.DataFrame  # rows by rules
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
            leads=np.concatenate([part.leads for part in parts])[order],
        )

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
    """Every rule's answers, from one walk of the trees. `asked`, trees by rows, limits each row to some of them."""
    if forest.model.imported_from:
        raise InputError(f"{NOT_MEASURED} So its voting rules cannot be compared.")
    judged, predictors = judge or judge_of(forest.target), forest.under_each_rule().values()
    table, actual = forest.read_labelled(X, y)

    def vote(rows: slice, block: Block) -> tuple[Array, Array]:
        totals = totals_of(predictors, block, asked=None if asked is None else asked[:, rows].copy())
        return judged.answers(totals).T, judged.target.leads(totals[0])

    answers, leads = map(np.concatenate, zip(*map_blocks(predictors, table, vote, progress), strict=True))
    by_rule = pd.DataFrame(answers, columns=list(judged.targets))
    codes = None if groups is None else group_codes(groups, len(actual))
    return VotingResults(actual, by_rule, leads, judged, forest.model.options.voting, codes)


@dataclass(frozen=True)
class WeightSpread:
    lightest: float
    heaviest: float
    effective_trees: float  # the number of equal votes that would be as concentrated as these weights

    @classmethod
    def of(cls, weights: Array) -> Self:
        relative = weights / weights.max()
        return cls(float(weights.min()), float(weights.max()), float(relative.sum() ** 2 / (relative**2).sum()))


def reach(weights: Array, results: VotingResults, rule: str) -> tuple[int, int]:
    """Return the widest lead that a rule's weights could overturn, and the number of rows whose lead is no wider."""
    judge, cutoffs = results.judge, results.judge.cutoffs
    widest = widest_lead(weights) if not cutoffs or len(judge.target) > 2 else 0
    if cutoffs:
        widest = max(widest, widest_from_cutoff(weights, cutoffs[judge.plainest], cutoffs[rule]))
    # Out of bag, each row has voters and weights of its own, which can reach a little further.
    widest = int(results.leads[results.changed[rule]].max(initial=widest))
    return widest, int(np.count_nonzero(results.leads <= widest))


def widest_lead(weights: Array) -> int:
    """The widest lead that could be matched or lost, were the heaviest trees all to oppose the lightest."""
    ascending = np.sort(weights)
    n_heavy = np.arange(1, len(weights) + 1)
    n_matched = np.searchsorted(np.cumsum(ascending) * (1 - TIE), np.cumsum(ascending[::-1]), side="right")
    return int((np.minimum(n_matched, len(weights) - n_heavy) - n_heavy).max(initial=0))


def widest_from_cutoff(weights: Array, plain_cutoff: float, cutoff: float) -> int:
    """The most trees by which a vote could pass or miss `plain_cutoff`, and once weighted do the other to `cutoff`."""
    ascending = np.sort(weights) / weights.sum()
    least, most = np.r_[0, np.cumsum(ascending)], np.r_[0, np.cumsum(ascending[::-1])]
    over = np.arange(len(weights) + 1) - votes_needed(plain_cutoff, len(weights))
    return int(np.abs(over[np.where(over >= 0, least < cutoff - TIE, most >= cutoff - TIE)]).max(initial=0))


def weight_table(forest: Predictor) -> pd.DataFrame:
    """Trees by the rules that weight them."""
    rules = forest.target.rules
    return pd.DataFrame(
        {name: member_weights(each) for name, each in forest.under_each_rule().items() if rules[name].score}
    )
