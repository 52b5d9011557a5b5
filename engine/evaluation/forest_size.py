"""A forest's score as trees are added: to a finished forest's vote, or to a forest that is still growing."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array
from ..models import Predictor, totals_of
from ..preparation import Rows
from ..threads import Progress
from ..trees import MEANS, VOTES, Block, Ensemble, Tree
from .judges import Judge, judge_of
from .variants import variant_scores

FEWEST_SIZES, MOST_SIZES = 8, 80
MOST_SHARES = 500_000  # of each rule: a policy needs every row's at every size
MOST_PREVIEWED = 2_000


def score_by_size(
    forest: Predictor,
    X: Any,
    y: Any,
    progress: Progress | None = None,
    *,
    judge: Judge | None = None,
    validation: Rows | None = None,
) -> pd.DataFrame:
    """Each rule's score when only the first few trees vote, indexed by their number, at the same smoothing.

    As many of a correction's trees take part.
    """
    judged, predictors = judge or judge_of(forest.target), forest.under_each_rule().values()
    n_members = len(forest.model.members)
    indices = np.arange(len(forest.weights)) % n_members
    n_sizes = int(np.clip(MOST_SHARES // len(y), FEWEST_SIZES, MOST_SIZES)) if judged.policy else MOST_SIZES
    sizes = np.unique(np.geomspace(1, n_members, n_sizes).round().astype(int))
    has_weight = np.cumsum([each.weights for each in predictors], axis=1)[:, :, None, None] > 0

    def totals_in(block: Block) -> Iterator[Array]:
        totals = None
        for start, end in pairwise([0, *sizes]):
            added = [each.of_trees((start <= indices) & (indices < end)) for each in predictors]
            totals = totals_of(added, block, out=totals)
            # While every tree so far weighs nothing, they weigh the same, as they would in a forest of their own.
            yield np.where(has_weight[:, end - 1], totals, totals[0])

    scores = variant_scores(judged, predictors, totals_in, X, y, validation, progress)
    return pd.DataFrame(scores, pd.Index(sizes, name="trees"), list(judged.targets))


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
