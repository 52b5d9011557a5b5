"""What the page measures: a model's answers or estimates, a file of any model's, or bare counts."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Self, TypeVar

import numpy as np
import pandas as pd

from engine.evaluation import Breakdown, Outcomes, WeakSpots, breakdown, weak_spots
from engine.metrics import RANGE, Answers, ConfusionMatrix, Residuals
from engine.preparation import Role, Rows
from engine.reading import Table
from engine.rendering import Words
from engine.scoring import answered_rows
from engine.targets import Quantity

from .. import text
from ..batches import rows_batch
from ..figures.heatmap import MatrixCell
from ..selected_model import SelectedModel
from ..state import ModelKind, Scope, Workspace
from .scored_rows import ScoredRows

T = TypeVar("T")

LONGEST_CLASS = 16


@dataclass(frozen=True, eq=False)
class Part:
    """A group or a weak spot: the condition that its rows meet, and their positions."""

    condition: str
    positions: np.ndarray


@dataclass(frozen=True, kw_only=True)
class Source(ABC):
    """Only a model is `selected`. Bare counts have no `rows`, nor the `table` that they are of.

    A source that is narrowed to a `part` keeps all of its rows, so that positions among them hold.
    """

    kind: ClassVar[str]

    workspace: Workspace
    title: str
    words: Words
    rows: Rows | None = None
    table: Table | None = None
    selected: SelectedModel | None = None
    notes: Sequence[str] = ()
    part: Part | None = None

    @property
    @abstractmethod
    def outcomes(self) -> Outcomes: ...

    @property
    @abstractmethod
    def cells(self) -> np.ndarray:
        """Rows by two: the actual and the predicted index of each row's cell."""

    @property
    @abstractmethod
    def size(self) -> int:
        """The number of cells along a side."""

    @abstractmethod
    def cell_name(self, cell: MatrixCell) -> str: ...

    @abstractmethod
    def answered(self, positions: np.ndarray) -> pd.DataFrame:
        """Some rows as they are downloaded: number, identifier, actual and predicted value, and cells."""

    @property
    def side_names(self) -> list[str]:
        """The names of the cells along a side, if they can be picked from a list."""
        return []

    @property
    def name(self) -> str:
        """A forest's voting rule, or "tree"."""
        return (self.selected and self.selected.predictor.voting) or ModelKind.TREE

    @property
    def subject(self) -> str:
        """The title in Markdown, with the part that is on show."""
        return f"{self.title}, where {text.markdown(self.part.condition)}" if self.part else self.title

    @property
    def positions(self) -> np.ndarray:
        return self.part.positions if self.part else np.arange(len(self.cells))

    def narrowed(self, part: Part) -> Self:
        return replace(self, part=part)

    def cell_of(self, row: int) -> MatrixCell:
        return int(self.cells[row, 0]), int(self.cells[row, 1])

    def rows_in(self, cell: MatrixCell | None) -> np.ndarray:
        """The positions of the rows on show, or of those in one cell, the worst miss first."""
        rows = self.positions
        if cell:
            rows = rows[(self.cells[rows] == cell).all(axis=1)]
        return rows[np.argsort(-self.outcomes.misses[rows], kind="stable")]

    def answering(self, position: int) -> SelectedModel:
        """The model with just the trees that answered one of the rows."""
        assert self.selected and self.rows and self.table
        if self.rows.name is not Role.OUT_OF_BAG:
            return self.selected
        return self.selected.of_trees(rows_batch(self.selected, self.table, self.rows).trees_at(position))

    def breakdown(self, column: str) -> Breakdown:
        assert self.rows and self.table
        outcomes, rows, table = self.outcomes, self.rows, self.table
        return self.memo(
            (outcomes, column), lambda: breakdown(outcomes, table.frame[column].loc[rows.y.index], table.settings)
        )

    def weak_spots(self) -> WeakSpots:
        assert self.rows and self.table
        outcomes, rows, table = self.outcomes, self.rows, self.table
        return self.memo((outcomes, "weak spots"), lambda: weak_spots(outcomes, rows.X, table.settings))

    def memo(self, key: Hashable, compute: Callable[[], T]) -> T:
        if self.selected:
            return self.selected.memo((self.rows, key), compute)
        return self.workspace.memo(Scope.NONE, (self.rows, key), compute)


