"""From class labels to their indices in one class order."""

from collections.abc import Iterable
from numbers import Number
from typing import Any

import numpy as np
import pandas as pd

from ..errors import MAX_CLASSES, InputError
from ..wording import counted, named


def coded_pair(actual: Any, predicted: Any, classes: Iterable | None) -> tuple[np.ndarray, np.ndarray, pd.Index]:
    """Return both sets of labels as indices into `classes`, and the classes: by default all known labels, sorted."""
    actual_codes, actual_labels = _factorised(actual, "actual")
    predicted_codes, predicted_labels = _factorised(predicted, "predicted")
    if len(actual_codes) != len(predicted_codes):
        raise InputError(
            f"There are {len(actual_codes):,} actual labels but {len(predicted_codes):,} predicted: "
            "each row needs one of each."
        )
    order = class_index(_sorted_union(actual_labels, predicted_labels) if classes is None else classes)
    return _recoded(actual_codes, actual_labels, order), _recoded(predicted_codes, predicted_labels, order), order


def class_index(classes: Iterable) -> pd.Index:
    index = pd.Index(list(classes), tupleize_cols=False)
    if index.empty:
        raise InputError("A confusion matrix needs at least one class.")
    _check_count(len(index))
    if index.hasnans:
        raise InputError("Every class needs a name.")
    if index.has_duplicates:
        raise InputError(
            f"Each class needs a name of its own, but {named(index[index.duplicated()].unique())} repeats."
        )
    return index


def _factorised(labels: Any, role: str) -> tuple[np.ndarray, list]:
    """Return the labels' codes and distinct values. A category column's unused categories are included."""
    if isinstance(labels, pd.DataFrame | np.ndarray) and labels.shape[1:] == (1,):
        labels = pd.DataFrame(labels).iloc[:, 0]
    if not pd.api.types.is_list_like(labels) or getattr(labels, "ndim", 1) != 1:
        raise InputError(f"The {role} labels must be one column, with a label for each row.")
    column = pd.Series(labels)
    if isinstance(column.dtype, pd.CategoricalDtype):
        codes, distinct = column.cat.codes.to_numpy(), column.cat.categories
    else:
        codes, distinct = pd.factorize(column)
    if missing := int(np.count_nonzero(codes < 0)):
        raise InputError(f"The {role} label is missing in {counted(missing, 'row')}: leave those rows out.")
    _check_count(len(distinct))
    return codes, distinct.tolist()


def _sorted_union(actual: list, predicted: list) -> list:
    if actual and _are_numbers(actual) != _are_numbers(predicted) and set(actual).isdisjoint(predicted):
        raise InputError("One set of labels is numbers and the other is text, so none would match: convert one.")
    labels = list(dict.fromkeys(actual + predicted))
    try:
        return sorted(labels)
    except TypeError:
        return sorted(labels, key=str)


def _are_numbers(labels: list) -> bool:
    return all(isinstance(label, Number) for label in labels)


def _recoded(codes: np.ndarray, labels: list, classes: pd.Index) -> np.ndarray:
    position = {label: i for i, label in enumerate(classes)}
    positions = np.array([position.get(label, -1) for label in labels], dtype=np.int32)
    is_used = np.bincount(codes, minlength=len(labels)) > 0
    if unknown := [labels[i] for i in np.flatnonzero(is_used & (positions < 0))]:
        raise InputError(f"The labels include {named(unknown)}, but the classes given are {named(classes)}.")
    return positions[codes]


def _check_count(n_classes: int) -> None:
    if n_classes > MAX_CLASSES:
        raise InputError(
            f"There are {n_classes:,} different labels and the limit is {MAX_CLASSES:,} classes: "
            "they may be measurements or identifiers."
        )
