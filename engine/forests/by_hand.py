"""Count votes that are given by hand, not cast by a forest's trees."""

from typing import Any

import numpy as np
import pandas as pd

from ..arrays import TIE
from ..errors import InputError


def tally(votes: Any, weights: Any = None) -> pd.Series:
    """The total vote for each class, in class order, so that `idxmax()` breaks a tie as a forest does."""
    votes = pd.Series(votes).reset_index(drop=True)
    if votes.isna().any():
        raise InputError(f"Vote {int(votes.isna().argmax()) + 1} is missing: give each tree a class.")
    if weights is None:
        counts = pd.Series(np.ones(len(votes), dtype=np.int64))
    else:
        counts = pd.to_numeric(pd.Series(weights).reset_index(drop=True), errors="coerce").astype(float)
        if len(counts) != len(votes):
            raise InputError(f"There are {len(votes):,} votes but {len(counts):,} weights.")
        if (bad := ~np.isfinite(counts) | (counts < 0)).any():
            raise InputError(f"Weight {int(bad.argmax()) + 1} must be a number of 0 or more.")
        counts = counts if counts.any() else counts + 1
    totals = counts.groupby(votes).sum().rename("votes").rename_axis("class")
    return totals.mask(totals >= totals.max() * (1 - TIE), totals.max())  # rounding noise must not settle a tie
