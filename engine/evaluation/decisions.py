"""What each voting rule answers for some labelled rows, and how close each vote was."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array
from ..forests import Aggregator, ForestClassifier, Progress
from ..trees import Block
from ..voting import MAJORITY, PERFORMANCE, VOTING_RULES


@dataclass(frozen=True, eq=False)
class Decisions:
    """Classes are given by their place in the forest's `classes_`; those that it never saw come after."""

    actual: Array
    answers: pd.DataFrame  # rows by rules
    first: Array  # how many trees voted for the class with the most votes
    second: Array  # and for the runner-up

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

    def disputed(self) -> Array:
        """The positions of the rows on which the rules differ: first those that performance voting changes.

        Within each of the two groups, the narrowest lead comes first.
        """
        changed = self.changed
        rows = np.flatnonzero(changed.any(axis=1))
        return rows[np.lexsort((self.leads[rows], ~changed[PERFORMANCE.name].to_numpy()[rows]))]


def decide(forest: ForestClassifier, X: Any, y: Any, progress: Progress | None = None) -> Decisions:
    """Every rule's answers, from one walk of the trees and under the forest's cut-off."""
    aggregator, rules = Aggregator.of(forest), list(VOTING_RULES)
    table, actual = aggregator.read_labelled(X, y)

    def decide_block(_: slice, block: Block) -> Array:
        totals = aggregator.totals(block)
        top_two = np.partition(totals[rules.index(MAJORITY.name)], -2, axis=1)[:, -2:]
        return np.hstack([aggregator.winners(totals).T, top_two]).astype(np.int16)

    *answers, second, first = np.concatenate(aggregator.map_blocks(table, decide_block, progress)).T
    return Decisions(actual, pd.DataFrame(dict(zip(rules, answers, strict=True))), first, second)
