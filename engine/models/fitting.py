"""Fit a single tree to a table."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array
from ..encoding import Schema, as_frame
from ..splitters import AT_RANDOM, Splitter
from ..targets import Target
from ..trees import EncodedTable, Ensemble, Tree, prune
from ..trees.grower import grow
from ..trees.leaf_limit import limit_leaves
from ..trees.sizing import Sizing, choose_size
from ..trees.training import Training
from .fitted import FittedModel
from .options import AUTO, Options, TreeOptions


def fit_tree(
    X: Any,
    y: Any,
    options: TreeOptions,
    sample_weight: Any = None,
    *,
    splitter: Splitter = AT_RANDOM,
    schema: Schema | None = None,
) -> FittedModel:
    """Grow the full tree, then cut it to its leaf limit, then prune it."""
    options.check()
    frame, schema, target, labels = learn(X, y, options, schema)
    growth = options.growth(target, labels, sample_weight)
    training = Training.prepare(schema, frame, target, labels, growth, sample_weight, splitter=splitter)
    tree, sizing = grow(training, growth, training.entries(growth)).tree, None
    if options.max_leaf_nodes is not None:
        tree, sizing = _sized(tree, training, frame, options)
    [tree] = Ensemble([tree]).profiled(frame, training.codes, training.counted).trees
    if options.prune_confidence is not None:
        tree = prune(tree, options.prune_confidence)
    return FittedModel(Ensemble([tree]), training.target, options, sizing=sizing, split=splitter.split)


def _sized(full: Tree, training: Training, frame: pd.DataFrame, options: TreeOptions) -> tuple[Tree, Sizing | None]:
    """Cut a tree to its leaf limit. Cross-validation settles whichever of that and `categorical_split` is "auto"."""
    given = None if options.max_leaf_nodes == AUTO else int(options.max_leaf_nodes or 0)
    tries_groups = options.categorical_split == AUTO and _has_three_categories(training)
    if given and not tries_groups:
        return _limited(full, given), None
    table = EncodedTable(training.schema, frame)
    sizing = choose_size(full, training, table, given)
    tree = _limited(full, given or sizing.limit)
    if tries_groups:
        growth = replace(full.growth, categorical_split="binary")
        full = grow(training, growth, training.entries(growth)).tree
        rival = choose_size(full, training, table, given)
        root_does_not_fit = tree.n_leaves == 1 < min(sizing.limit, full.n_leaves)  # though those of the folds may have
        if root_does_not_fit or rival.beats(sizing):
            tree, sizing = _limited(full, given or rival.limit), rival
    return tree, None if given else sizing


def _limited(full: Tree, limit: int) -> Tree:
    return replace(limit_leaves(full, limit), growth=replace(full.growth, max_leaves=limit))


def _has_three_categories(training: Training) -> bool:
    """Whether some column does, counting "missing". Otherwise every split has two branches anyway."""
    categorical = np.flatnonzero(training.codes.columns["categorical"]).tolist()
    return any(np.count_nonzero(np.bincount(training.codes.of(column))) > 2 for column in categorical)


def learn(X: Any, y: Any, options: Options, schema: Schema | None) -> tuple[pd.DataFrame, Schema, Target, Array]:
    """Return the table, its columns, its target and the encoded y."""
    frame = as_frame(X)
    schema = schema or Schema.learn(frame)
    target, labels = options.target_type.learn(y, len(frame))
    return frame, schema, target, labels
