"""How each of some rows came out, in terms that are the same for classes and for numbers."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from ..arrays import Array
from ..metrics import Policy, Residuals
from ..models import Predictor
from ..row_keys import group_codes
from ..targets import Classes, Quantity
from .significance import Significance, loss_significance, significance


@dataclass(frozen=True, eq=False)
class Outcomes:
    """Every measure of some rows is the mean of a column of `measures`, which is NaN where a row does not count.

    misses: 1 for a wrong answer and 0 for a right one; for a number, the absolute error.
    losses: each row's Brier score or squared error. Answers that come without shares have their misses.
    positive: the class that the rates are about.
    quantity: the number that the amounts are of.
    groups: a code a row, if rows may repeat a subject. Tests and intervals then allow for that.
    """

    kind: str  # of the target
    measures: pd.DataFrame  # the first is written as a miss is
    misses: Array
    losses: Array
    positive: Any = None
    quantity: Quantity | None = None
    groups: Array | None = None

    @classmethod
    def of_answers(cls, actual: Array, answers: Array, positive: int, label: Any, losses: Array | None = None) -> Self:
        """Classes are given by their indices. `label` is that of the class at `positive`."""
        is_member, is_flagged, is_right = actual == positive, answers == positive, actual == answers
        measures = {
            "accuracy": is_right,
            "false_positive_rate": np.where(is_member, np.nan, is_flagged),
            "recall": np.where(is_member, is_flagged, np.nan),
            "precision": np.where(is_flagged, is_member, np.nan),
            "actual_rate": is_member,
            "flagged_rate": is_flagged,
        }
        misses = 1.0 - is_right
        return cls(
            Classes.kind, pd.DataFrame(measures, dtype=float), misses, misses if losses is None else losses, label
        )

    @classmethod
    def of_residuals(cls, residuals: Residuals, quantity: Quantity) -> Self:
        """The column for the RMSE holds squares, so the measure is the root of its mean."""
        squares = residuals.errors**2
        measures = {"mae": residuals.misses, "rmse": squares, "bias": residuals.errors}
        if residuals.has_ranges:
            measures["coverage"] = residuals.is_covered
        table = pd.DataFrame(measures, dtype=float)
        return cls(Quantity.kind, table, residuals.misses, squares, None, quantity, residuals.groups)

    def __len__(self) -> int:
        return len(self.misses)

    def grouped(self, groups: Any) -> Self:
        """`groups` has a value a row, or is None if the rows are independent."""
        return replace(self, groups=None if groups is None else group_codes(groups, len(self)))

    def figures(self) -> dict[str, float]:
        means = self.measures.mean().to_dict()
        return {str(name): mean**0.5 if name == "rmse" else mean for name, mean in means.items()}

    def against(self, first: "Outcomes") -> Significance:
        """Test these against another model's on the same rows: by the rows that are right, or by the absolute error."""
        misses, groups = {"first": first.misses, "second": self.misses}, self.groups
        groups = first.groups if groups is None else groups
        if self.quantity is None:
            return significance({name: each == 0 for name, each in misses.items()}, "first", "second", groups)
        return loss_significance(misses, "first", "second", groups=groups)


def outcomes_of(predictor: Predictor, X: Any, y: Any, positive: int | None = None, policy: Policy = None) -> Outcomes:
    """Return how a model does on some labelled rows. The rates are for `positive`, or its class of interest."""
    if predictor.target.kind == "number":
        return Outcomes.of_residuals(residuals_of(predictor, X, y), predictor.quantity)
    shares = predictor.outputs(X)
    return class_outcomes(predictor, shares, predictor.target.encode_scored(y, len(shares)), positive, policy)


def class_outcomes(
    predictor: Predictor, shares: Array, actual: Array, positive: int | None = None, policy: Policy = None
) -> Outcomes:
    target, positive = predictor.classes, predictor.model.positive if positive is None else positive
    losses = target.losses(shares, actual)
    return Outcomes.of_answers(actual, target.answer_list(shares, policy), positive, target.label(positive), losses)


def residuals_of(predictor: Predictor, X: Any, y: Any) -> Residuals:
    found, target = predictor.estimates(X), predictor.quantity
    return Residuals.of(
        target.encode_scored(y, len(found.estimate)), found.estimate, target.mean, found.low, found.high
    )
