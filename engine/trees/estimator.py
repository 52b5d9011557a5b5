"""What the tree and the forest share as scikit-learn estimators."""

import copy
import os
from typing import Any, Self, TypeVar

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import accuracy_score
from sklearn.utils.validation import check_is_fitted

from ..arrays import Array
from ..encoding import Schema, label_codes
from ..errors import InputError
from ..wording import named
from .decision import Cutoff, read_cutoff


class Classifier(ClassifierMixin, BaseEstimator):
    cutoff: Any = None

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.input_tags.string = True
        return tags

    def reads_like(self, table: Any) -> Self:
        """Make the fitted model read new rows as this `Table` was read, here and once it is saved. Returns it."""
        from ..reading import Table
        from ..scoring import task_of

        check_is_fitted(self)
        if not isinstance(table, Table):
            raise InputError(f"reads_like takes the Table that read_table returned, not a {type(table).__name__}.")
        self.task_ = task_of(self).reading_like(table)
        return self

    def read_rows(self, source: Any, **options: Any) -> Any:
        """Return a file's rows as the model reads them, as a DataFrame.

        `match={"Age": "years"}` gives the file's name for a column that it calls something else. The other keywords
        are those of `read_table` that describe a file: separator, encoding, decimal, header_row, sheet and missing.
        """
        from ..scoring import rows_of_file

        check_is_fitted(self)
        return rows_of_file(self, source, **options)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return the accuracy. Unlike scikit-learn's own, it takes any labels that `fit` does, such as intervals."""
        predicted = self.predict(X)
        actual = label_codes(y, self.classes_, len(predicted))
        if not (actual < len(self.classes_)).any():  # scikit-learn says so if the labels are of the wrong type
            return float(accuracy_score(y, predicted, sample_weight=sample_weight))
        places = label_codes(predicted, self.classes_, len(predicted))
        return float(accuracy_score(actual, places, sample_weight=sample_weight))

    def _rows(self, X: Any) -> Any:
        """X under the model's reading settings. Every method that takes new rows passes them through this."""
        check_is_fitted(self)
        if not hasattr(self, "task_") and not isinstance(X, str | os.PathLike):
            return X
        from ..scoring import as_trained

        return as_trained(self, X)

    def _describe(self, schema: Schema, classes: Array) -> None:
        self.__dict__.pop("task_", None)  # what an earlier fit knew of its target
        self.classes_ = classes
        self.n_features_in_ = len(schema.columns)
        if schema.named:
            self.feature_names_in_ = np.array(schema.names, dtype=object)
        else:
            self.__dict__.pop("feature_names_in_", None)


Fitted = TypeVar("Fitted", bound=Classifier)


def scored_labels(y: Any, classes: Array, n_rows: int) -> Array:
    """The place of each row's class, for rows that a model is to be measured on. Some must have one of its classes."""
    if not n_rows:
        raise InputError("There are no rows to score.")
    actual = label_codes(y, classes, n_rows)
    if not (actual < len(classes)).any():
        raise InputError(f"No row has one of the model's classes, which are {named(classes)}.")
    return actual


def cutoff_of(model: Classifier) -> Cutoff | None:
    """A fitted model's cut-off, checked, as `winners` takes it."""
    return read_cutoff(model.cutoff, model.classes_)


def with_cutoff(model: Fitted, cutoff: Any) -> Fitted:
    """A fitted model under another cut-off, such as `{"Yes": 0.25}` or None. It shares the trees."""
    read_cutoff(cutoff, model.classes_)
    other = copy.copy(model)
    other.cutoff = cutoff
    return other
