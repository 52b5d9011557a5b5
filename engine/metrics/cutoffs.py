"""A cut-off as a policy: how many rows can be acted on, or what mistakes cost. Its share follows from some rows."""

import math
from dataclasses import dataclass
from typing import Annotated, TypeAlias

import numpy as np
import pandas as pd
from msgspec import Meta, Struct

from ..errors import InputError
from .confusion import ConfusionMatrix
from .curves import TIE_DECIMALS, Curves

LEAST_COST, MOST_COST, MOST_CAPACITY = 0.01, 1e9, 10**9
Cost = Annotated[float, Meta(ge=LEAST_COST, le=MOST_COST)]
RowCount = Annotated[int, Meta(ge=1, le=MOST_CAPACITY)]


class Costs(Struct, frozen=True, forbid_unknown_fields=True, tag="costs"):
    """What it costs to miss a row of the class, and to flag a row of another."""

    miss: Cost
    false_alarm: Cost

    def __post_init__(self) -> None:
        if not all(LEAST_COST <= cost <= MOST_COST for cost in (self.miss, self.false_alarm)):
            raise InputError(f"A miss and a false alarm must each cost from {LEAST_COST} to {MOST_COST:,.0f}.")

    @property
    def break_even(self) -> float:
        """The chance from which flagging a row costs no more than passing it over, to three digits."""
        return float(f"{self.false_alarm / (self.miss + self.false_alarm):.3g}")

    def of_rows(self, is_member: np.ndarray, is_flagged: np.ndarray) -> np.ndarray:
        """Return each row's cost."""
        return np.where(is_member, self.miss * ~is_flagged, self.false_alarm * is_flagged)


class Capacity(Struct, frozen=True, forbid_unknown_fields=True, tag="capacity"):
    """How many rows of a list can be acted on. `out_of` is the length of the list that test rows stand for."""

    n_actions: RowCount
    out_of: RowCount | None = None

    def most_flagged_among(self, n_rows: int) -> int:
        """Return how many to flag among rows that only stand for the list."""
        return self.n_actions if self.out_of is None else max(1, self.n_actions * n_rows // self.out_of)

    def flags(self, shares: np.ndarray) -> np.ndarray:
        """Return which of such rows get the places. Their order settles a tie for the last, as in a ranked list."""
        order = np.argsort(-shares.round(TIE_DECIMALS), kind="stable")
        return np.asarray(np.argsort(order) < self.most_flagged_among(len(shares)))


Policy: TypeAlias = Capacity | Costs | None


@dataclass(frozen=True)
class Filling:
    """A cut-off that fills some places. If a tie lies across the last place, `n_tied` rows have `tied_share`."""

    cutoff: float
    most_flagged: int
    n_flagged: int
    n_tied: int = 0
    tied_share: float = math.nan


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
    curve, levels = cost_curve(curves, costs).to_numpy(), curves.points["cutoff"].to_numpy()
    first = int(np.isclose(levels[1], 1))  # point 0 flags no row, which is impossible if a share is 1
    return _cutoff_at(levels, first + int(np.argmax(np.isclose(curve[first:], curve[first:].min(), 1e-12, 0))))


def fill_capacity(shares: np.ndarray, most_flagged: int) -> Filling:
    """Return the lowest cut-off that flags at most `most_flagged` of these rows. Their classes play no part.

    Rows with equal shares are flagged together, or not at all. No cut-off can pass over a share of 1.
    """
    if most_flagged < 1:
        raise InputError("Give at least 1 row to act on.")
    levels, counts = (each[::-1] for each in np.unique(shares.round(TIE_DECIMALS), return_counts=True))
    if counts[0] > most_flagged and levels[0] < 1:
        return Filling(_cutoff_at(np.r_[1, levels], 0), most_flagged, 0, int(counts[0]), float(levels[0]))
    flagged = np.cumsum(counts)
    n_within = int(np.count_nonzero(flagged <= most_flagged))
    last = max(n_within - 1, 0)
    cutoff, n_flagged = _cutoff_at(levels, last), int(flagged[last])
    if n_flagged == most_flagged or n_within == len(levels):
        return Filling(cutoff, most_flagged, n_flagged)
    return Filling(cutoff, most_flagged, n_flagged, int(counts[n_within]), float(levels[n_within]))


def with_flags(answers: np.ndarray, is_flagged: np.ndarray, positive: int) -> np.ndarray:
    """Return the answers with the class at `positive` in just the flagged rows.

    Any other row that had that answer must have a share of 1, so that the other classes tie and the first wins.
    """
    return np.where(is_flagged, positive, np.where(answers == positive, int(positive == 0), answers))


def cutoff_for_capacity(curves: Curves, n_actions: int, n_rows: int) -> float:
    """Return the cut-off that fills `n_actions` places in every `n_rows` of the curves' rows, and flags some."""
    points = curves.points
    shares = np.repeat(points["cutoff"].to_numpy()[1:], np.diff(points["tp"] + points["fp"]))
    filling = fill_capacity(shares, Capacity(n_actions, n_rows).most_flagged_among(len(shares)))
    return (filling if filling.n_flagged else fill_capacity(shares, filling.n_tied)).cutoff


def _cutoff_at(levels: np.ndarray, index: int) -> float:
    """Return a short decimal that flags the rows down to one of some falling shares: midway to the next one."""
    if index == len(levels) - 1:
        return 0.0
    high, low = min(float(levels[index]), 1.0), float(levels[index + 1])
    roundings = (round((low + high) / 2, places) for places in range(2, 11))
    return next((cutoff for cutoff in roundings if round(low, 11) < cutoff <= round(high, 11)), high)
