"""What each voting rule answers for some labelled rows, how close each vote was, and what weights could overturn."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from ..arrays import TIE, Array
from ..models import FittedModel, Predictor, map_blocks, totals_of
from ..threads import Progress
from ..trees import Block
from ..voting import MAJORITY, VOTING_RULES


@dataclass(frozen=True, eq=False)
class VotingResults:
    """A class is given by its index. Those that the forest never saw come after its own."""

    actual: Array
    answers: pd.DataFrame  # rows by rules
    first: Array  # how many trees voted for the class with the most votes
    second: Array  # and for the runner-up
    in_use: str = MAJORITY.name  # the forest's own rule

    @classmethod
    def joined(cls, parts: Sequence[Self], order: Array) -> Self:
        """The parts' rows end to end, and then taken in this order."""
        actual, first, second = np.hstack([[part.actual, part.first, part.second] for part in parts])[:, order]
        answers = pd.concat([part.answers for part in parts]).iloc[order].reset_index(drop=True)
        return cls(actual, answers, first, second, parts[0].in_use)

    @property
    def right(self) -> pd.DataFrame:
        return self.answers.eq(self.actual, axis=0)

    @property
    def changed(self) -> pd.DataFrame:
        return self.answers.ne(self.answers[MAJORITY.name], axis=0)

    @property
    def leads(self) -> Array:
        return np.asarray(self.first - self.second)

    def balanced_accuracy(self) -> pd.Series:
        """Under each rule, the mean recall of the classes that these rows have."""
        return self.right.groupby(self.actual).mean().mean()

    def closest(self) -> Array:
        """Every row's position, the narrowest lead first."""
        return np.argsort(self.leads, kind="stable")

    def changed_by(self, rule: str) -> Array:
        """The positions of the rows on which a rule differs from majority voting, the widest lead first."""
        rows = np.flatnonzero(self.changed[rule])
        return rows[np.argsort(-self.leads[rows], kind="stable")]


def voting_results(
    forest: Predictor, X: Any, y: Any, progress: Progress | None = None, asked: Array | None = None
) -> VotingResults:
    """Every rule's answers, from one walk of the trees and under the forest's cut-off.

    `asked`, trees by rows, limits each row to some of the trees.
    """
    by_rule = forest.under_each_rule()
    table, actual = forest.read_labelled(X, y)

    def vote(rows: slice, block: Block) -> Array:
        totals = totals_of(by_rule.values(), block, asked=None if asked is None else asked[:, rows].copy())
        top_two = np.partition(totals[list(by_rule).index(MAJORITY.name)], -2, axis=1)[:, -2:]
        return np.hstack([forest.target.answer(totals).T, top_two]).astype(np.int16)

    *answers, second, first = np.concatenate(map_blocks(by_rule.values(), table, vote, progress)).T
    by_name = pd.DataFrame(dict(zip(by_rule, answers, strict=True)))
    return VotingResults(actual, by_name, first, second, forest.model.options.voting)


@dataclass(frozen=True)
class WeightSpread:
    lightest: float
    heaviest: float
    effective_trees: float  # the number of equal votes that would be as concentrated as these weights
    widest_lead: int  # the widest lead, in trees, that the weights could overturn
    n_close: int  # rows whose lead is no wider than that


def weight_spread(weights: Array, results: VotingResults) -> WeightSpread:
    widest, relative = widest_lead(weights), weights / weights.max()
    return WeightSpread(
        float(weights.min()),
        float(weights.max()),
        float(relative.sum() ** 2 / (relative**2).sum()),
        widest,
        int(np.count_nonzero(results.leads <= widest)),
    )


def widest_lead(weights: Array) -> int:
    """The widest lead that could be matched or lost, were the heaviest trees all to oppose the lightest."""
    ascending = np.sort(weights)
    n_heavy = np.arange(1, len(weights) + 1)
    n_matched = np.searchsorted(np.cumsum(ascending) * (1 - TIE), np.cumsum(ascending[::-1]), side="right")
    return int((np.minimum(n_matched, len(weights) - n_heavy) - n_heavy).max(initial=0))


def weight_table(forest: FittedModel) -> pd.DataFrame:
    """Trees by the rules that weight them."""
    return pd.DataFrame({name: forest.tree_weights(rule) for name, rule in VOTING_RULES.items() if rule.score})
