"""What makes a forest's trees differ: their bootstrap samples, their first splits, and any shuffled labels."""

from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array
from ..encoding import Schema
from ..splitters import AT_RANDOM, Splitter
from ..trees.training import Training
from .fitted import FittedModel


def bootstrap_counts(forest: FittedModel, y: Any, n_trees: int, n_rows: int, splitter: Splitter = AT_RANDOM) -> Array:
    """The first rows by the first trees: how often the tree's sample drew the row. `y` is what it was fitted on."""
    forest.check_splitter(splitter)
    plans = [tree.growth for tree in forest.members[:n_trees]]
    blank = pd.DataFrame({"blank": np.zeros(len(y))})  # a sample depends on no column
    target, labels = forest.options.target_type.learn(y, len(y))
    training = Training.prepare(Schema.learn(blank), blank, target, labels, plans[0], splitter=splitter)
    return np.column_stack([training.repeats(plan)[:n_rows].astype(int) for plan in plans])


def root_columns(forest: FittedModel) -> pd.Series:
    """How many trees split first on each column, the commonest first."""
    names = [tree.column(0).name for tree in forest.members if not tree.is_leaf(0)]
    return pd.Series(names, dtype=object).value_counts()


def shuffled_trees(forest: FittedModel) -> Array:
    """Whether each tree learned from shuffled labels."""
    return np.array([tree.growth.shuffled for tree in forest.members])
