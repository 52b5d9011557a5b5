"""Entropy, information gain and variance reduction, for labels and columns as users have them."""

from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array
from ..criteria import ENTROPY, VARIANCE_REDUCTION, mutual_information
from ..encoding import Schema
from ..errors import InputError
from ..targets import Classes, Quantity, Target
from ..trees.settings import GrowthParams
from ..trees.training import Training
from .candidates import try_column


def _codes(values: Any) -> Array:
    return np.asarray(pd.factorize(pd.Series(values), use_na_sentinel=False)[0])


def entropy(labels: Any) -> float:
    """Return the entropy of some labels, in bits."""
    return float(ENTROPY.of(np.bincount(_codes(labels))))


def information_gain(column: Any, labels: Any) -> float:
    """Return the bits gained about the labels by splitting on a column as ID3 would.

    Each category gets a branch, and so do missing ones. Numbers are cut in two at their best threshold.
    A date gains as much as the best split on it or on one of its parts.
    """
    frame, codes = pd.Series(column).to_frame("column"), _codes(labels)
    if len(frame) != len(codes):
        raise InputError(f"The column has {len(frame):,} values but there are {len(codes):,} labels.")
    if not codes.any():
        return 0.0
    schema = Schema.learn(frame)
    if not schema.columns[0].numeric:
        return mutual_information(schema.columns[0].read(frame["column"]), codes)
    return _best_gain(schema, frame, *Classes.learn(codes, len(frame)), GrowthParams())


def variance_reduction(column: pd.Series, y: pd.Series) -> float:
    """Return the variance of a number that the same split on a column removes."""
    frame = column.to_frame("column")
    schema, (target, values) = Schema.learn(frame), Quantity.learn(y, len(frame))
    if schema.columns[0].numeric:
        return _best_gain(schema, frame, target, values, GrowthParams(VARIANCE_REDUCTION.name))
    return float(pd.Series(values).groupby(schema.columns[0].read(frame["column"])).transform("mean").var(ddof=0))


def _best_gain(schema: Schema, frame: pd.DataFrame, target: Target, labels: Array, growth: GrowthParams) -> float:
    training = Training.prepare(schema, frame, target, labels, growth)
    tried = (try_column(training, growth, training.entries(growth), index) for index in range(len(schema.features)))
    return max((best.gain for best in tried if best), default=0.0)
