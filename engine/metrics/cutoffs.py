"""Proposing a cut-off from rows whose classes are known: by how many can be acted on, or by what mistakes cost."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..errors import InputError
from .confusion import ConfusionMatrix
from .curves import Curves


@dataclass(frozen=True)
class Costs:
    """What it costs to miss a row of the class, and to flag a row of another."""

    miss: float
    false_alarm: float

    def __post_init__(self) -> None:
        if not all(0 < cost < math.inf for cost in (self.miss, self.false_alarm)):
            raise InputError("A miss and a false alarm must each cost more than 0.")


@dataclass(frozen=True)
class Saving:
    """The cost of a model's mistakes on some rows, beside that of acting on all of them and on none."""

    cost: float
    acting_on_all: float
    acting_on_none: float

    @property
    def against_all(self) -> float:
        return self.acting_on_all - self.cost

    @property
    def against_none(self) -> float:
        return self.acting_on_none - self.cost


def saving(matrix: ConfusionMatrix, class_index: int, costs: Costs) -> Saving:
    """Return the costs of the matrix's answers for the class at `class_index`."""
    tp, tn, fp, fn = matrix.per_class()[["tp", "tn", "fp", "fn"]].iloc[class_index].tolist()
    return Saving(costs.miss * fn + costs.false_alarm * fp, costs.false_alarm * (fp + tn), costs.miss * (tp + fn))


def cost_curve(curves: Curves, costs: Costs) -> pd.Series:
    """Return the cost of the rows' mistakes at each of `curves.points`."""
    points = curves.points
    missed = points["tp"].iloc[-1] - points["tp"]
    return costs.miss * missed + costs.false_alarm * points["fp"]


def cheapest_cutoff(curves: Curves, costs: Costs) -> float:
    """Return the cut-off at which these rows' mistakes cost least. A tie goes to the one that flags fewest."""
    curve = cost_curve(curves, costs).to_numpy()
    first = _first_reachable(curves)
    return _cutoff_at(curves, first + int(np.argmax(np.isclose(curve[first:], curve[first:].min(), 1e-12, 0))))


def cutoff_for_capacity(curves: Curves, n_actions: int, n_rows: int) -> float:
    """Return the lowest cut-off that flags at most `n_actions` in every `n_rows` of these rows.

    Rows with equal shares are flagged together, so if even the highest share has too many rows, it flags those.
    """
    if n_actions < 1 or n_rows < 1:
        raise InputError("Give at least 1 row to act on, out of at least 1.")
    flagged = (curves.points["tp"] + curves.points["fp"]).to_numpy()
    within = int(np.count_nonzero(flagged <= n_actions * curves.n_rows // n_rows))
    return _cutoff_at(curves, max(within - 1, 1))


def _first_reachable(curves: Curves) -> int:
    """Return the first point that a cut-off can give. Point 0 flags no row, which is impossible if a share is 1."""
    return int(np.isclose(curves.points["cutoff"].iloc[1], 1))


def _cutoff_at(curves: Curves, point: int) -> float:
    """Return a short decimal that flags the rows of one point: midway from their lowest share to the next one down."""
    shares = curves.points["cutoff"]
    if point == len(shares) - 1:
        return 0.0
    high, low = min(float(shares.iloc[point]), 1.0), float(shares.iloc[point + 1])
    roundings = (round((low + high) / 2, places) for places in range(2, 11))
    return next((cutoff for cutoff in roundings if round(low, 11) < cutoff <= round(high, 11)), high)
