"""The condition on a branch. Pictures, rules and SQL are all written from these."""

import math
from dataclasses import dataclass
from typing import Any

from ..encoding import MISSING


def number_text(number: float) -> str:
    """The shortest text that reads back as exactly this number, so that it routes rows as the model does."""
    return repr(float(number)).removesuffix(".0")


def category_text(value: Any) -> str:
    return MISSING if value is None else number_text(value) if isinstance(value, float) else str(value)


@dataclass(frozen=True)
class Categories:
    """The cell is one of `values`, among which None stands for a missing one."""

    feature: str
    values: tuple[Any, ...]

    @property
    def label(self) -> str:
        return ", ".join(category_text(value) for value in self.values)


@dataclass(frozen=True)
class Side:
    """The cell is above a threshold, or not. An infinite threshold parts missing numbers from all the others."""

    feature: str
    threshold: float
    above: bool
    takes_missing: bool
    saw_missing: bool  # whether training rows had a missing number here; if not, the label does not mention it

    @property
    def label(self) -> str:
        if math.isinf(self.threshold):
            return MISSING if self.above else "(any number)"
        also = f" or {MISSING}" if self.takes_missing and self.saw_missing else ""
        return f"{'>' if self.above else '≤'} {number_text(self.threshold)}{also}"


Branch = Categories | Side
