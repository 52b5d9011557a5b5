"""What a model was trained to do, as far as its own arrays do not say."""

import copy
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from ..forests import ForestClassifier, Model
from ..metrics import rarest
from ..preparation import Recipe
from ..reading import ReadingSettings, Table
from ..trees import Tree, cutoff_of

AnyModel = TypeVar("AnyModel", bound=Model)


@dataclass(frozen=True)
class Task:
    """What a model predicts, and how it reads.

    target: the name of the column that it predicts.
    cuts: the upper ends of all that column's bands but the last.
    reading: what a new file or a typed row inherits from the training table.
    marks_missing: whether the words for "no value" in `reading` also hold in a DataFrame and in SQL. They do not for
        a model that never saw a file, nor for one in format 1, whose answers must stay as they were.
    positive: the place among the classes of the class of interest, if one was chosen.
    """

    target: str | None = None
    cuts: tuple[float, ...] | None = None
    reading: ReadingSettings = field(default_factory=ReadingSettings)
    marks_missing: bool = False
    positive: int | None = None

    @classmethod
    def of(cls, table: Table, recipe: Recipe) -> "Task":
        cuts = recipe.cuts(table)
        return cls(recipe.target, None if cuts is None else tuple(cuts.tolist())).reading_like(table)

    def reading_like(self, table: Table) -> "Task":
        return replace(self, reading=table.settings, marks_missing=True)

    @property
    def missing_numbers(self) -> tuple[float, ...]:
        """The numbers that stand for no value in a numeric column of a DataFrame or a database."""
        return self.reading.missing_numbers if self.marks_missing else ()

    def missing_words(self, categories: tuple[Any, ...]) -> tuple[str, ...]:
        """The texts that stand for no value in such a column with these categories."""
        if not self.marks_missing or not all(isinstance(each, str) for each in categories[:1]):
            return ()
        return tuple(word for word in self.reading.missing if word not in categories)


def with_task(model: AnyModel, task: Task) -> AnyModel:
    """A copy that shares the trees, and remembers its task when saved."""
    other = copy.copy(model)
    other.task_ = task
    return other


def task_of(model: Model) -> Task:
    return getattr(model, "task_", None) or Task()


def with_positive(model: AnyModel, label: Any) -> AnyModel:
    """A copy whose class of interest is `label`. A label that is none of its classes leaves it without one."""
    classes = model.classes_.tolist()
    return with_task(model, replace(task_of(model), positive=classes.index(label) if label in classes else None))


def chosen_positive(model: Model) -> int | None:
    """The place of the class of interest, if the model has a cut-off or was saved with such a class."""
    cutoff = cutoff_of(model)
    return cutoff.place if cutoff else task_of(model).positive


def positive_of(model: Model) -> int:
    """The place of the class of interest: the chosen one, or else the rarest in training, and of equals the last."""
    if (place := chosen_positive(model)) is not None:
        return place
    trees = trees_of(model)
    sizes = np.sum([tree.class_weights(0) for tree in trees], axis=0)  # one bootstrap sample alone would mislead
    if class_weights := trees[0].growth.class_weights:
        sizes /= [weight or 1.0 for weight in class_weights]
    n_rows = sizes / sizes.sum() * trees[0].n_rows[0]
    return int(rarest(pd.Series(n_rows.round(6))))


def trees_of(model: Model) -> list[Tree]:
    return [each.tree_ for each in (model.estimators_ if isinstance(model, ForestClassifier) else [model])]


def voting_by(forest: ForestClassifier, rule: str) -> ForestClassifier:
    """A copy that shares the trees, and follows this rule unless told otherwise."""
    return copy.copy(forest).set_params(voting=rule)