@dataclass(frozen=True, kw_only=True)
class MatrixSource(Source):
    """`matrix` counts the rows on show. `positive` is the index of the class of interest."""

    kind = "classes"

    matrix: ConfusionMatrix
    positive: int
    answers: Answers | None = None
    scored: ScoredRows | None = None

    @property
    def classes(self) -> pd.Index:
        return self.matrix.counts.index

    @property
    def side_names(self) -> list[str]:
        return [str(name) for name in self.classes]

    def index_of(self, label: Hashable) -> int:
        return self.classes.tolist().index(label)

    @property
    def outcomes(self) -> Outcomes:
        answers, scored, positive = self.answers, self.scored, self.positive
        assert answers

        def compute() -> Outcomes:
            losses = scored.target.losses(scored.outputs, answers.actual) if scored and self.selected else None
            return Outcomes.of_answers(
                answers.actual, answers.predicted, positive, self.classes.tolist()[positive], losses
            ).grouped(self.rows and self.rows.groups)

        return self.memo((answers, positive), compute)

    @property
    def cells(self) -> np.ndarray:
        assert self.answers
        return np.column_stack([self.answers.actual, self.answers.predicted])

    @property
    def size(self) -> int:
        return len(self.classes)

    def narrowed(self, part: Part) -> Self:
        assert self.answers
        return replace(self, part=part, matrix=self.answers.matrix_of(part.positions))

    def cell_name(self, cell: MatrixCell) -> str:
        return " predicted as ".join(text.shortened(self.classes[index], LONGEST_CLASS) for index in cell)

    def answering(self, position: int) -> SelectedModel:
        """A row that won a tie for a capacity's last place has that tie's share as its cut-off."""
        selected, scored = super().answering(position), self.scored
        if scored and scored.capacity and self.cell_of(position)[1] == self.positive:
            return selected.with_cutoff(min(scored.target.cutoff or 0, scored.outputs[position, self.positive]))
        return selected

    def answered(self, positions: np.ndarray) -> pd.DataFrame:
        assert self.rows and self.answers
        actual, predicted = (self.classes[indices] for indices in self.cells[positions].T)
        shares = self.scored.shares.iloc[positions] if self.scored else None
        if self.scored and shares is not None and not self.selected:
            shares = shares.iloc[:, [self.positive]]  # a file has no others
        return answered_rows(self.rows.keys().iloc[positions], self.rows.X.iloc[positions], actual, predicted, shares)


@dataclass(frozen=True, kw_only=True)
class ErrorSource(Source):
    kind = "number"

    residuals: Residuals  # of all the rows
    quantity: Quantity

    @property
    def shown(self) -> Residuals:
        return self.residuals.take(self.part.positions) if self.part else self.residuals

    @property
    def outcomes(self) -> Outcomes:
        return self.memo(self.residuals, lambda: Outcomes.of_residuals(self.residuals, self.quantity))

    @property
    def cells(self) -> np.ndarray:
        return self.residuals.cells

    @property
    def size(self) -> int:
        return len(self.residuals.edges) - 1

    def cell_name(self, cell: MatrixCell) -> str:
        actual, estimate = (self.quantity.answer_text(self.residuals.centres[index]) for index in cell)
        return f"About {actual}, estimated near {estimate}"

    def answered(self, positions: np.ndarray) -> pd.DataFrame:
        assert self.rows
        found, keys = self.residuals.take(positions), self.rows.keys().iloc[positions]
        ends = pd.DataFrame(dict(zip(RANGE, (found.low, found.high), strict=True))) if found.has_ranges else None
        return answered_rows(keys, self.rows.X.iloc[positions], found.actual, found.estimate, ranges=ends)
