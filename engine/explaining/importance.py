"""Permutation importance: the accuracy that a model loses when one column's values are shuffled among the rows."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array
from ..encoding import as_frame
from ..models import FittedModel, Predictor, totals_of
from ..threads import Progress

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


def gain_importance(model: FittedModel) -> pd.Series:
    """Return each column's share of all that the model's splits gained on the training rows."""
    return pd.Series(model.importances(), model.schema.names)


def permutation_importance(
    predictor: Predictor, X: Any, y: Any, seed: int = 0, progress: Progress | None = None
) -> Importance:
    """Return the losses under each of a forest's rules, or a tree's under the name SINGLE_TREE.

    They are measured on a random MOST_ROWS of the rows, if there are more.
    """
    by_rule = predictor.under_each_rule() if predictor.model.is_forest else {SINGLE_TREE: predictor}
    frame, random, names = as_frame(X), np.random.default_rng(seed), predictor.schema.names
    kept = np.sort(random.permutation(len(frame))[:MOST_ROWS])
    table, actual = predictor.read_labelled(frame.iloc[kept], pd.Series(y).iloc[kept])
    block, orders = table.block(), [random.permutation(len(kept)) for _ in range(N_SHUFFLES)]

    def count_right(totals: Array) -> Array:
        return np.asarray(predictor.target.is_right(totals, actual).sum(axis=1))

    totals, tests = totals_of(by_rule.values(), block), np.zeros((len(names), len(predictor.weights)), dtype=bool)
    for index, tree in enumerate(predictor.model.trees):
        tests[tree.columns_tested, index] = True
    n_right, losses = count_right(totals), np.zeros((len(names), N_SHUFFLES, len(by_rule)))
    for column, values in enumerate(block.cells.T):
        if tests[column].any():  # a tree that never tests the column keeps its votes, and is not walked again
            testing, intact = [each.of_trees(tests[column]) for each in by_rule.values()], values.copy()
            others = 0 if tests[column].all() else totals - totals_of(testing, block)
            for shuffle, order in enumerate(orders):
                values[:] = intact[order]
                losses[column, shuffle] = n_right - count_right(others + totals_of(testing, block))
            values[:] = intact
        if progress:
            progress(column + 1, len(names))
    losses /= len(kept)
    mean, sd = (pd.DataFrame(each, names, list(by_rule)) for each in (losses.mean(axis=1), losses.std(axis=1, ddof=1)))
    return Importance(mean, sd, len(kept))
