"""A model's prediction for a single row."""

from dataclasses import dataclass, replace

import pandas as pd

from ..arrays import Array
from ..models import Predictor
from .drift import outside_range


@dataclass(frozen=True, eq=False)
class RowPrediction:
    """The class at `answer` among `names`, and each class's share. A single tree adds the rows at its node."""

    names: list[str]
    shares: Array
    answer: int
    is_tied: bool  # whether it won only by coming first among the classes
    n_rows: int | None = None
    is_weighted: bool = False  # whether the shares are of those rows' class weights

    @property
    def name(self) -> str:
        return self.names[self.answer]


def predict_row(predictor: Predictor, row: pd.DataFrame) -> RowPrediction:
    [shares], target, tree = predictor.outputs(row), predictor.classes, predictor.model.tree
    prediction = RowPrediction(target.names, shares, int(target.answer(shares)), bool(target.is_tied(shares)))
    if predictor.model.is_forest:
        return prediction
    return replace(prediction, n_rows=int(tree.n_rows[predictor.stops(row)[0]]), is_weighted=tree.is_weighted)


@dataclass(frozen=True, eq=False)
class RowEstimate:
    """A number, and its range unless that is NaN. A single tree adds the training rows at its node."""

    estimate: float
    low: float
    high: float
    outside: list[str]  # the columns in which the row lies beyond training's values
    n_rows: int | None


def estimate_row(predictor: Predictor, row: pd.DataFrame) -> RowEstimate:
    found, behind = predictor.estimates(row), supports(predictor, row)
    outside = outside_range(predictor.model, predictor.select(row)).columns.tolist()
    n_rows = None if behind is None else int(behind[0])
    return RowEstimate(float(found.estimate[0]), float(found.low[0]), float(found.high[0]), outside, n_rows)


def supports(predictor: Predictor, X: pd.DataFrame) -> Array | None:
    """For a single tree, the training rows behind each row's answer. A forest's answers rest on many nodes."""
    return None if predictor.model.is_forest else predictor.model.tree.n_rows[predictor.stops(X)]
