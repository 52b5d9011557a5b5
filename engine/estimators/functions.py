"""The library's functions that take or return an estimator."""

import os
from typing import IO, Any

from ..errors import InputError
from ..evaluation import VotingComparison, compare_rules, voting_results
from ..models import NOT_MEASURED, FittedModel, imported
from ..storage import read_model, write_model
from .base import Estimator
from .forest import Forest, ForestClassifier, ForestRegressor
from .tree import ID3Classifier, TreeRegressor

_ESTIMATORS: dict[tuple[str, str], type[Estimator]] = {
    ("tree", "classes"): ID3Classifier,
    ("forest", "classes"): ForestClassifier,
    ("tree", "number"): TreeRegressor,
    ("forest", "number"): ForestRegressor,
}


def compare_voting(forest: Forest, X: Any, y: Any, *, groups: Any = None) -> VotingComparison:
    """Score every voting rule on rows that the forest did not learn from: `scores`, `intervals` and a `verdict`."""
    if not isinstance(forest, Forest):
        raise InputError(f"Only a forest has voting rules to compare, and this is {type(forest).__name__}.")
    if forest._model().imported_from:
        raise InputError(f"{NOT_MEASURED} So its voting rules cannot be compared.")
    return compare_rules(voting_results(forest._predictor(), X, y, groups=groups))


def save_model(model: Estimator, path: str | os.PathLike | IO[bytes]) -> None:
    """Write a fitted tree or forest to a path or a binary file. A failed write leaves the path's old file whole."""
    if not isinstance(model, Estimator) or not hasattr(model, "model_"):
        raise InputError("Only a fitted Glasswood tree or forest can be saved.")
    write_model(model._predictor().model, path)


def load_model(path: str | os.PathLike | IO[bytes]) -> Any:
    """Read a tree or a forest from a path or a binary file. Nothing in the file is run, and all of it is checked."""
    return as_estimator(read_model(path))


def from_sklearn(fitted: Any) -> Any:
    """Return the Glasswood tree or forest that answers as a fitted DecisionTree, RandomForest or ExtraTrees does."""
    return as_estimator(imported(fitted))


def as_estimator(model: FittedModel) -> Any:
    return _ESTIMATORS[model.kind, model.target.kind]._around(model)
