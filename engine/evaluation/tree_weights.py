"""How unequal a forest's tree weights are, and the widest lead in a vote that they could overturn."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from ..arrays import TIE, Array
from ..models import Predictor, member_weights
from ..targets import votes_needed
from .voting_results import VotingResults


@dataclass(frozen=True)
class WeightSpread:
    lightest: float
    heaviest: float
    effective_trees: float  # the number of equal votes that would be as concentrated as these weights

    @classmethod
    def of(cls, weights: Array) -> Self:
        relative = weights / weights.max()
        return cls(float(weights.min()), float(weights.max()), float(relative.sum() ** 2 / (relative**2).sum()))


def overturnable_lead(weights: Array, results: VotingResults, rule: str) -> tuple[int, int]:
    """Return the widest lead that a rule's weights could overturn, and the number of rows whose lead is no wider."""
    judge, cutoffs = results.judge, results.judge.cutoffs
    widest = widest_lead(weights) if not cutoffs or len(judge.target) > 2 else 0
    if cutoffs:
        widest = max(widest, widest_from_cutoff(weights, cutoffs[judge.plainest], cutoffs[rule]))
    # Out of bag, each row has voters and weights of its own, which can reach a little further.
    widest = int(results.leads[results.changed[rule]].max(initial=widest))
    return widest, int(np.count_nonzero(results.leads <= widest))


def widest_lead(weights: Array) -> int:
    """The widest lead that could be matched or lost, were the heaviest trees all to oppose the lightest."""
    ascending = np.sort(weights)
    n_heavy = np.arange(1, len(weights) + 1)
    n_matched = np.searchsorted(np.cumsum(ascending) * (1 - TIE), np.cumsum(ascending[::-1]), side="right")
    return int((np.minimum(n_matched, len(weights) - n_heavy) - n_heavy).max(initial=0))


def widest_from_cutoff(weights: Array, plain_cutoff: float, cutoff: float) -> int:
    """The most trees by which a vote could pass or miss `plain_cutoff`, and once weighted do the other to `cutoff`."""
    ascending = np.sort(weights) / weights.sum()
    least, most = np.r_[0, np.cumsum(ascending)], np.r_[0, np.cumsum(ascending[::-1])]
    over = np.arange(len(weights) + 1) - votes_needed(plain_cutoff, len(weights))
    return int(np.abs(over[np.where(over >= 0, least < cutoff - TIE, most >= cutoff - TIE)]).max(initial=0))


def weight_table(forest: Predictor) -> pd.DataFrame:
    """Trees by the rules that weight them."""
    rules = forest.target.rules
    return pd.DataFrame(
        {name: member_weights(each) for name, each in forest.under_each_rule().items() if rules[name].score}
    )
