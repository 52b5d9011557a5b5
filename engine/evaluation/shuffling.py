"""An experiment: how each rule copes as more of the trees learn from shuffled labels.

A tree depends only on its own seed and on whether its labels were shuffled. So a clean forest and a wholly shuffled
one from the same `random_state` hold every tree that any share of shuffled trees needs. A regression
forest's correction takes no part, since it would make up for the shuffled trees.
"""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..arrays import Array
from ..forests import OnTree
from ..forests.bagging import spread_evenly
from ..forests.scores import TreeScores
from ..models import FittedModel, Predictor, fit_forest, totals_of
from ..models.predictor import node_values
from ..preparation import Rows
from ..splitters import AT_RANDOM, Splitter
from ..threads import Progress, stage
from ..trees import Block, Ensemble
from .cross_validation import QUICKEST_RULES
from .judges import Judge, judge_of
from .variants import variant_scores

SHUFFLED_SHARES = (0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 1.0)


class ForestPair(NamedTuple):
    """Two forests from the same seeds. No tree of the first learned from shuffled labels; all of the second's did."""

    clean: FittedModel
    shuffled: FittedModel


def grow_pair(
    forest: FittedModel,
    X: Any,
    y: Any,
    progress: Progress | None = None,
    on_tree: OnTree | None = None,
    *,
    splitter: Splitter = AT_RANDOM,
) -> ForestPair:
    """`forest` grew on X and y from a whole-number seed, and serves as one of the pair if it can."""
    forest.check_splitter(splitter)
    grown = {forest.forest_options().shuffled_share: forest}
    missing = [share for share in (0.0, 1.0) if share not in grown]
    for done, share in enumerate(missing):
        n_drawn = forest.tree.growth.n_drawn
        options = forest.forest_options(
            shuffled_share=share, max_features=n_drawn, voting=QUICKEST_RULES[forest.target.kind], correction=False
        )
        report = stage(progress, done, len(missing))
        like = forest.forest if share else None  # only one smoothing is used
        grown[share] = fit_forest(X, y, options, progress=report, on_tree=on_tree, splitter=splitter, like=like)
    return ForestPair(grown[0.0], grown[1.0])


def score_by_share(
    pair: ForestPair,
    X: Any,
    y: Any,
    progress: Progress | None = None,
    *,
    judge: Judge | None = None,
    validation: Rows | None = None,
) -> pd.DataFrame:
    """Each rule's score, indexed by the share of shuffled trees, with the clean forest's smoothing throughout.

    Both forests must be weighted on the same rows.
    """
    both = replace(pair.clean, ensemble=Ensemble([*pair.clean.members, *pair.shuffled.members]))
    judged, rules = judge or judge_of(both.target), both.target.rules
    predictors = [
        Predictor(both, node_values(rule, pair.clean), weights)
        for share in SHUFFLED_SHARES
        for rule, weights in zip(rules.values(), _weights(pair, share), strict=True)
    ]

    def totals_in(block: Block) -> list[Array]:
        return np.split(totals_of(predictors, block), len(SHUFFLED_SHARES))

    scores = variant_scores(judged, predictors, totals_in, X, y, validation, progress)
    return pd.DataFrame(scores, pd.Index(SHUFFLED_SHARES, name="share"), list(rules))


def _weights(pair: ForestPair, share: float) -> Array:
    """Rules by trees, the clean ones first. Of two trees with the same seed, the one that sits out has no weight."""
    clean, shuffled = (model.forest.tree_scores for model in pair)
    swapped = spread_evenly(share, len(clean.accuracy))
    scores = TreeScores(
        clean.source,
        np.where(swapped, shuffled.accuracy, clean.accuracy),
        np.where(swapped, shuffled.information, clean.information),
        np.where(swapped[: len(clean.error)], shuffled.error, clean.error),
    )
    power = pair.clean.options.weight_power
    weights = np.array([scores.weights(rule, power) for rule in pair.clean.target.rules.values()])
    return np.hstack([np.where(swapped, 0, weights), np.where(swapped, weights, 0)])
