"""The training rows, made ready once for every tree that grows on them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..encoding import Codes, Schema, encode
from ..errors import InputError
from ..kernels import growing, layout
from ..kernels.layout import Array
from .settings import Growth

_MOST_TERMS = 2**20  # heavier branches are rare enough to be worth a logarithm each


@dataclass(frozen=True, eq=False)
class Training:
    codes: Codes
    labels: Array  # uint16
    n_classes: int
    weights: Array  # int64 a row, or empty where all weigh 1
    unit: float  # what a weight of 1 there stands for
    terms: Array

    @classmethod
    def prepare(
        cls,
        schema: Schema,
        frame: pd.DataFrame,
        labels: Array,
        n_classes: int,
        growth: Growth,
        sample_weight: Any = None,
        n_jobs: int | None = None,
    ) -> "Training":
        weights, unit = _whole_weights(_row_weights(sample_weight, labels, growth.class_weights))
        heaviest = len(labels) * int(weights.max(initial=1))
        small = np.arange(min(heaviest, _MOST_TERMS) + 1 if unit == 1 else 1, dtype=np.float64)
        terms = small**2 if growth.criterion == "gini" else small * np.log2(np.maximum(small, 1))
        return cls(encode(schema, frame, growth.max_bins, n_jobs), labels, n_classes, weights, unit, terms)

    @property
    def counted(self) -> Array:
        """Whether each row has any weight. The others are as good as absent."""
        return self.weights > 0 if len(self.weights) else np.ones(len(self.labels), dtype=bool)

    def repeats(self, growth: Growth) -> Array:
        """How often each row is in a tree's sample."""
        counted = self.counted
        if growth.seed is None:
            return counted.astype(np.uint16)
        drawn = np.zeros(np.count_nonzero(counted), dtype=np.uint16)
        growing.draw_bootstrap(np.uint64(growth.seed), drawn)
        if len(drawn) == len(counted):
            return drawn
        repeats = np.zeros(len(counted), dtype=np.uint16)
        repeats[counted] = drawn
        return repeats

    def labels_for(self, growth: Growth) -> Array:
        """The labels that a tree learns from."""
        return np.random.RandomState(growth.seed).permutation(self.labels) if growth.shuffled else self.labels

    def entries(self, growth: Growth, repeats: Array) -> Array:
        entries = np.empty(len(repeats), dtype=layout.ENTRY)
        return entries[: growing.fill_entries(repeats, self.labels_for(growth), entries)]


def _row_weights(sample_weight: Any, labels: Array, class_weights: tuple[float, ...] | None) -> Array | None:
    if sample_weight is None:
        weights = None
    else:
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
