"""The source of a confusion matrix: a model's answers, a file of labels, or bare counts."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

import numpy as np
import pandas as pd

from engine import InputError
from engine.forests import ForestClassifier, out_of_bag_shares
from engine.metrics import Answers, Calibration, ConfusionMatrix, Curves, calibration, curves
from engine.preparation import Rows
from engine.scoring import Model, positive_of
from engine.trees import cutoff_of, winners, with_cutoff

from ..selected_model import CUTOFF_FLATTERY, SelectedModel
from ..state import ModelKind

T = TypeVar("T")

OUT_OF_BAG = "out-of-bag"
FLATTERY = {
    "training": "The model learned from these rows, so they flatter it.",
    "validation": "These rows help to choose the model and its cut-off, so they flatter it a little.",
}


@dataclass(frozen=True)
class ScoredRows:
    """A model's shares and answers for some rows. Classes are given by their index in `classes`."""

    selected: SelectedModel
    rows: Rows

    @property
    def model(self) -> Model:
        return self.selected.model

    @property
    def name(self) -> str:
        """A forest's voting rule, or "tree"."""
        return getattr(self.model, "voting", ModelKind.TREE)

    @cached_property
    def classes(self) -> list:
        """The model's classes, and then any that only the rows have."""
        return list(dict.fromkeys([*self.selected.classes, *self.rows.y.unique().tolist()]))

    @property
    def shares(self) -> pd.DataFrame:
        """Rows by the model's classes."""
        model = self.model
        return self._memo("shares", lambda: pd.DataFrame(model.predict_proba(self.rows.X), columns=model.classes_))

    @property
    def answers(self) -> Answers:
        def compute() -> Answers:
            indices = winners(self.shares.to_numpy(), cutoff_of(self.model))
            return Answers(self.rows.y, self.model.classes_[indices], self.classes)

        return self.selected.memo(("answers", self.rows.name), compute)

    def deciding_index(self, predicted: int) -> int:
        """The class whose share accounts for an answer: that of interest, if it has a cut-off or only one rival."""
        return positive_of(self.model) if self.model.cutoff or len(self.model.classes_) == 2 else predicted

    def under(self, index: int, cutoff: float) -> "ScoredRows":
        """The same, with a cut-off for the class at `index`."""
        model = with_cutoff(self.model, {self.classes[index]: cutoff})
        return replace(self, selected=replace(self.selected, model=model))

    def curves(self, index: int) -> Curves:
        return self._memo(("curves", index), lambda: curves(*self._one_class(index)))

    def calibration(self, index: int) -> Calibration:
        return self._memo(("calibration", index), lambda: calibration(*self._one_class(index)))

    def curves_to_choose_on(self, index: int) -> tuple[str, Curves]:
        """The name and the curves of the rows that propose a cut-off, which are never the test rows."""
        dataset, model = self.selected.workspace.dataset, self.model
        if self.selected.training is None:
            return self.rows.name, self.curves(index)
        if dataset.validation or not isinstance(model, ForestClassifier):
            rows = dataset.validation or dataset.training
            return rows.name, replace(self, rows=rows).curves(index)

        def compute() -> Curves:
            shares = out_of_bag_shares(model, dataset.training.X, self.name)[:, index]
            is_scored = ~np.isnan(shares)
            if not is_scored.any():
                raise InputError("Every row is in every tree's bag, so none can propose a cut-off: grow more trees.")
            return curves((dataset.training.y == self.classes[index]).to_numpy()[is_scored], shares[is_scored])

        return OUT_OF_BAG, self._memo((OUT_OF_BAG, index), compute)

    def _one_class(self, index: int) -> tuple[np.ndarray, np.ndarray]:
        """Which rows are of a class, and their shares for it: none, if the model never saw it."""
        shares = self.shares.to_numpy()
        return self.answers.actual == index, shares[:, index] if index < shares.shape[1] else np.zeros(len(shares))

    def _memo(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Remember a result that does not depend on the cut-off, so that moving the cut-off runs no tree again."""
        return replace(self.selected, model=with_cutoff(self.model, None)).memo((self.rows.name, key), compute)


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
    scored = ScoredRows(selected, rows)
    answers = scored.answers
    title = "Your edited tree" if selected.kind == ModelKind.TREE and selected.workspace.edits.value else selected.title
    if isinstance(selected.model, ForestClassifier):
        title += f", {scored.name} voting"
    notes = []
    if rows.name in FLATTERY:
        notes.append(FLATTERY[rows.name])
    elif selected.chose_cutoff_on(rows.name):
        notes.append(CUTOFF_FLATTERY)
    elif selected.training is None:
        notes.append("If the model learned from any of these rows, they flatter it.")
    return MatrixSource(title, answers.matrix, answers, rows, scored, notes)
