"""What a what-if is to bring about: a class, or an estimate within bounds."""

import math
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np

from ...arguments import check_number
from ...arrays import TIE, Array
from ...errors import InputError
from ...targets import Classes, Quantity, Target


@dataclass(frozen=True, eq=False)
class ClassGoal:
    target: Classes
    wanted: Array  # a mask of the classes

    @property
    def sign(self) -> int:
        """1 if the last output is to rise, -1 if it is to fall, and 0 if the goal is not about one output."""
        return 0 if len(self.wanted) > 2 else 1 if self.wanted[-1] else -1

    def judge(self, shares: Array) -> tuple[Array, Array]:
        """Return whether each row meets the goal, and how far it is into it or, below zero, from it."""
        return self.wanted[self.target.answer(shares)], self._margins(shares)

    def _margins(self, shares: Array) -> Array:
        positive, cutoff, rivals = self.target.positive, self.target.cutoff, ~self.wanted
        best = shares[:, self.wanted].max(axis=1)
        if cutoff is None:
            return np.asarray(best - shares[:, rivals].max(axis=1))
        past_cutoff = shares[:, positive] - cutoff
        if self.wanted[positive]:
            return np.asarray(past_cutoff)
        rivals[positive] = False
        return np.minimum(-past_cutoff, best - shares[:, rivals].max(axis=1, initial=-1))


@dataclass(frozen=True, eq=False)
class NumberGoal:
    target: Quantity
    low: float
    high: float
    sign: int

    def judge(self, outputs: Array) -> tuple[Array, Array]:
        """The margins are of unheld estimates, which go on moving beyond training's range."""
        estimates, unheld = self.target.answer(outputs), outputs[:, 0]
        slack = TIE * (self.target.high - self.target.low)
        is_met = (self.low - slack <= estimates) & (estimates <= self.high + slack)
        return is_met, np.minimum(unheld - self.low, self.high - unheld)


Goal: TypeAlias = ClassGoal | NumberGoal
Bound: TypeAlias = Literal["at_least", "at_most"]


def goal_for(target: Target, outputs: Array, to: Any = None, at_least: Any = None, at_most: Any = None) -> Goal:
    """Return the goal for a row with these outputs. With no class `to`, any but its own will do."""
    [own] = target.answer(outputs)
    if isinstance(target, Classes):
        indices = np.arange(len(target))
        return ClassGoal(target, indices != own if to is None else indices == target.index(to))
    if at_least is None and at_most is None:
        raise InputError("Say what the estimate should become: give at_least, at_most or both.")
    low = -math.inf if at_least is None else check_number("at_least", at_least, -math.inf)
    high = math.inf if at_most is None else check_number("at_most", at_most, -math.inf)
    if low > high:
        raise InputError(f"No estimate is at least {at_least!r} and at most {at_most!r}.")
    return NumberGoal(target, low, high, 1 if own < low or at_most is None else -1)


def usual_bound(target: Quantity, outputs: Array, bound: Bound | None = None) -> tuple[Bound, float, float]:
    """Return a goal to start from: its bound, a round amount just beyond the row's estimate, and a round step.

    Unless the bound is given, it asks for more, except of an estimate that is already far above the mean.
    """
    [own], reach = target.answer(outputs), min(target.high - target.mean, target.mean - target.low) or 1.0
    bound = bound or ("at_most" if own > target.mean + reach / 2 else "at_least")
    decimals = -math.floor(math.log10(reach / 10))
    return bound, round(float(own) + (reach if bound == "at_least" else -reach) / 10, decimals), 10.0**-decimals
