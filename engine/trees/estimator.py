"""What the tree and the forest share as scikit-learn estimators."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

from ..encoding import Schema
from ..kernels.layout import Array


class Classifier(ClassifierMixin, BaseEstimator):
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
