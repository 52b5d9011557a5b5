"""Permutation importance: the accuracy that a model loses when one column's values are shuffled among the rows."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..encoding import as_frame
from ..forests import Aggregator, ForestClassifier, Progress
from ..voting import VOTING_RULES
from .predictor import Predictor

SINGLE_TREE = "tree"
N_SHUFFLES = 5
# The work grows with rows times columns, and this many rows already rank the columns that matter.
MOST_ROWS = 2_000


@dataclass(frozen=True, eq=False)
class Importance:
    """Both tables are columns by rules: the mean loss over the shuffles, and its standard deviation."""

    loss: pd.DataFrame
    sd: pd.DataFrame
    n_rows: int


def gain_importance(model: Any) -> pd.Series:
    """Return each column's share of all that the model's splits gained on the training rows."""
    return pd.Series(model.feature_importances_, Predictor.of(model).schema.names)


def _ways_of(model: Any) -> tuple[Aggregator, list[str]]:
    """Return a forest under every rule, or a tree under the one name SINGLE_TREE."""
    if isinstance(model, ForestClassifier):
        return Aggregator.of(model), list(VOTING_RULES)
    tree = Predictor.of(model)
    return Aggregator(tree.ensemble, [tree.kind], tree.weights[None], cutoff=tree.cutoff), [SINGLE_TREE]


def permutation_importance(model: Any, X: Any, y: Any, seed: int = 0, progress: Progress | None = None) -> Importance:
    """Return the losses under every rule at once, on a random MOST_ROWS of the rows if there are more."""
    (aggregator, ways), frame, random = _ways_of(model), as_frame(X), np.random.default_rng(seed)
    kept = np.sort(random.permutation(len(frame))[:MOST_ROWS])
    table, actual = aggregator.read_labelled(frame.iloc[kept], pd.Series(y).iloc[kept])
    block, names = table.block(), aggregator.ensemble.schema.names
    orders = [random.permutation(len(kept)) for _ in range(N_SHUFFLES)]

    totals = aggregator.totals(block)
    right, tests = aggregator.count_right(totals, actual), np.zeros((len(names), len(aggregator.ensemble)), dtype=bool)
    for place, tree in enumerate(aggregator.ensemble.trees):
        tests[tree.columns_tested, place] = True

    losses = np.zeros((len(names), N_SHUFFLES, len(ways)))
    for column, values in enumerate(block.cells.T):
        if tests[column].any():  # a tree that never tests the column keeps its votes, and is not walked again
            testing, intact = replace(aggregator, weights=aggregator.weights * tests[column]), values.copy()
            others = 0 if tests[column].all() else totals - testing.totals(block)
            for shuffle, order in enumerate(orders):
                values[:] = intact[order]
                losses[column, shuffle] = right - aggregator.count_right(others + testing.totals(block), actual)
            values[:] = intact
        if progress:
            progress(column + 1, len(names))
    losses /= len(kept)
    mean, sd = (pd.DataFrame(each, names, ways) for each in (losses.mean(axis=1), losses.std(axis=1, ddof=1)))
    return Importance(mean, sd, len(kept))
