"""What a model was trained to do, as far as its own arrays do not say."""

import copy
from dataclasses import dataclass
from typing import TypeVar

from ..forests import ForestClassifier
from ..preparation import Recipe
from ..preparation.target import band_cuts
from ..reading import Table
from ..reading.table import DEFAULT_MISSING
from ..trees import ID3Classifier
from ..trees.tree import Tree

Model = ID3Classifier | ForestClassifier
AnyModel = TypeVar("AnyModel", bound=Model)


@dataclass(frozen=True)
class Task:
    """The target's name, the upper ends of its bands, and the texts that meant "missing" in the training file."""

    target: str | None = None
    cuts: tuple[float, ...] | None = None
    missing: tuple[str, ...] = DEFAULT_MISSING

    @classmethod
    def of(cls, table: Table, recipe: Recipe) -> "Task":
        cuts = band_cuts(table.frame[recipe.target], recipe.bands)
        return cls(recipe.target, None if cuts is None else tuple(cuts.tolist()), table.conventions.missing)


def with_task(model: AnyModel, task: Task) -> AnyModel:
    """A copy that shares the trees, and remembers its task when saved."""
    other = copy.copy(model)
    other.task_ = task
    return other


def task_of(model: Model) -> Task:
    return getattr(model, "task_", Task())


def trees_of(model: Model) -> list[Tree]:
    return [each.tree_ for each in (model.estimators_ if isinstance(model, ForestClassifier) else [model])]
