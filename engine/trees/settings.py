"""All that decides how a tree grows, and the checks on users' options."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Array
from ..checks import check_choice, check_number, check_whole
from ..criteria import CATEGORICAL_SPLITS, DEFAULT_CRITERION, criterion_named
from ..errors import InputError


@dataclass(frozen=True)
class Override:
    """A decision made by hand at the node that `turns` lead to. No column makes a leaf; no threshold, the best."""

    turns: tuple[int, ...]
    column: int | None = None
    threshold: float | None = None


@dataclass(frozen=True)
class GrowthParams:
    """With the training rows, this is enough to grow the same tree again, and so to explain any node of it."""

    criterion: str = DEFAULT_CRITERION
    categorical_split: str = "multiway"
    max_depth: int | None = None
    min_samples_leaf: int = 1
    min_gain: float = 0.0
    class_weights: tuple[float, ...] | None = None
    overrides: tuple[Override, ...] = ()
    max_leaves: int | None = None  # where it was "auto", the number that was chosen
    # The rest is for a forest's trees.
    max_bins: int | None = None
    n_drawn: int = 0  # columns a node; 0 for all of them, from left to right
    seed: int | None = None  # of the bootstrap sample and the draws; None for every row, once
    shuffled: bool = False  # whether it learned from shuffled labels


def read_sample_weight(sample_weight: Any, labels: Array) -> Array | None:
    """Return the rows' weights, checked; None if there are none."""
    if sample_weight is None:
        return None
    try:
        weights = np.asarray(sample_weight, dtype=np.float64)
    except (TypeError, ValueError):
        raise InputError("sample_weight must hold numbers.") from None
    if weights.ndim == 0:
        weights = np.full(len(labels), weights)
    if weights.shape != labels.shape:
        raise InputError(f"sample_weight must have one weight a row ({len(labels):,}), not shape {weights.shape}.")
    if not (np.isfinite(weights) & (weights >= 0)).all():
        raise InputError("sample_weight must hold finite numbers, none of them negative.")
    return weights


def _class_weights(option: Any, classes: Array, labels: Array, weights: Array | None) -> tuple[float, ...] | None:
    if option is None:
        return None
    if isinstance(option, str) and option == "balanced":
        counts = np.bincount(labels if weights is None else labels[weights > 0], minlength=len(classes))
        return tuple((counts.sum() / np.maximum(np.count_nonzero(counts) * counts, 1)).tolist())
    if not isinstance(option, Mapping):
        raise InputError(f"class_weight must be None, 'balanced' or a dict from class to weight, not {option!r}.")
    known = classes.tolist()
    # A fold may lack a class, so a stray key is a mistake only if some class is left without a weight.
    if (strays := [label for label in option if label not in known]) and any(label not in option for label in known):
        raise InputError(f"class_weight names {strays[0]!r}, which is not one of the target's classes.")
    return tuple(check_number("A class's weight", option.get(label, 1), 0) for label in known)


def read_options(model: Any, classes: Array, labels: Array, sample_weight: Any = None) -> GrowthParams:
    """Check the options that a tree and a forest share."""
    return GrowthParams(
        criterion_named(model.criterion).name,
        check_choice("categorical_split", model.categorical_split, CATEGORICAL_SPLITS),
        None if model.max_depth is None else check_whole("max_depth", model.max_depth, 0),
        check_whole("min_samples_leaf", model.min_samples_leaf, 1),
        check_number("min_gain", model.min_gain, 0),
        _class_weights(model.class_weight, classes, labels, read_sample_weight(sample_weight, labels)),
    )
