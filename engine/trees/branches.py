"""The condition on a branch. Pictures, rules and SQL are all written from these."""

import math
from dataclasses import dataclass
from typing import Any

from ..encoding import Column
from ..wording import MISSING


@dataclass(frozen=True)
class Categories:
    """The cell is one of `values`, among which None stands for a missing one."""

    column: Column
    values: tuple[Any, ...]

    @property
    def feature(self) -> str:
        return self.column.name

    @property
    def label(self) -> str:
        return ", ".join(self.column.group_texts(self.values))


@dataclass(frozen=True)
class Side:
    """The cell is above a threshold, or not. An infinite threshold parts missing numbers from all the others."""

    column: Column
    threshold: float
    above: bool
    takes_missing: bool
    saw_missing: bool  # whether training rows had a missing number here; if not, the label does not mention it

    @property
    def feature(self) -> str:
        return self.column.name

    @property
    def label(self) -> str:
        if math.isinf(self.threshold):
            return MISSING if self.above else f"(any {self.column.kind})"
        also = f" or {MISSING}" if self.takes_missing and self.saw_missing else ""
        return f"{self.column.side_text(self.threshold, self.above)}{also}"


Branch = Categories | Side
