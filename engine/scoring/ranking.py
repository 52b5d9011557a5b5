"""The order in which scored rows are listed."""

from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import Self

import numpy as np

from ..arrays import Array
from ..metrics import with_flags

TIE_DIGITS = 12  # scores that differ only in how the trees' answers were added up rank as equal


class RankBy(StrEnum):
    """What comes first, where the target is a number."""

    HIGHEST = "highest"  # estimate
    LOWEST = "lowest"
    ABOVE = "above"  # the greatest actual minus estimate
    BELOW = "below"

    @property
    def needs_actual(self) -> bool:
        return self in (RankBy.ABOVE, RankBy.BELOW)


@dataclass(frozen=True, eq=False)
class Ranking:
    """A batch's rows by a score. Rows with equal scores keep the file's order, and those without one come last."""

    by: int | RankBy  # the index of a class, for its share
    scores: Array  # in the file's order: shares, estimates, or actual minus estimate
    answers: Array  # each row's predicted class, or its estimate
    order: Array  # the rows' positions

    @classmethod
    def of(cls, by: int | RankBy, scores: Array, answers: Array, scale: float = 1.0) -> Self:
        sign = 1 if by in (RankBy.LOWEST, RankBy.BELOW) else -1
        return cls(by, scores, answers, np.argsort(sign * (scores / scale).round(TIE_DIGITS), kind="stable"))

    @property
    def positive(self) -> int | None:
        """The class whose share it is by."""
        return None if isinstance(self.by, RankBy) else self.by

    @cached_property
    def ranks(self) -> Array:
        """Each row's position in `order`, counting from 1."""
        ranks = np.empty(len(self.order), np.int64)
        ranks[self.order] = np.arange(1, len(ranks) + 1)
        return ranks

    @property
    def is_flagged(self) -> Array:
        """Whether each row is predicted to be of that class."""
        return np.zeros(len(self.order), bool) if self.positive is None else np.asarray(self.answers == self.positive)

    @property
    def n_flagged(self) -> int:
        return int(np.count_nonzero(self.is_flagged))

    def flagging(self, most_flagged: int) -> Self:
        """Return the ranking with just its first rows flagged, so that the file's order settles a tie for a place."""
        assert self.positive is not None
        return replace(self, answers=with_flags(self.answers, self.ranks <= most_flagged, self.positive))

    def leading(self, n_top: int) -> Array:
        """Return the positions of the flagged rows and of the first `n_top`, in order of rank."""
        return np.asarray(self.order[(self.is_flagged | (self.ranks <= n_top))[self.order]])
