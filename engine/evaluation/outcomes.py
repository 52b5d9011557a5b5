"""How each of some rows came out, in terms that are the same for classes and for numbers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from ..arrays import Array
from ..metrics import Answers, Residuals
from .significance import Significance, loss_significance, significance


@dataclass(frozen=True, eq=False)
class Outcomes:
    """Every measure of some rows is the mean of a column of `measures`, which is NaN where a row does not count.

    misses: 1 for a wrong answer and 0 for a right one; for a number, the absolute error.
    losses: each row's Brier score or squared error. Answers that come without shares have their misses.
    positive: the class that the rates are about.
    unit_text: writes an amount of a number, with its unit. Classes have none.
    """

    measures: pd.DataFrame
    misses: Array
    losses: Array
    positive: Any = None
    unit_text: Callable[..., str] | None = None

    @classmethod
    def of_answers(cls, answers: Answers, positive: int, losses: Array | None = None) -> Self:
        is_member, is_flagged = answers.actual == positive, answers.predicted == positive
        measures = {
            "accuracy": answers.right,
            "false_positive_rate": np.where(is_member, np.nan, is_flagged),
            "recall": np.where(is_member, is_flagged, np.nan),
            "precision": np.where(is_flagged, is_member, np.nan),
            "actual_rate": is_member,
            "flagged_rate": is_flagged,
        }
        misses, label = 1.0 - answers.right, answers.classes.tolist()[positive]
        return cls(pd.DataFrame(measures, dtype=float), misses, misses if losses is None else losses, label)

    @classmethod
    def of_residuals(cls, residuals: Residuals, unit_text: Callable[..., str]) -> Self:
        """The column for the RMSE holds squares, so the measure is the root of its mean."""
        squares = residuals.errors**2
        measures = {"mae": residuals.misses, "rmse": squares, "bias": residuals.errors}
        if residuals.has_ranges:
            measures["coverage"] = residuals.is_covered
        return cls(pd.DataFrame(measures, dtype=float), residuals.misses, squares, unit_text=unit_text)

    def __len__(self) -> int:
        return len(self.misses)

    def against(self, first: "Outcomes") -> Significance:
        """Test these against another model's on the same rows: by the rows that are right, or by the absolute error."""
        if self.unit_text is None:
            return significance({"first": first.misses == 0, "second": self.misses == 0}, "first", "second")
        return loss_significance({"first": first.misses, "second": self.misses}, "first", "second")
