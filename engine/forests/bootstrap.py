"""Draw the first trees' bootstrap samples again, to show them."""

from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array
from ..encoding import Schema, encode_labels
from ..trees.training import Training
from .classifier import ForestClassifier


def bootstrap_counts(forest: ForestClassifier, y: Any, n_trees: int, n_rows: int) -> Array:
    """The first rows by the first trees: how often the tree's sample drew the row. `y` is what `fit` was given."""
    plans = [tree.growth for tree in forest.ensemble_.trees[:n_trees]]
    classes, labels = encode_labels(y, len(y))
    blank = pd.DataFrame({"blank": np.zeros(len(labels))})  # a sample depends on no column
    training = Training.prepare(Schema.learn(blank), blank, labels, len(classes), plans[0])
    return np.column_stack([training.repeats(plan)[:n_rows].astype(int) for plan in plans])
