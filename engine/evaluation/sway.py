"""How unequal the trees' weights are, and how wide a majority they could overturn."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import TIE, Array
from ..forests import ForestClassifier
from .decisions import Decisions

WEIGHTED_RULES = ("performance", "entropy")


@dataclass(frozen=True)
class Sway:
    lightest: float
    heaviest: float
    effective_trees: float  # the number of equal votes that would be as concentrated as these weights
    reach: int  # the widest lead, in trees, that the weights could overturn
    n_within_reach: int  # rows whose lead is no wider than that


def sway(weights: Array, decisions: Decisions) -> Sway:
    widest, relative = reach(weights), weights / weights.max()
    return Sway(
        float(weights.min()),
        float(weights.max()),
        float(relative.sum() ** 2 / (relative**2).sum()),
        widest,
        int(np.count_nonzero(decisions.leads <= widest)),
    )


def reach(weights: Array) -> int:
    """The widest lead that could be matched or lost, were the heaviest trees all to oppose the lightest."""
    ascending = np.sort(weights)
    n_heavy = np.arange(1, len(weights) + 1)
    n_matched = np.searchsorted(np.cumsum(ascending) * (1 - TIE), np.cumsum(ascending[::-1]), side="right")
    return int((np.minimum(n_matched, len(weights) - n_heavy) - n_heavy).max(initial=0))


def tree_table(forest: ForestClassifier) -> pd.DataFrame:
    """A row a tree: its weight under each weighted rule, and whether it learned from shuffled labels."""
    weights = {rule: forest.tree_weights(rule) for rule in WEIGHTED_RULES}
    return pd.DataFrame(weights).assign(shuffled=[estimator.tree_.growth.shuffled for estimator in forest.estimators_])
