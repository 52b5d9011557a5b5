"""An experiment: how each rule copes as more of the trees learn from shuffled labels.

A tree depends only on its own seed and on whether its labels were shuffled. So a clean forest and a wholly shuffled
one from the same `random_state` hold every tree that any share of shuffled trees needs.
"""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import clone

from ..arrays import Array
from ..forests import Aggregator, ForestClassifier, OnTree, Progress, fit_watched
from ..forests.aggregation import node_values
from ..forests.bagging import spread_evenly
from ..forests.scores import TreeScores
from ..trees import Ensemble, cutoff_of
from ..voting import MAJORITY, VOTING_RULES
from .stages import stage

SHUFFLED_SHARES = (0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 1.0)


class ForestPair(NamedTuple):
    """Two forests from the same seeds. No tree of the first learned from shuffled labels; all of the second's did."""

    clean: ForestClassifier
    shuffled: ForestClassifier


def grow_pair(
    forest: ForestClassifier, X: Any, y: Any, progress: Progress | None = None, on_tree: OnTree | None = None
) -> ForestPair:
    """`forest` grew on X and y from a whole-number seed, and serves as one of the pair if it can."""
    grown = {forest.shuffled_share: forest}
    missing = [share for share in (0.0, 1.0) if share not in grown]
    for done, share in enumerate(missing):
        other = clone(forest).set_params(shuffled_share=share, max_features=forest.max_features_, voting=MAJORITY.name)
        grown[share] = fit_watched(other, X, y, progress=stage(progress, done, len(missing)), on_tree=on_tree)
    return ForestPair(grown[0.0], grown[1.0])


def accuracy_by_share(pair: ForestPair, X: Any, y: Any, progress: Progress | None = None) -> pd.DataFrame:
    """Each rule's accuracy, indexed by the share of shuffled trees, with the clean forest's smoothing throughout.

    Both forests must be weighted on the same rows.
    """
    values = [node_values(rule, lambda: pair.clean.smoothing_) for rule in VOTING_RULES.values()]
    aggregator = Aggregator(
        Ensemble([*pair.clean.ensemble_.trees, *pair.shuffled.ensemble_.trees]),
        values * len(SHUFFLED_SHARES),
        np.concatenate([_weights(pair, share) for share in SHUFFLED_SHARES]),
        pair.clean.n_jobs,
        cutoff_of(pair.clean),
    )
    table, actual = aggregator.read_labelled(X, y)
    right = aggregator.map_blocks(
        table, lambda rows, block: aggregator.count_right(aggregator.totals(block), actual[rows]), progress
    )
    accuracies = np.sum(right, axis=0).reshape(len(SHUFFLED_SHARES), -1) / table.n_rows
    return pd.DataFrame(accuracies, pd.Index(SHUFFLED_SHARES, name="share"), list(VOTING_RULES))


def _weights(pair: ForestPair, share: float) -> Array:
    """Rules by trees, the clean ones first. Of two trees with the same seed, the one that sits out has no weight."""
    clean, shuffled = (forest.tree_scores_ for forest in pair)
    swapped = spread_evenly(share, len(clean.accuracy))
    scores = TreeScores(
        clean.source,
        np.where(swapped, shuffled.accuracy, clean.accuracy),
        np.where(swapped, shuffled.information, clean.information),
    )
    weights = np.array([scores.weights(rule, pair.clean.weight_power) for rule in VOTING_RULES.values()])
    return np.hstack([np.where(swapped, 0, weights), np.where(swapped, weights, 0)])
