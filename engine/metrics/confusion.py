"""The confusion matrix, the metrics that follow from its counts, and the answers behind it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from ..arrays import TIE
from ..display import Displayable, Displayed
from ..errors import InputError
from ..wording import quoted
from .labels import class_index, coded_pair

# Counts up to this add up exactly in 64 bits, however many classes there are.
LARGEST_COUNT = 10**12


class ConfusionMatrix(Displayed):
    """Rows are actual classes and columns predicted ones. A ratio with a zero denominator is NaN.

    Make one with `from_labels` or `from_counts`.
    """

    def __init__(self, counts: np.ndarray, classes: pd.Index) -> None:
        if getattr(counts, "ndim", None) != 2:
            raise InputError("Use ConfusionMatrix.from_labels(actual, predicted) or .from_counts(counts, classes).")
        self._counts = counts
        self._classes = classes

    @classmethod
    def from_labels(cls, actual: Any, predicted: Any, classes: Iterable | None = None) -> Self:
        """Count pairs of labels, matched by position. `classes` sets the order, and may add classes with no rows."""
        actual_codes, predicted_codes, order = coded_pair(actual, predicted, classes)
        return cls(pair_counts(actual_codes, predicted_codes, len(order)), order)

    @classmethod
    def from_counts(cls, counts: Any, classes: Iterable) -> Self:
        """Take a square of counts whose rows and columns are both in the order of `classes`."""
        order = class_index(classes)
        try:
            cells = np.array(counts, dtype=float)
        except (TypeError, ValueError, OverflowError):
            raise InputError("The counts must be numbers, with the same number in every row.") from None
        if cells.shape != (len(order), len(order)):
            raise InputError(f"The counts need a row and a column for each class: {len(order)} by {len(order)}.")
        if not np.all((cells >= 0) & (cells <= LARGEST_COUNT) & (cells == np.round(cells))):
            raise InputError(f"Every count must be a whole number from 0 to {LARGEST_COUNT:,}.")
        return cls(cells.astype(np.int64), order)

    @property
    def counts(self) -> pd.DataFrame:
        return pd.DataFrame(self._counts, self._classes.rename("actual"), self._classes.rename("predicted"), copy=True)

    @property
    def accuracy(self) -> float:
        return float(ratio(self._counts.trace(), self._counts.sum()))

    def per_class(self) -> pd.DataFrame:
        """Return, for each class against the rest: tp, tn, fp, fn, precision, recall, specificity, f1 and support."""
        tp = self._counts.diagonal()
        fp = self._counts.sum(axis=0) - tp
        fn = self._counts.sum(axis=1) - tp
        tn = self._counts.sum() - tp - fp - fn
        columns = {"tp": tp, "tn": tn, "fp": fp, "fn": fn, **rates(tp, tn, fp, fn), "support": tp + fn}
        return pd.DataFrame(columns, index=self._classes.rename("class"))

    def overall(self) -> pd.Series:
        """Return accuracy, balanced_accuracy, macro_f1, weighted_f1, kappa and mcc."""
        classes = self.per_class()
        # Python's integers keep these sums of products exact, so that a zero denominator is seen to be zero.
        actual, predicted = (self._counts.sum(axis=axis).astype(object) for axis in (1, 0))
        total, by_chance = actual.sum(), actual @ predicted
        agreement = float(int(self._counts.trace()) * total - by_chance)
        spread = float((total**2 - actual @ actual) * (total**2 - predicted @ predicted))
        return pd.Series(
            {
                "accuracy": self.accuracy,
                "balanced_accuracy": classes["recall"].mean(),
                "macro_f1": classes["f1"].mean(),
                "weighted_f1": weighted_mean(classes["f1"], classes["support"]),
                "kappa": float(ratio(agreement, float(total**2 - by_chance))),
                "mcc": float(ratio(agreement, np.sqrt(spread))),
            }
        )

    def _parts(self) -> list[Displayable]:
        if np.isnan(self.accuracy):
            return [self.counts]
        baseline = baseline_of(self).sentence(self.accuracy, just_given=True)
        return [self.counts, f"Accuracy: {self.accuracy:.1%}. {baseline}", self.per_class()]

    def __repr__(self) -> str:
        return f"ConfusionMatrix, accuracy {self.accuracy:.4f}\n{self.counts}"


def pair_counts(actual: np.ndarray, predicted: np.ndarray, n_classes: int) -> np.ndarray:
    return np.bincount(actual * n_classes + predicted, minlength=n_classes**2).reshape(n_classes, n_classes)


def rates(tp: Any, tn: Any, fp: Any, fn: Any) -> dict[str, np.ndarray]:
    return {
        "precision": ratio(tp, tp + fp),
        "recall": ratio(tp, tp + fn),
        "specificity": ratio(tn, tn + fp),
        "f1": ratio(2 * tp, 2 * tp + fp + fn),
    }


def ratio(part: Any, whole: Any) -> np.ndarray:
    return np.divide(part, np.where(whole == 0, np.nan, whole))


def weighted_mean(values: pd.Series, weights: pd.Series) -> float:
    """Return the weighted mean of the values that are not NaN."""
    return float(ratio((values * weights).sum(), weights[values.notna()].sum()))


class Answers:
    """Actual and predicted classes row by row, as indices into `classes`, with their matrix."""

    def __init__(self, actual: Any, predicted: Any, classes: Iterable | None = None) -> None:
        self.actual, self.predicted, self.classes = coded_pair(actual, predicted, classes)
        self.matrix = self.matrix_of(slice(None))

    def matrix_of(self, rows: np.ndarray | slice) -> ConfusionMatrix:
        return ConfusionMatrix(pair_counts(self.actual[rows], self.predicted[rows], len(self.classes)), self.classes)


@dataclass(frozen=True)
class Baseline:
    """The commonest class of some rows, and its share of them."""

    name: ClassVar[str] = "Commonest class"

    commonest: Any
    accuracy: float

    @property
    def score(self) -> float:
        return self.accuracy

    def is_beaten_by(self, accuracy: float) -> bool:
        return accuracy > self.accuracy + TIE

    @property
    def statement(self) -> str:
        return f"Always answering {quoted(self.commonest)} would score {self.accuracy:.1%}."

    def sentence(self, accuracy: float, just_given: bool = False) -> str:
        """What the commonest class would score, with a warning if `accuracy` is no better.

        The warning names the accuracy, unless the sentence before has just given it.
        """
        if self.is_beaten_by(accuracy):
            return self.statement
        subject = "That" if just_given else f"At {accuracy:.1%}, this"
        guess = f"always answering {quoted(self.commonest)}"
        return f"{subject} is no better than {guess}, which scores {self.accuracy:.1%}."


def baseline_of(actual: Any) -> Baseline:
    """Return the baseline of some rows, from their labels or from their `ConfusionMatrix`."""
    if isinstance(actual, ConfusionMatrix):
        counts = actual.counts.sum(axis=1)
    else:
        counts = pd.Series(actual).value_counts(sort=False).sort_index(key=lambda labels: labels.astype(str))
    if not counts.any():
        raise InputError("There are no rows to score.")
    return Baseline(counts.index.tolist()[int(counts.argmax())], float(counts.max() / counts.sum()))
