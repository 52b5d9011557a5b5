"""Whether a share can be read as a chance: of the rows given about 30%, do about 30% belong to the class?"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import TIE
from .significance import wilson_interval

N_BINS = 10


@dataclass(frozen=True, eq=False)
class Calibration:
    """`bins` has a row for each tenth of the scale that holds any rows, lowest first.

    Its columns are n_rows, their mean share, the rate of the class among them, and that rate's 95% interval, low to
    high. `brier` is the mean squared difference between a row's share and 1 or 0.
    """

    bins: pd.DataFrame
    brier: float


def calibration(is_member: np.ndarray, shares: np.ndarray) -> Calibration:
    """One class's calibration, from which rows belong to it and the share that each row gave it."""
    tenths = np.searchsorted(np.linspace(0, 1, N_BINS + 1)[1:-1], shares - TIE)
    groups = pd.DataFrame({"share": shares, "rate": is_member}).groupby(tenths)
    bins = groups.mean().assign(n_rows=groups.size())
    bins[["low", "high"]] = list(map(wilson_interval, groups["rate"].sum(), bins["n_rows"]))
    return Calibration(bins.reset_index(drop=True), float(np.mean((shares - is_member) ** 2)))
