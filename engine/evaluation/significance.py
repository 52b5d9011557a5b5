"""Whether one model's lead over another on the same rows is more than chance. Every page's verdict comes from here."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from ..arrays import TIE, Array
from ..metrics import group_sums, holm, mcnemar_p, paired_p
from ..voting import VOTING_RULES
from ..wording import counted

LEVEL = 0.05


@dataclass(frozen=True)
class Significance:
    """The second of two models against the first. `p_value` is McNemar's, corrected for `n_tests` tests."""

    fixed: int  # rows that only the second gets right
    broken: int  # rows that only the first does
    p_value: float
    n_tests: int

    @property
    def is_clear(self) -> bool:
        return is_significant(self.p_value)

    @property
    def is_better(self) -> bool:
        """Whether the second model did better on these rows, be it by chance or not."""
        return self.fixed > self.broken

    @property
    def changes(self) -> str:
        """Such as "right on 4 more rows, wrong on 1 more"."""
        return changes_text(self.fixed, self.broken)

    @property
    def sentence(self) -> str:
        """Whether that is more than chance, with the p-value."""
        p = "p < 0.001" if self.p_value < 0.001 else f"p = {self.p_value:.3f}"
        if self.n_tests > 1:
            p += f", allowing for {self.n_tests} comparisons"
        if not self.is_clear:
            return f"That is within chance ({p})."
        return f"That is {'better' if self.is_better else 'worse'} by more than chance ({p})."


@dataclass(frozen=True)
class LossSignificance(Significance):
    """The same for losses, by a paired t-test. The second model has less loss on `fixed` rows, more on `broken`."""

    change: float  # the second model's mean loss minus the first's

    @property
    def is_better(self) -> bool:
        return self.change < 0

    @property
    def changes(self) -> str:
        """Such as "closer on 40 rows, further off on 12"."""
        if not self.fixed + self.broken:
            return "as close on every row"
        return f"closer on {counted(self.fixed, 'row')}, further off on {self.broken:,}"


def is_significant(p_value: float) -> bool:
    return p_value < LEVEL


def beyond_chance(p_values: Iterable[float]) -> Array:
    """Return which of several tests are significant, after Holm's correction."""
    return np.asarray(holm(p_values) < LEVEL)


def changes_text(fixed: int, broken: int) -> str:
    """How a model's answers differ from another's, in lower case."""
    if fixed and broken:
        return f"right on {counted(fixed, 'more row')}, wrong on {broken:,} more"
    if fixed or broken:
        return f"{'right' if fixed else 'wrong'} on {counted(fixed or broken, 'more row')}"
    return "right on the same rows"


def significance(right: Any, first: str, second: str, groups: Array | None = None) -> Significance:
    """`right` maps each model's or voting rule's name to whether it gets each row right.

    Two rules of a forest are one of several pairs that could have been picked, so their p-value has Holm's correction
    for testing every rule against majority voting or, if neither is that, against the earlier of the two.
    With `groups`, a code a row, a paired t-test of the groups' totals takes the place of McNemar's.
    """

    def test(before: Any, after: Any) -> float:
        return mcnemar_p(*_fixed_and_broken(before, after)) if groups is None else _paired_p(before, after, groups)

    p_value, n_tests = _corrected(right, first, second, VOTING_RULES, test)
    return Significance(*_fixed_and_broken(right[first], right[second]), p_value, n_tests)


def loss_significance(
    losses: Any, first: str, second: str, rules: Iterable[str] = (), groups: Array | None = None
) -> LossSignificance:
    """`losses` maps each model's or voting rule's name to its loss on each row.

    `rules` names a forest's voting rules, the plainest first. Two of those get Holm's correction, as for classes.
    """
    p_value, n_tests = _corrected(losses, first, second, rules, partial(_paired_p, groups=groups))
    changes = _differences(losses[first], losses[second])
    fixed, broken = (int(np.count_nonzero(each)) for each in (changes < 0, changes > 0))
    return LossSignificance(fixed, broken, p_value, n_tests, float(changes.mean()))


def _corrected(
    by_name: Any, first: str, second: str, rules: Iterable[str], test: Callable[[Any, Any], float]
) -> tuple[float, int]:
    """Return a pair's p-value, and the number of tests that it allows for."""
    rules = [name for name in rules if name in by_name]
    if len(pair := [name for name in rules if name in (first, second)]) == 2:
        base, rival = pair
        rivals = [name for name in rules if name != base]
    else:
        base, rival, rivals = first, second, [second]
    p_values = holm(test(by_name[base], by_name[name]) for name in rivals)
    return float(p_values[rivals.index(rival)]), len(rivals)


def _paired_p(before: Any, after: Any, groups: Array | None) -> float:
    changes = _differences(before, after)
    return paired_p(changes if groups is None else group_sums(changes, groups))


def _differences(before: Any, after: Any) -> Array:
    """Losses that differ only by the order in which votes were added up are equal."""
    before, after = np.asarray(before, float), np.asarray(after, float)
    return np.where(np.abs(after - before) <= TIE * np.maximum(before, before.mean()), 0, after - before)


def _fixed_and_broken(before: Any, after: Any) -> tuple[int, int]:
    before, after = np.asarray(before), np.asarray(after)
    return int(np.count_nonzero(after & ~before)), int(np.count_nonzero(before & ~after))
