"""Entropy and information gain, for labels and columns as users have them."""

from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array
from ..criteria import ENTROPY
from ..encoding import Schema
from ..errors import InputError
from ..targets import Classes
from ..trees.impurity import mutual_information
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
    target, indices = Classes.learn(codes, len(frame))
    growth = GrowthParams()
    training = Training.prepare(schema, frame, target, indices, growth)
    tried = (try_column(training, growth, training.entries(growth), index) for index in range(len(schema.features)))
    return max((best.gain for best in tried if best), default=0.0)
