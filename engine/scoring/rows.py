"""Single rows and labelled rows: a model's prediction for one, and reading a file of known classes."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..arrays import Array
from ..errors import InputError
from ..models import FittedModel, Predictor, table_digest
from ..models.model_input import columns_to_match
from ..preparation import Role, Rows, groups_like, target_values, unlabelled_notes
from ..reading import Table, match_table
from ..targets import Classes
from ..wording import named, quoted
from .drift import drift_warnings, outside_range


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


def labelled_rows(model: FittedModel, table: Table, target: str) -> tuple[Rows, list[str]]:
    """The rows that have a target, read as the model's columns and target were, with warnings and then notes."""
    known = columns_to_match(model, table, target)
    if target in known:
        raise InputError(f"The model predicts from {quoted(target)}, so that column cannot be its target.")
    cuts, classes = None, None
    if isinstance(model.target, Classes):
        cuts, classes = model.target.cuts, pd.Series(model.target.labels).tolist()
    matched = match_table(table, {**known, target: None if cuts else classes})
    y = target_values(matched.frame[target], model.target.kind, np.array(cuts) if cuts else None)
    if y.empty:
        raise InputError(f"No row has a value for {quoted(target)}, so there is nothing to score.")
    if classes and not y.isin(classes).any():
        raise InputError(f"{quoted(target)} holds {named(y.unique())}, but the model's classes are {named(classes)}.")
    is_identifier = table.identifier == table.present([target])[target]
    identifiers, splitter = None if is_identifier else table.identifiers, groups_like(model.split, table, y)
    rows = Rows.of(Role.LABELLED, matched.frame[list(known)], y, identifiers, splitter)
    return rows, [*drift_warnings(model, rows.X), *matched.notes, *unlabelled_notes(len(matched.frame) - len(y))]


def is_training_table(model: FittedModel, rows: Rows) -> bool:
    """Whether these are the labelled rows of the table that a model was trained on, in any order."""
    return model.provenance.digest == table_digest(model.ensemble.read(rows.X))
