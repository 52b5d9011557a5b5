"""What a matrix is a matrix of: a model's answers, a file of labels, or bare counts."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
import pandas as pd

from engine.evaluation import decide
from engine.forests import ForestClassifier
from engine.metrics import Answers, ConfusionMatrix, Curves, curves, predicted_at
from engine.preparation import Rows
from engine.trees import ID3Classifier

from ..background import require_forest
from ..state import Scope, Workspace
from ..state.settings import VOTING_RULES

T = TypeVar("T")

TREE = "tree"
MODEL_TITLES = {TREE: "Single tree"} | {rule: f"Forest, {rule} voting" for rule in VOTING_RULES}


@dataclass(frozen=True)
class Scoring:
    """A model at work on some rows. `name` is TREE or the forest's voting rule."""

    workspace: Workspace
    name: str
    model: ID3Classifier | ForestClassifier
    rows: Rows

    @property
    def scope(self) -> Scope:
        return "tree" if self.name == TREE else "weights"

    def answers(self) -> Answers:
        if not isinstance(self.model, ForestClassifier):
            return self.memo("answers", lambda: self._answers_of(self.model.predict(self.rows.X)))
        forest = self.model

        # All the rules at once, so that switching between them costs nothing.
        def compute() -> dict[str, Answers]:
            places = decide(forest, self.rows.X, self.rows.y).answers
            return {rule: self._answers_of(pd.Categorical.from_codes(places[rule], forest.classes_)) for rule in places}

        return self.workspace.memo(self.scope, ("answers by rule", self.rows.name), compute)[self.name]

    def answers_at(self, positive: int, threshold: float) -> Answers:
        def compute() -> Answers:
            return self._answers_of(self.answers().classes[predicted_at(self._shares(), positive, threshold)])

        return self.memo(("answers", positive, threshold), compute)

    def curves(self, positive: int) -> Curves:
        return self.memo(
            ("curves", positive), lambda: curves(self.answers().actual == positive, self._shares()[:, positive])
        )

    def _answers_of(self, predicted: np.ndarray | pd.Index | pd.Categorical) -> Answers:
        return Answers(self.rows.y, predicted, self.workspace.dataset.classes)

    def _shares(self) -> np.ndarray:
        """A column for each of the data's classes, including any that the model never saw."""

        def compute() -> np.ndarray:
            voting = {} if self.name == TREE else {"voting": self.name}
            shares = pd.DataFrame(self.model.predict_proba(self.rows.X, **voting), columns=self.model.classes_)
            return shares.reindex(columns=self.answers().classes, fill_value=0.0).to_numpy()

        return self.memo("shares", compute)

    def memo(self, key: Hashable, compute: Callable[[], T]) -> T:
        return self.workspace.memo(self.scope, ("matrix", self.name, self.rows.name, key), compute)


@dataclass(frozen=True)
class Subject:
    """`answers` and `frame`, the rows that they answer, are absent for bare counts."""

    title: str
    matrix: ConfusionMatrix
    answers: Answers | None = None
    frame: pd.DataFrame | None = None
    scoring: Scoring | None = None

    @property
    def classes(self) -> pd.Index:
        return self.matrix.counts.index

    def at_threshold(self, positive: int, threshold: float) -> "Subject":
        assert self.scoring
        answers = self.scoring.answers_at(positive, threshold)
        return replace(self, title=f"{self.title}, threshold {threshold:.2f}", matrix=answers.matrix, answers=answers)


def model_subject(workspace: Workspace, name: str, rows: Rows) -> Subject:
    scoring = Scoring(workspace, name, workspace.tree if name == TREE else require_forest(workspace), rows)
    answers = scoring.answers()
    title = "Your edited tree" if name == TREE and workspace.edits.value else MODEL_TITLES[name]
    return Subject(title, answers.matrix, answers, rows.X, scoring)
