"""Importance: how much a model's loss on held-out rows rises when one column's values are shuffled among them."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import TIE
from ..metrics import margin_of_mean
from ..models import FittedModel, Predictor, Voters
from ..row_keys import group_codes
from ..threads import Progress

N_SHUFFLES = 5
# The work grows with rows times columns. A rare class needs many rows before any column is shown to help.
MOST_CELLS, FEWEST_SAMPLED, MOST_SAMPLED = 150_000, 2_000, 8_000


@dataclass(frozen=True, eq=False)
class Importance:
    """`table` has a row a column: the mean rise in loss, and its 95% interval from low to high.

    Its order is the one in which columns are ranked everywhere: those shown to help by their loss, and then the rest.
    """

    table: pd.DataFrame
    n_rows: int
    scale: float = 1.0  # of a loss

    @property
    def helps(self) -> pd.Series:
        """Whether each column is shown to help: its interval lies above zero."""
        return self.table["low"] > TIE * self.scale

    @property
    def tiers(self) -> list[list[str]]:
        """The columns that are shown to help, in groups. Intervals overlap only within a group."""
        shown = self.table[self.helps]
        starts = shown["low"].cummin().shift() > shown["high"][::-1].cummax()[::-1]
        return [tier.index.tolist() for _, tier in shown.groupby(starts.cumsum())]


def importance(
    predictor: Predictor,
    X: Any,
    y: Any,
    progress: Progress | None = None,
    voters: Voters | None = None,
    n_shuffles: int = N_SHUFFLES,
    groups: Any = None,
) -> Importance:
    """Measure on these rows, or on a seeded sample of a large table. Training rows need their `voters`."""
    frame, random = predictor.frame(X), np.random.default_rng(0)
    names, target = predictor.schema.names, predictor.target
    kept = np.sort(random.permutation(len(frame))[: np.clip(MOST_CELLS // len(names), FEWEST_SAMPLED, MOST_SAMPLED)])
    subjects = None if groups is None else group_codes(groups, len(frame))[kept]
    actual = target.encode_scored(y, len(frame))[kept]
    block, orders = predictor.read(frame.iloc[kept]).block(), [random.permutation(len(kept)) for _ in range(n_shuffles)]
    asked = None if voters is None else voters[kept].mask(predictor.voting_weights)
    totals, tests = predictor.totals(block, asked=asked), np.zeros((len(names), len(predictor.weights)), dtype=bool)
    for index, tree in enumerate(predictor.model.trees):
        tests[tree.columns_tested, index] = True
    losses, figures = target.losses(target.outputs(totals), actual), np.zeros((len(names), 2))
    for column, values in enumerate(block.cells.T):
        if tests[column].any():  # a tree that never tests the column keeps its votes, and is not walked again
            testing, intact, rises = predictor.of_trees(tests[column]), values.copy(), np.zeros(len(kept))
            others = 0 if tests[column].all() else totals - testing.totals(block, asked=asked)
            for order in orders:
                values[:] = intact[order]
                shuffled = target.outputs(others + testing.totals(block, asked=asked))
                rises += (target.losses(shuffled, actual) - losses) / n_shuffles
            values[:] = intact
            figures[column] = rises.mean(), margin_of_mean(rises, subjects)
        if progress:
            progress(column + 1, len(names))
    loss, margin = figures.T
    table = pd.DataFrame({"loss": loss, "low": loss - margin, "high": loss + margin}, pd.Index(names, name="column"))
    found = Importance(table, len(kept), target.span**2)
    return replace(found, table=table.iloc[np.lexsort((-(loss / found.scale).round(12), ~found.helps))])


def gain_importance(model: FittedModel) -> pd.Series:
    """Return each column's share of all that the model's splits gained on the training rows."""
    return pd.Series(model.importances(), model.schema.names)
