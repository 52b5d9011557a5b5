"""How unequal the trees' weights are, and how wide a majority they could overturn."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import TIE, Array
from ..forests import ForestClassifier
from ..voting import VOTING_RULES
from .decisions import Decisions


@dataclass(frozen=True)
class WeightSpread:
    lightest: float
    heaviest: float
    effective_trees: float  # the number of equal votes that would be as concentrated as these weights
    widest_lead: int  # the widest lead, in trees, that the weights could overturn
    n_close: int  # rows whose lead is no wider than that


def weight_spread(weights: Array, decisions: Decisions) -> WeightSpread:
    widest, relative = widest_lead(weights), weights / weights.max()
    return WeightSpread(
        float(weights.min()),
        float(weights.max()),
        float(relative.sum() ** 2 / (relative**2).sum()),
        widest,
        int(np.count_nonzero(decisions.leads <= widest)),
    )


def widest_lead(weights: Array) -> int:
    """The widest lead that could be matched or lost, were the heaviest trees all to oppose the lightest."""
    ascending = np.sort(weights)
    n_heavy = np.arange(1, len(weights) + 1)
    n_matched = np.searchsorted(np.cumsum(ascending) * (1 - TIE), np.cumsum(ascending[::-1]), side="right")
    return int((np.minimum(n_matched, len(weights) - n_heavy) - n_heavy).max(initial=0))


def weight_table(forest: ForestClassifier) -> pd.DataFrame:
    """Trees by the rules that weight them."""
    return pd.DataFrame({name: forest.tree_weights(name) for name, rule in VOTING_RULES.items() if rule.score})
