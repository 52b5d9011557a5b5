"""An experiment: how each rule copes as more of the trees learn from shuffled labels.

A tree depends only on its own seed and on whether its labels were shuffled. So a clean forest and a wholly shuffled
one from the same `random_state` hold every tree that any share of shuffled trees needs.
"""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import clone

from ..arrays import Array
from ..forests import RULES, ForestClassifier
from ..forests.electorate import Electorate, count_right, read_labelled
from ..forests.planting import Progress, spread_evenly
from ..forests.voting import Marks
from .stages import stage

SHARES = (0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 1.0)


class Twins(NamedTuple):
    clean: ForestClassifier
    shuffled: ForestClassifier


def grow_twins(forest: ForestClassifier, X: Any, y: Any, progress: Progress | None = None) -> Twins:
    """`forest` grew on X and y from a whole-number seed, and serves as one of the twins if it can."""
    twins = {forest.shuffled_share: forest}
    missing = [share for share in (0.0, 1.0) if share not in twins]
    for done, share in enumerate(missing):
        twin = clone(forest).set_params(shuffled_share=share)
        twins[share] = twin.fit(X, y, progress=stage(progress, done, len(missing)))
    return Twins(twins[0.0], twins[1.0])


def accuracy_by_share(twins: Twins, X: Any, y: Any, progress: Progress | None = None) -> pd.DataFrame:
    """Each rule's accuracy, indexed by the share of shuffled trees. Both twins must be weighted on the same rows."""
    electorate = Electorate(
        [estimator.tree_ for forest in twins for estimator in forest.estimators_],
        RULES * len(SHARES),
        np.concatenate([_mixed_weights(twins, share) for share in SHARES]),
        twins.clean.n_jobs,
    )
    table, actual = read_labelled(electorate, X, y)
    right = electorate.map_blocks(
        table, lambda rows, block: count_right(electorate.totals(block), actual[rows]), progress
    )
    accuracies = np.sum(right, axis=0).reshape(len(SHARES), len(RULES)) / table.n_rows
    return pd.DataFrame(accuracies, pd.Index(SHARES, name="share"), RULES)


def _mixed_weights(twins: Twins, share: float) -> Array:
    """Rules by trees, the clean ones first. Of each pair of trees, the one that sits out has no weight."""
    clean, shuffled = (forest.marks_ for forest in twins)
    swapped = spread_evenly(share, len(clean.accuracy))
    marks = Marks(
        clean.source,
        np.where(swapped, shuffled.accuracy, clean.accuracy),
        np.where(swapped, shuffled.information, clean.information),
    )
    weights = np.array([marks.weights(rule, twins.clean.weight_power) for rule in RULES])
    return np.hstack([weights * ~swapped, weights * swapped])
