"""A model's answers row by row, arranged so that the rows of any cell of their matrix are at hand."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from .confusion import ConfusionMatrix, pair_counts
from .labels import coded_pair


class Answers:
    """`actual` and `predicted` are positions in `classes`, as are the arguments of `rows_in`."""

    def __init__(self, actual: Any, predicted: Any, classes: Iterable | None = None) -> None:
        self.actual, self.predicted, self.classes = coded_pair(actual, predicted, classes)
        counts = pair_counts(self.actual, self.predicted, len(self.classes))
        self.matrix = ConfusionMatrix(counts, self.classes)
        self._rows_by_cell = np.argsort(self._cell(self.actual, self.predicted), kind="stable")
        self._cell_starts = np.concatenate([[0], counts.cumsum()])

    @property
    def right(self) -> np.ndarray:
        """Whether each row was answered rightly."""
        return np.asarray(self.actual == self.predicted)

    def rows_in(self, actual: int, predicted: int) -> np.ndarray:
        """The positions of the rows counted in one cell, in their own order."""
        cell = self._cell(actual, predicted)
        return self._rows_by_cell[self._cell_starts[cell] : self._cell_starts[cell + 1]]

    def _cell(self, actual: Any, predicted: Any) -> Any:
        return actual * len(self.classes) + predicted
