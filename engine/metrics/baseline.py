"""The accuracy that needs no model: always answering the commonest class."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from ..arrays import TIE
from ..errors import InputError
from .confusion import ConfusionMatrix

FEWEST_OF_INTEREST = 10


@dataclass(frozen=True)
class Baseline:
    """The commonest class of some rows, and its share of them."""

    commonest: Any
    accuracy: float

    def is_beaten_by(self, accuracy: float) -> bool:
        return accuracy > self.accuracy + TIE


def baseline_of(actual: Any) -> Baseline:
    """The baseline of the rows that a model is measured on, from their labels or from their `ConfusionMatrix`."""
    if isinstance(actual, ConfusionMatrix):
        counts = actual.counts.sum(axis=1)
    else:
        counts = pd.Series(actual).value_counts(sort=False).sort_index(key=lambda labels: labels.astype(str))
    if not counts.any():
        raise InputError("There are no rows to score.")
    return Baseline(counts.index.tolist()[int(counts.argmax())], float(counts.max() / counts.sum()))


def rarest(counts: pd.Series) -> Any:
    """The label of the least of some classes' counts, and of equals the last.

    Among more than two, a class with too few rows to say anything about is passed over, unless they all have.
    """
    if len(counts) > 2 and counts.max() >= FEWEST_OF_INTEREST:
        counts = counts[counts >= FEWEST_OF_INTEREST]
    return counts[::-1].idxmin()
