"""The range about a regression forest's estimate. It is wide where the trees disagree, and set by held-out errors."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from ..arrays import TIE, Array

MOST_KEPT = 1_999  # errors; with the (n + 1) correction, these give every coverage in steps of 0.1%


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
        added = float(deviations.mean()) / 2 if len(deviations) else 0.0
        added = added or 1.0  # where the trees never disagree, all ranges are equally wide
        return cls(added, *(_thinned(errors / (deviations + added)) for errors in (plain_errors, smoothed_errors)))

    def steps(self, coverage: float, is_smoothed: bool) -> tuple[float, float]:
        """Return the spreads that a range reaches below and above its estimate; NaN if too few rows were held out."""
        errors = self.smoothed if is_smoothed else self.plain
        rank = math.floor((len(errors) + 1) * (1 - coverage) / 2 + math.sqrt(TIE))
        if not rank:
            return math.nan, math.nan
        return min(float(errors[rank - 1]), 0.0), max(float(errors[-rank]), 0.0)


def _thinned(errors: Array) -> Array:
    """Return at most `MOST_KEPT` quantiles. Each is rounded away from the middle, so that no range is narrowed."""
    errors = np.sort(errors)
    if len(errors) <= MOST_KEPT:
        return errors
    ranks = np.arange(1, MOST_KEPT + 1) * (len(errors) + 1) / (MOST_KEPT + 1)
    return np.asarray(errors[np.where(ranks < len(errors) / 2, np.floor(ranks), np.ceil(ranks)).astype(int) - 1])
