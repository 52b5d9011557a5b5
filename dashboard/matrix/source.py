"""The source of a confusion matrix: a model's answers, a file of labels, or bare counts."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

import numpy as np
import pandas as pd

from engine.metrics import Answers, Calibration, ConfusionMatrix, Curves, calibration, curves
from engine.preparation import Role, Rows
from engine.targets import Target

from ..labelled_file import is_its_training_table
from ..selected_model import CUTOFF_FLATTERY, SelectedModel
from ..selected_row import rows_batch
from ..state import ModelKind

T = TypeVar("T")

CAVEATS = {
    Role.TRAINING: "The model learned from these rows, so they flatter it.",
    Role.VALIDATION: "These rows help to choose the model and its cut-off, so they flatter it a little.",
    Role.OUT_OF_BAG: "No rows are held out, so each is answered by the trees that left it out.",
    Role.CROSS_VALIDATED: "No rows are held out, so each is answered by a model that was grown without it.",
}


@dataclass(frozen=True)
class ScoredRows:
    """A model's shares and answers for some rows. Classes are given by their index in `classes`."""

    selected: SelectedModel
    rows: Rows

    @property
    def target(self) -> Target:
        return self.selected.target

    @property
    def name(self) -> str:
        """A forest's voting rule, or "tree"."""
        return self.selected.predictor.voting or ModelKind.TREE

    @cached_property
    def classes(self) -> list:
        """The model's classes, and then any that only the rows have."""
        return list(dict.fromkeys([*self.selected.classes, *self.rows.y.unique().tolist()]))

    @property
    def shares(self) -> pd.DataFrame:
        """Rows by the model's classes."""
        return self._memo("shares", lambda: pd.DataFrame(self.selected.outputs(self.rows), columns=self.target.labels))

    @property
    def answers(self) -> Answers:
        def compute() -> Answers:
            indices = self.target.answer(self.shares.to_numpy())
            return Answers(self.rows.y, self.target.labels[indices], self.classes)

        return self.selected.memo(("answers", self.rows.name), compute)

    def answering(self, position: int) -> SelectedModel:
        """The model with just the trees that answered one of the rows."""
        selected, table = self.selected, self.selected.table
        if self.rows.name is not Role.OUT_OF_BAG or table is None:
            return selected
        return selected.of_trees(rows_batch(selected, table, self.rows).trees_at(position))

    def deciding_index(self, predicted: int) -> int:
        """The class whose share accounts for an answer: that of interest, if it has a cut-off or only one rival."""
        return self.selected.model.positive if self.target.cutoff is not None or len(self.target) == 2 else predicted

    def under(self, index: int | None, cutoff: float | None) -> "ScoredRows":
        """The same, with a cut-off for the class at `index`."""
        predictor = self.selected.predictor.with_target(self.target.with_interest(index, cutoff))
        return replace(self, selected=replace(self.selected, predictor=predictor))

    def curves(self, index: int) -> Curves:
        return self._memo(("curves", index), lambda: curves(*self._one_class(index)))

    def calibration(self, index: int) -> Calibration:
        return self._memo(("calibration", index), lambda: calibration(*self._one_class(index)))

    def _one_class(self, index: int) -> tuple[np.ndarray, np.ndarray]:
        """Which rows are of a class, and their shares for it: none, if the model never saw it."""
        shares = self.shares.to_numpy()
        return self.answers.actual == index, shares[:, index] if index < shares.shape[1] else np.zeros(len(shares))

    def _memo(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Remember a result that does not depend on the cut-off, so that moving the cut-off runs no tree again."""
        return self.under(None, None).selected.memo((self.rows.name, key), compute)


@dataclass(frozen=True)
class MatrixSource:
    """A matrix, and what is known of it. Bare counts have no `answers` or `rows`, and only a model has a `scored`."""

    title: str
    matrix: ConfusionMatrix
    answers: Answers | None = None
    rows: Rows | None = None
    scored: ScoredRows | None = None
    notes: Sequence[str] = ()

    @property
    def classes(self) -> pd.Index:
        return self.matrix.counts.index

    def index_of(self, label: Hashable) -> int:
        return self.classes.tolist().index(label)


def model_source(selected: SelectedModel, rows: Rows) -> MatrixSource:
    scored = ScoredRows(selected.under_policy(rows), rows)
    answers = scored.answers
    title = selected.title
    if selected.kind == ModelKind.TREE and selected.workspace.edits.value:
        title = "The tree without your edits" if rows.name is Role.CROSS_VALIDATED else "Your edited tree"
    if selected.model.is_forest:
        title += f", {scored.name} voting"
    notes = []
    if rows.name in CAVEATS:
        notes.append(CAVEATS[rows.name])
    elif selected.chose_cutoff_on(rows.name):
        notes.append(CUTOFF_FLATTERY)
    elif selected.training is None and not is_its_training_table(selected.workspace):  # which every page says
        notes.append("If the model learned from any of these rows, they flatter it.")
    return MatrixSource(title, answers.matrix, answers, rows, scored, notes)
