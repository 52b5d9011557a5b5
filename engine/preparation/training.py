"""Fit a model to a dataset. The model remembers its target's name and bands, and how its table was read."""

from dataclasses import replace

from ..forests import OnTree
from ..models import FittedModel, ForestOptions, TreeOptions, fit_forest, fit_tree
from ..models.fitting import Validation
from ..threads import Progress
from .dataset import Dataset, Rows


def train_tree(dataset: Dataset, options: TreeOptions) -> FittedModel:
    return _described(fit_tree(dataset.training.X, dataset.training.y, options), dataset)


def train_forest(
    dataset: Dataset, options: ForestOptions, progress: Progress | None = None, on_tree: OnTree | None = None
) -> FittedModel:
    rows, validation = dataset.training, as_validation(dataset.validation)
    return _described(fit_forest(rows.X, rows.y, options, validation, progress=progress, on_tree=on_tree), dataset)


def as_validation(rows: Rows | None) -> Validation:
    return (rows.X, rows.y) if rows else None


def _described(model: FittedModel, dataset: Dataset) -> FittedModel:
    target = replace(model.target, name=dataset.target, cuts=dataset.cuts)
    return model.with_target(target).reading_like(dataset.reading)
