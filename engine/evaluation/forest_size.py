"""Accuracy as trees are added: to a finished forest's vote, or to a forest that is still growing."""

from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array
from ..models import Predictor, map_blocks, totals_of
from ..threads import Progress
from ..trees import VOTES, Block, Ensemble, Tree
from ..voting import MAJORITY, VOTING_RULES

MOST_SIZES = 80
MOST_PREVIEWED = 2_000


def accuracy_by_size(forest: Predictor, X: Any, y: Any, progress: Progress | None = None) -> pd.DataFrame:
    """Each rule's accuracy when only the first few trees vote, indexed by their number, at the same smoothing."""
    predictors, rules = forest.under_each_rule().values(), list(VOTING_RULES)
    table, actual = forest.read_labelled(X, y)
    indices = np.arange(len(forest.weights))
    sizes = np.unique(np.geomspace(1, len(indices), MOST_SIZES).round().astype(int))

    def score_block(rows: slice, block: Block) -> list[Array]:
        totals, right = None, []
        for start, end in pairwise([0, *sizes]):
            added = [each.of_trees((start <= indices) & (indices < end)) for each in predictors]
            totals = totals_of(added, block, out=totals)
            right.append(forest.target.is_right(totals, actual[rows]).sum(axis=1))
        return right

    right = np.sum(map_blocks(predictors, table, score_block, progress), axis=0)
    # While every tree so far weighs nothing, they weigh the same, as they would in a forest of their own.
    has_weight = np.cumsum([each.weights for each in predictors], axis=1).T[sizes - 1] > 0
    right = np.where(has_weight, right, right[:, [rules.index(MAJORITY.name)]])
    return pd.DataFrame(right / table.n_rows, pd.Index(sizes, name="trees"), rules)


class RunningAccuracy:
    """Majority voting's accuracy among the trees grown so far, on at most MOST_PREVIEWED of some labelled rows.

    `add` takes each tree as it arrives, and puts one more number in `accuracies`, which any thread may read.
    """

    def __init__(self, X: pd.DataFrame, y: pd.Series) -> None:
        rows = np.sort(np.random.default_rng(0).choice(len(y), min(len(y), MOST_PREVIEWED), replace=False))
        self.X, self.y = X.take(rows), y.take(rows)
        self.accuracies: list[float] = []
        self._totals: Array | None = None

    def add(self, tree: Tree) -> None:
        ensemble = Ensemble([tree])
        if self._totals is None:
            self._block = ensemble.read(self.X).block()
            self._actual = tree.target.encode(self.y, len(self.y))
        self._totals = ensemble.totals(self._block, [VOTES], np.ones((1, 1)), out=self._totals)
        self.accuracies.append(float(tree.target.is_right(self._totals, self._actual).mean()))
