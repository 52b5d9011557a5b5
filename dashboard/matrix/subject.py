"""What a matrix is a matrix of: a model's answers, a file of labels, or bare counts."""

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

from ..chosen import CUTOFF_FLATTERY, Chosen
from ..state import TREE

T = TypeVar("T")

OUT_OF_BAG = "out-of-bag"
FLATTERY = {
    "training": "The model learned from these rows, so they flatter it.",
    "validation": "These rows help to choose the model and its cut-off, so they flatter it a little.",
}


@dataclass(frozen=True)
class Scoring:
    """A model at work on some rows. Classes are given by their place in `classes`."""

    chosen: Chosen
    rows: Rows

    @property
    def model(self) -> Model:
        return self.chosen.model

    @property
    def name(self) -> str:
        """A forest's voting rule, or TREE."""
        return getattr(self.model, "voting", TREE)

    @cached_property
    def classes(self) -> list:
        """The model's classes, and then any that only the rows have."""
        others = self.rows.y.unique().tolist() if self.chosen.is_opened else self.chosen.workspace.dataset.classes
        return list(dict.fromkeys([*self.model.classes_.tolist(), *others]))

    @property
    def shares(self) -> pd.DataFrame:
        """Rows by the model's classes."""
        model = self.model
        return self._memo("shares", lambda: pd.DataFrame(model.predict_proba(self.rows.X), columns=model.classes_))

    @property
    def answers(self) -> Answers:
        def compute() -> Answers:
            places = winners(self.shares.to_numpy(), cutoff_of(self.model))
            return Answers(self.rows.y, self.model.classes_[places], self.classes)

        return self.chosen.memo(("answers", self.rows.name), compute)

    def deciding_place(self, predicted: int) -> int:
        """The class whose share accounts for an answer: that of interest, if it has a cut-off or only one rival."""
        return positive_of(self.model) if self.model.cutoff or len(self.model.classes_) == 2 else predicted

    def under(self, place: int, cutoff: float) -> "Scoring":
        """The same, with a cut-off for the class at `place`."""
        model = with_cutoff(self.model, {self.classes[place]: cutoff})
        return replace(self, chosen=replace(self.chosen, model=model))

    def curves(self, place: int) -> Curves:
        return self._memo(("curves", place), lambda: curves(*self._one_class(place)))

    def calibration(self, place: int) -> Calibration:
        return self._memo(("calibration", place), lambda: calibration(*self._one_class(place)))

    def curves_to_choose_on(self, place: int) -> tuple[str, Curves]:
        """The name and the curves of the rows that propose a cut-off, which are never the test rows."""
        dataset, model = self.chosen.workspace.dataset, self.model
        if self.chosen.is_opened:
            return self.rows.name, self.curves(place)
        if dataset.validation or not isinstance(model, ForestClassifier):
            rows = dataset.validation or dataset.training
            return rows.name, replace(self, rows=rows).curves(place)

        def compute() -> Curves:
            shares = out_of_bag_shares(model, dataset.training.X, self.name)[:, place]
            is_scored = ~np.isnan(shares)
            if not is_scored.any():
                raise InputError("Every row is in every tree's bag, so none can propose a cut-off: grow more trees.")
            return curves((dataset.training.y == self.classes[place]).to_numpy()[is_scored], shares[is_scored])

        return OUT_OF_BAG, self._memo((OUT_OF_BAG, place), compute)

    def _one_class(self, place: int) -> tuple[np.ndarray, np.ndarray]:
        """Which rows are of a class, and their shares for it: none, if the model never saw it."""
        shares = self.shares.to_numpy()
        return self.answers.actual == place, shares[:, place] if place < shares.shape[1] else np.zeros(len(shares))

    def _memo(self, key: Hashable, compute: Callable[[], T]) -> T:
        """For what does not depend on the cut-off, so that moving that asks nothing of the trees."""
        return replace(self.chosen, model=with_cutoff(self.model, None)).memo((self.rows.name, key), compute)


@dataclass(frozen=True)
class Subject:
    """A matrix, and what is known of it. Bare counts have no `answers` or `rows`, and only a model has a `scoring`."""

    title: str
    matrix: ConfusionMatrix
    answers: Answers | None = None
    rows: Rows | None = None
    scoring: Scoring | None = None
    notes: Sequence[str] = ()

    @property
    def classes(self) -> pd.Index:
        return self.matrix.counts.index

    def place_of(self, label: Hashable) -> int:
        return self.classes.tolist().index(label)


def model_subject(chosen: Chosen, rows: Rows) -> Subject:
    scoring = Scoring(chosen, rows)
    answers = scoring.answers
    title = "Your edited tree" if chosen.kind == TREE and chosen.workspace.edits.value else chosen.title
    if isinstance(chosen.model, ForestClassifier):
        title += f", {scoring.name} voting"
    notes = []
    if rows.name in FLATTERY:
        notes.append(FLATTERY[rows.name])
    elif chosen.chose_cutoff_on(rows.name):
        notes.append(CUTOFF_FLATTERY)
    elif chosen.is_opened:
        notes.append("If the model learned from any of these rows, they flatter it.")
    return Subject(title, answers.matrix, answers, rows, scoring, notes)
