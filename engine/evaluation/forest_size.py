"""Accuracy as trees are added: to a finished forest's vote, or to a forest that is still growing."""

from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array
from ..encoding import label_codes
from ..forests import Aggregator, ForestClassifier, Progress
from ..forests.aggregation import majority_vote
from ..trees import Block, Ensemble, Tree
from ..voting import MAJORITY, VOTING_RULES

MOST_SIZES = 80
MOST_PREVIEWED = 2_000


def accuracy_by_size(forest: ForestClassifier, X: Any, y: Any, progress: Progress | None = None) -> pd.DataFrame:
    """Each rule's accuracy when only the first few trees vote, indexed by their number, at the same smoothing."""
    aggregator, rules = Aggregator.of(forest), list(VOTING_RULES)
    table, actual = aggregator.read_labelled(X, y)
    places = np.arange(len(aggregator.ensemble))
    sizes = np.unique(np.geomspace(1, len(places), MOST_SIZES).round().astype(int))

    def score_block(rows: slice, block: Block) -> list[Array]:
        totals, right = None, []
        for start, end in pairwise([0, *sizes]):
            added = replace(aggregator, weights=aggregator.weights * ((start <= places) & (places < end)))
            totals = added.totals(block, out=totals)
            right.append(aggregator.count_right(totals, actual[rows]))
        return right

    right = np.sum(aggregator.map_blocks(table, score_block, progress), axis=0)
    # While every tree so far weighs nothing, they weigh the same, as they would in a forest of their own.
    has_weight = aggregator.weights.cumsum(axis=1).T[sizes - 1] > 0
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
        aggregator = majority_vote(Ensemble([tree]))
        if self._totals is None:
            self._block = aggregator.read(self.X).block()
            self._actual = label_codes(self.y, tree.classes, len(self.y))
        self._totals = aggregator.totals(self._block, out=self._totals)
        self.accuracies.append(float(aggregator.count_right(self._totals, self._actual)[0] / len(self.y)))
