"""What the tree and the forest share as scikit-learn estimators."""

import copy
from typing import Any, TypeVar

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

from ..arrays import Array
from ..encoding import Schema
from .decision import Cutoff, read_cutoff


class Classifier(ClassifierMixin, BaseEstimator):
    cutoff: Any = None

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.input_tags.string = True
        return tags

    def _describe(self, schema: Schema, classes: Array) -> None:
        self.__dict__.pop("task_", None)  # what an earlier fit knew of its target
        self.classes_ = classes
        self.n_features_in_ = len(schema.columns)
        if schema.named:
            self.feature_names_in_ = np.array(schema.names, dtype=object)
        else:
            self.__dict__.pop("feature_names_in_", None)


Fitted = TypeVar("Fitted", bound=Classifier)


def cutoff_of(model: Classifier) -> Cutoff | None:
    """A fitted model's cut-off, checked, as `winners` takes it."""
    return read_cutoff(model.cutoff, model.classes_)


def with_cutoff(model: Fitted, cutoff: Any) -> Fitted:
    """A fitted model under another cut-off, such as `{"Yes": 0.25}` or None. It shares the trees."""
    read_cutoff(cutoff, model.classes_)
    other = copy.copy(model)
    other.cutoff = cutoff
    return other
