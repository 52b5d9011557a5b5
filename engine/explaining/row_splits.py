"""The splits that a row meets on its paths down a model's trees."""

from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

import numpy as np

from ..models import Predictor
from ..trees import SHARES


@dataclass(frozen=True)
class RowSplit:
    """A split that a row meets, with a class's share or the target's mean, in training, before it and after it."""

    tree: int
    node: int
    column: str  # for a split on a part of a date, the date's
    child: int | None  # None if the split has no branch for the row's category, so that the row stops there
    n_rows: int  # in the branch that the row takes, or at the node if it stops
    before: float
    after: float


def splits_met(predictor: Predictor, row: Any, index: int) -> list[RowSplit]:
    """Return the row's splits, first those that shift one output most for the most rows.

    A correction's trees are left out, as their nodes hold errors and not the target.
    """
    splits, stops = [], predictor.model.ensemble.stops(predictor.read_row(row))[:, 0]
    for number in np.flatnonzero(predictor.voting_weights).tolist():
        tree = predictor.model.trees[number]
        path = tree.path(int(stops[number]))
        values = dict(zip(path, tree.values(SHARES, path)[:, index].tolist(), strict=True))
        for node, child in zip_longest(path, path[1:]):
            if not tree.is_leaf(node):
                end = node if child is None else child
                name = tree.schema.columns[tree.schema.sources[tree.features[node]]].name
                splits.append(RowSplit(number, node, name, child, int(tree.n_rows[end]), values[node], values[end]))
    return sorted(splits, key=lambda split: -abs(split.after - split.before) * split.n_rows)
