"""The training rows, made ready once for every tree that grows on them."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array
from ..criteria import criterion_named
from ..encoding import Codes, Schema, encode
from ..errors import InputError
from ..kernels import drawing, layout
from ..splitters import AT_RANDOM, Splitter
from ..targets import Quantity, Target
from .settings import GrowthParams

_MOST_TERMS = 2**20  # heavier branches are rare enough to be worth a logarithm each. It also bounds packed counts
_MOST_DECIMALS, _MOST_WHOLE = 22, 2.0**49  # beyond these, a float is too coarse to tell


@dataclass(frozen=True, eq=False)
class Training:
    schema: Schema
    codes: Codes
    target: Target
    labels: Array  # uint16 for classes, float64 for a number
    weights: Array  # int64 a row, or empty where all weigh 1
    unit: float  # what a weight of 1 there stands for
    terms: Array
    chances: Array | None  # in a forest, weights are chances of being drawn instead
    splitter: Splitter
    grid: float = 0.0  # the power of ten that makes a numeric target whole, if one does

    @classmethod
    def prepare(
        cls,
        schema: Schema,
        frame: pd.DataFrame,
        target: Target,
        labels: Array,
        growth: GrowthParams,
        sample_weight: Any = None,
        n_jobs: int | None = None,
        splitter: Splitter = AT_RANDOM,
    ) -> "Training":
        labels = labels.astype(target.label_type, copy=False)
        given = _row_weights(sample_weight, labels, growth.class_weights)
        # Fully grown trees have pure leaves, which no weight can sway. How often a row is drawn does sway a forest.
        chances = None if growth.seed is None else given
        weights, unit = _whole_weights(given if growth.seed is None else None)
        heaviest = len(labels) * int(weights.max(initial=1))
        small = np.arange(min(heaviest, _MOST_TERMS) + 1 if unit == 1 else 1, dtype=np.float64)
        is_quadratic = criterion_named(growth.criterion).impurity.is_quadratic
        terms = small**2 if is_quadratic else small * np.log2(np.maximum(small, 1))
        codes = encode(schema, frame, growth.max_bins, None if given is None or given.all() else given > 0, n_jobs)
        if not isinstance(target, Quantity):
            return cls(schema, codes, target, labels, weights, unit, terms, chances, splitter)
        target = replace(Quantity.of(labels, given), name=target.name, prefix=target.prefix, suffix=target.suffix)
        return cls(schema, codes, target, labels, weights, unit, terms[:1], chances, splitter, _grid(labels))

    def with_values(self, labels: Array) -> "Training":
        """Return the same rows with other values of a numeric target."""
        return replace(self, labels=labels, grid=_grid(labels))

    @property
    def counted(self) -> Array:
        """Whether each row has any weight. The others are as good as absent."""
        weights = self.weights if self.chances is None else self.chances
        return weights > 0 if len(weights) else np.ones(len(self.labels), dtype=bool)

    def repeats(self, growth: GrowthParams) -> Array:
        """How often each row is in a tree's sample."""
        if growth.seed is None:
            return self.counted.astype(np.uint32)
        return self.splitter.bootstrap(len(self.labels), self.chances, growth.seed)

    def labels_for(self, growth: GrowthParams) -> Array:
        """The labels that a tree learns from."""
        if not growth.shuffled:
            return self.labels
        labels, counted = self.labels.copy(), self.counted
        labels[counted] = np.random.RandomState(growth.seed).permutation(labels[counted])
        return labels

    def entries(self, growth: GrowthParams, repeats: Array | None = None) -> Array:
        """A tree's whole sample, or the one that `repeats` gives."""
        repeats = self.repeats(growth) if repeats is None else repeats
        return list_entries(np.arange(len(repeats), dtype=np.uint32), repeats, self.labels_for(growth))


def list_entries(rows: Array, repeats: Array, labels: Array) -> Array:
    dtype = layout.NUMBER_ENTRY if labels.dtype.kind == "f" else layout.ENTRY
    entries = np.empty(len(rows) + len(repeats) // layout.MOST_REPEATS + 1, dtype=dtype)
    return entries[: drawing.fill_entries(rows.astype(np.uint32, copy=False), repeats, labels, entries)]


def _grid(values: Array) -> float:
    """Return the least power of ten that makes all the values whole, but for their last bit; 0 if none does.

    Trees grow on those whole numbers. Then 0.1, 0.2 and 0.3 are evenly spaced, even with a thousand million added.
    """
    largest = np.abs(values).max()
    for grid in (float(10**power) for power in range(_MOST_DECIMALS + 1)):
        if largest * grid >= _MOST_WHOLE:
            break
        if _are_whole(values[:100] * grid) and _are_whole(values * grid):
            return grid
    return 0.0


def _are_whole(values: Array) -> bool:
    return bool((np.abs(values - np.rint(values)) <= 2 * np.finfo(float).eps * np.abs(values)).all())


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


def _row_weights(sample_weight: Any, labels: Array, class_weights: tuple[float, ...] | None) -> Array | None:
    weights = read_sample_weight(sample_weight, labels)
    if class_weights is not None:
        weights = np.array(class_weights)[labels] * (1.0 if weights is None else weights)
    if weights is not None and not weights.any():
        raise InputError("Every row's weight is zero, so there is nothing to learn from.")
    return weights


def _whole_weights(weights: Array | None) -> tuple[Array, float]:
    """Weights as whole numbers of a small unit, so that no sum depends on the order of the rows."""
    if weights is None or (weights == 1).all():
        return np.empty(0, dtype=np.int64), 1.0
    bits = int(np.frexp(weights.max())[1]) + len(weights).bit_length()  # no sample can weigh 2**bits
    if bits <= 61 and (weights == weights.round()).all():
        return weights.astype(np.int64), 1.0
    return np.ceil(np.ldexp(weights, 61 - bits)).astype(np.int64), float(np.ldexp(1.0, bits - 61))
