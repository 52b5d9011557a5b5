"""The range about a regression forest's estimate. It is wide where the trees disagree, and set by held-out errors."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from ..arrays import TIE, Array
from .smoothing import first_lowest

MOST_KEPT = 1_999  # errors; with the (n + 1) correction, these give every coverage in steps of 0.1%
# Parts of the mean deviation that may be added to each. More than half would leave the least sure rows poorly covered.
ADDED_PARTS = (1 / 2, 1 / 4, 1 / 8, 1 / 16, 1 / 32, 1 / 64)
TAIL = 0.05  # the part is chosen for ranges that miss this often on each side


@dataclass(frozen=True, eq=False)
class Ranges:
    """A row's spread is the standard deviation of the first forest's unsmoothed answers, plus `added_spread`."""

    added_spread: float
    # Held-out errors of the whole model, each over its row's spread, ascending: without smoothing, and with it.
    plain: Array
    smoothed: Array

    @classmethod
    def measure(cls, deviations: Array, plain_errors: Array, smoothed_errors: Array) -> Self:
        """Each array has a number for each held-out row. An error is the actual value less the estimate."""
        added = _added_spread(deviations, smoothed_errors)
        return cls(added, *(_thinned(errors / (deviations + added)) for errors in (plain_errors, smoothed_errors)))

    def steps(self, coverage: float, is_smoothed: bool) -> tuple[float, float]:
        """Return the spreads that a range reaches below and above its estimate; NaN if too few rows were held out."""
        errors = self.smoothed if is_smoothed else self.plain
        rank = math.floor((len(errors) + 1) * (1 - coverage) / 2 + math.sqrt(TIE))
        if not rank:
            return math.nan, math.nan
        return min(float(errors[rank - 1]), 0.0), max(float(errors[-rank]), 0.0)


def _added_spread(deviations: Array, errors: Array) -> float:
    """Return the addition that gives these rows' ranges the lowest interval score."""
    if not deviations.any():
        return 1.0  # where the trees never disagree, all ranges are equally wide
    additions = float(deviations.mean()) * np.array(ADDED_PARTS)
    if len(errors) * TAIL < 1:  # too few to choose by
        return float(additions[0])
    return first_lowest(pd.Series([_interval_score(deviations + added, errors) for added in additions], additions))


def _interval_score(spreads: Array, errors: Array) -> float:
    """Gneiting and Raftery's (2007): a range's width, plus a charge for how far an error falls outside it."""
    low, high = np.outer(np.quantile(errors / spreads, [TAIL, 1 - TAIL]), spreads)
    return float(np.mean(high - low + (np.maximum(low - errors, 0) + np.maximum(errors - high, 0)) / TAIL))


def _thinned(errors: Array) -> Array:
    """Return at most `MOST_KEPT` quantiles. Each is rounded away from the middle, so that no range is narrowed."""
    errors = np.sort(errors)
    if len(errors) <= MOST_KEPT:
        return errors
    ranks = np.arange(1, MOST_KEPT + 1) * (len(errors) + 1) / (MOST_KEPT + 1)
    return np.asarray(errors[np.where(ranks < len(errors) / 2, np.floor(ranks), np.ceil(ranks)).astype(int) - 1])
