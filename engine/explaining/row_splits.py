"""The splits that a row meets on its paths down a model's trees."""

from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from ..models import Predictor


@dataclass(frozen=True)
class RowSplit:
    """A split that a row meets, with a class's share of the training weight before it and after it."""

    tree: int
    node: int
    column: str  # for a split on a part of a date, the date's
    child: int | None  # None if the split has no branch for the row's category, so that the row stops there
    n_rows: int  # in the branch that the row takes, or at the node if it stops
    before: float
    after: float


def splits_met(predictor: Predictor, row: Any, class_index: int) -> list[RowSplit]:
    """Return the row's splits, first those that shift the class's share most for the most rows."""
    splits, stops = [], predictor.model.ensemble.stops(predictor.read_row(row))[:, 0]
    for number, (tree, stop) in enumerate(zip(predictor.model.trees, stops.tolist(), strict=True)):
        path = tree.path(stop)
        for node, child in zip_longest(path, path[1:]):
            if not tree.is_leaf(node):
                end = node if child is None else child
                before, after = (float(each[class_index] / each.sum()) for each in map(tree.class_weights, (node, end)))
                name = tree.schema.columns[tree.schema.sources[tree.features[node]]].name
                splits.append(RowSplit(number, node, name, child, int(tree.n_rows[end]), before, after))
    return sorted(splits, key=lambda split: -abs(split.after - split.before) * split.n_rows)
