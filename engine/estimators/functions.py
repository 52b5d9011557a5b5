"""The library's functions that take or return an estimator."""

import os
from typing import IO, Any

from ..errors import InputError
from ..evaluation import VotingComparison, compare_rules, voting_results
from ..models import FittedModel
from ..storage import read_model, write_model
from .base import Classifier
from .forest import ForestClassifier
from .tree import ID3Classifier


def compare_voting(forest: ForestClassifier, X: Any, y: Any) -> VotingComparison:
    """Score every voting rule on rows that the forest did not learn from: `scores`, `intervals` and a `verdict`."""
    if not isinstance(forest, ForestClassifier):
        raise InputError(f"Only a ForestClassifier has voting rules to compare, and this is {type(forest).__name__}.")
    return compare_rules(voting_results(forest._predictor(), X, y))


def save_model(model: Classifier, path: str | os.PathLike | IO[bytes]) -> None:
    """Write a fitted tree or forest to a path or a binary file. A failed write leaves the path's old file whole."""
    if not isinstance(model, Classifier) or not hasattr(model, "model_"):
        raise InputError("Only a fitted ID3Classifier or ForestClassifier can be saved.")
    write_model(model._predictor().model, path)


def load_model(path: str | os.PathLike | IO[bytes]) -> Any:
    """Read a tree or a forest from a path or a binary file. Nothing in the file is run, and all of it is checked."""
    return as_estimator(read_model(path))


def as_estimator(model: FittedModel) -> Any:
    return (ForestClassifier if model.is_forest else ID3Classifier)._around(model)
