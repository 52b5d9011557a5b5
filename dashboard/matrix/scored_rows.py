"""Rows with class shares, from a model or from a file's column of scores: what a cut-off and the curves work on."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, Self, TypeVar

import numpy as np
import pandas as pd

from engine.metrics import (
    Answers,
    Calibration,
    Capacity,
    Costs,
    Curves,
    Filling,
    LabelPairs,
    RankingScores,
    calibration,
    cheapest_cutoff,
    curves,
    fill_capacity,
    ranking_scores,
)
from engine.preparation import Rows
from engine.rendering import WORDS, Words
from engine.targets import Classes

from ..selected_model import SelectedModel
from ..selected_row import table_of
from ..state import Choice, Scope, Workspace
from ..state.page_choices import RowOrigin

T = TypeVar("T")


@dataclass(frozen=True)
class ScoredRows(ABC):
    """Classes are given by their index in `classes`, which starts with the target's."""

    uncut_rule: ClassVar[str]  # what decides a row's answer without a cut-off

    workspace: Workspace
    rows: Rows
    target: Classes  # with the cut-off in force
    classes: list
    interests: list  # those that can be the class of interest
    interest: Choice[Any]
    kept: Choice[float | Capacity | Costs | None]  # the cut-off, or the policy behind it
    are_chances: bool  # whether the shares claim to be
    capacity: Capacity | None = field(default=None, kw_only=True)  # that the cut-off is there to fill

    @property
    @abstractmethod
    def outputs(self) -> np.ndarray: ...

    @property
    @abstractmethod
    def answers(self) -> Answers: ...

    @abstractmethod
    def cheapest(self, costs: Costs) -> tuple[str | None, float]:
        """The rows that choose the cheapest cut-off, and that cut-off."""

    @abstractmethod
    def _memo(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Remember a result that does not depend on the cut-off."""

    @property
    def n_to_score(self) -> int | None:
        """The length of the list that the cut-off is for, if that is known."""
        return None

    @property
    def words(self) -> Words:
        return WORDS["classes"]

    def keep_share(self, share: float) -> None:
        self.kept.set(share)

    @property
    def positive(self) -> int:
        return self.classes.index(self.interest.value)

    @cached_property
    def shares(self) -> pd.DataFrame:
        """Rows by the target's classes."""
        return pd.DataFrame(self.outputs, columns=self.target.labels, copy=False)

    def under(self, cutoff: float | None) -> Self:
        return replace(self, target=self.target.with_interest(self.positive, cutoff), capacity=None)

    def filled(self, capacity: Capacity) -> Self:
        return replace(self.under(self.filling(capacity).cutoff), capacity=capacity)

    @property
    def n_flagged(self) -> int:
        return int(np.count_nonzero(self.answers.predicted == self.positive))

    def filling(self, capacity: Capacity) -> Filling:
        return fill_capacity(self.outputs[:, self.positive], capacity.most_flagged_among(len(self.outputs)))

    def deciding_index(self, predicted: int | None) -> int:
        """The class whose share accounts for an answer: that of interest, if it has a cut-off or only one rival."""
        has_rivals = self.target.cutoff is None and len(self.target) > 2 and len(self.interests) > 1
        return min(predicted if has_rivals and predicted is not None else self.positive, len(self.target) - 1)

    def curves(self, index: int) -> Curves:
        return self._memo(("curves", index), lambda: curves(*self._one_class(index)))

    def calibration(self, index: int) -> Calibration:
        return self._memo(("calibration", index), lambda: calibration(*self._one_class(index)))

    def ranking(self) -> RankingScores:
        return self._memo(("ranking", self.positive), lambda: ranking_scores(*self._one_class(self.positive)))

    def _one_class(self, index: int) -> tuple[np.ndarray, np.ndarray]:
        """Which rows are of a class, and their shares for it: none, if the model never saw it."""
        shares = self.outputs
        return self.answers.actual == index, shares[:, index] if index < shares.shape[1] else np.zeros(len(shares))

    def _answers_by_shares(self) -> Answers:
        def compute() -> Answers:
            answers = self.target.answer_list(self.outputs, self.capacity)
            return Answers(self.rows.y, self.target.labels[answers], self.classes)

        return self._memo(("answers", self.target, self.capacity), compute)


@dataclass(frozen=True)
class ModelScores(ScoredRows):
    uncut_rule = "the greatest share wins"

    selected: SelectedModel

    @classmethod
    def of(cls, selected: SelectedModel, rows: Rows) -> Self:
        classes, choices = list(dict.fromkeys([*selected.classes, *rows.y.unique().tolist()])), selected.choices
        target, interest = selected.predictor.classes, choices.class_of_interest
        scores = cls(
            selected.workspace, rows, target, classes, selected.classes, interest, choices.cutoff, True, selected
        )
        return scores.filled(policy) if isinstance(policy := selected.policy, Capacity) else scores

    @property
    def outputs(self) -> np.ndarray:
        return self.selected.outputs(self.rows)

    @property
    def answers(self) -> Answers:
        return self._answers_by_shares()

    def cheapest(self, costs: Costs) -> tuple[str | None, float]:
        return self.selected.cheapest(costs)

    @property
    def n_to_score(self) -> int | None:
        table = table_of(self.selected, RowOrigin.TO_SCORE)
        return None if table is None else len(table.frame)

    @property
    def words(self) -> Words:
        return self.selected.words

    def keep_share(self, share: float) -> None:
        self.kept.set(share)
        self.selected.choices.cutoff_chosen_on.set((share, self.rows.name))

    def _memo(self, key: Hashable, compute: Callable[[], T]) -> T:
        return self.selected.with_cutoff(None).memo((self.rows, key), compute)


@dataclass(frozen=True)
class FileScores(ScoredRows):
    uncut_rule = "the answers are the file's labels, or else go by the middle of the scale"

    pairs: LabelPairs

    @classmethod
    def of(cls, workspace: Workspace, rows: Rows, pairs: LabelPairs) -> Self:
        classes, kept = pairs.answers.classes.tolist(), workspace.matrix.labels_cutoff
        label, target = classes[pairs.positive], Classes(pairs.answers.classes.to_numpy())
        interest = Choice("scored class", lambda: label, lambda _: None)
        scores = cls(workspace, rows, target, classes, [label], interest, kept, pairs.is_unscaled, pairs)
        if isinstance(policy := kept.value, Capacity):
            return scores.filled(policy)
        return scores.under(scores.cheapest(policy)[1] if isinstance(policy, Costs) else policy)

    @property
    def outputs(self) -> np.ndarray:
        assert self.pairs.shares is not None
        return self.pairs.shares

    @property
    def answers(self) -> Answers:
        return self.pairs.answers if self.target.cutoff is None else self._answers_by_shares()

    def cheapest(self, costs: Costs) -> tuple[str | None, float]:
        return self.rows.name, cheapest_cutoff(self.curves(self.positive), costs)

    def _memo(self, key: Hashable, compute: Callable[[], T]) -> T:
        return self.workspace.memo(Scope.NONE, (self.pairs, key), compute)
