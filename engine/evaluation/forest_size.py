"""A forest's score as trees are added: to a finished forest's vote, or to a forest that is still growing."""

from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array
from ..models import Predictor, map_blocks, totals_of
from ..threads import Progress
from ..trees import MEANS, VOTES, Block, Ensemble, Tree
from .judges import Judge, judge_of

MOST_SIZES = 80
MOST_PREVIEWED = 2_000


def score_by_size(
    forest: Predictor, X: Any, y: Any, progress: Progress | None = None, *, judge: Judge | None = None
) -> pd.DataFrame:
    """Each rule's score when only the first few trees vote, indexed by their number, at the same smoothing.

    As many of a correction's trees take part.
    """
    judged, predictors = judge or judge_of(forest.target), forest.under_each_rule().values()
    table, actual = forest.read_labelled(X, y)
    n_members = len(forest.model.members)
    indices = np.arange(len(forest.weights)) % n_members
    sizes = np.unique(np.geomspace(1, n_members, MOST_SIZES).round().astype(int))
    has_weight = np.cumsum([each.weights for each in predictors], axis=1)[:, :, None, None] > 0

    def score_block(rows: slice, block: Block) -> list[Array]:
        totals, sums = None, []
        for start, end in pairwise([0, *sizes]):
            added = [each.of_trees((start <= indices) & (indices < end)) for each in predictors]
            totals = totals_of(added, block, out=totals)
            # While every tree so far weighs nothing, they weigh the same, as they would in a forest of their own.
            answers = judged.answers(np.where(has_weight[:, end - 1], totals, totals[0]))
            sums.append(judged.scores(answers, actual[rows]).sum(axis=1))
        return sums

    sums = np.sum(map_blocks(predictors, table, score_block, progress), axis=0)
    return pd.DataFrame(sums / table.n_rows, pd.Index(sizes, name="trees"), list(judged.targets))


class RunningScore:
    """The plainest rule's score among the trees grown so far, on at most MOST_PREVIEWED of some labelled rows.

    `add` takes each tree as it arrives, and puts one more number in `scores`, which any thread may read.
    From the first of those on, there is a `judge`.
    """

    def __init__(self, X: pd.DataFrame, y: pd.Series) -> None:
        rows = np.sort(np.random.default_rng(0).choice(len(y), min(len(y), MOST_PREVIEWED), replace=False))
        self.X, self.y = X.take(rows), y.take(rows)
        self.scores: list[float] = []
        self._totals: Array | None = None

    def add(self, tree: Tree) -> None:
        ensemble, target = Ensemble([tree]), tree.target
        if self._totals is None:
            self.judge = judge_of(target)
            self._block, self._actual = ensemble.read(self.X).block(), target.encode(self.y, len(self.y))
        values = VOTES if target.rules[self.judge.plainest].values == "votes" else MEANS
        self._totals = ensemble.totals(self._block, [values], np.ones((1, 1)), out=self._totals)
        self.scores.append(float(self.judge.scores(target.answer(self._totals), self._actual).mean()))
