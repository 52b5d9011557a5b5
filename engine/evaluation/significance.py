"""Whether one model's lead over another on the same rows is more than chance. Every page's verdict comes from here."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..metrics import holm, mcnemar_p
from ..voting import MAJORITY, VOTING_RULES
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
        return f"That is {'better' if self.fixed > self.broken else 'worse'} by more than chance ({p})."


def is_significant(p_value: float) -> bool:
    return p_value < LEVEL


def changes_text(fixed: int, broken: int) -> str:
    """How a model's answers differ from another's, in lower case."""
    if fixed and broken:
        return f"right on {counted(fixed, 'more row')}, wrong on {broken:,} more"
    if fixed or broken:
        return f"{'right' if fixed else 'wrong'} on {counted(fixed or broken, 'more row')}"
    return "right on the same rows"


def significance(right: Any, first: str, second: str) -> Significance:
    """`right` maps each model's or voting rule's name to whether it gets each row right.

    Two rules of a forest are one of several pairs that could have been picked, so their p-value has Holm's correction
    for testing every rule against majority voting or, if neither is that, against the earlier of the two.
    """
    pair = [name for name in VOTING_RULES if name in (first, second)]
    if len(pair) == 2:
        base, rival = sorted(pair, key=lambda name: name != MAJORITY.name)
        rivals = [name for name in VOTING_RULES if name in right and name != base]
    else:
        base, rival, rivals = first, second, [second]
    p_values = holm(mcnemar_p(*_fixed_and_broken(right[base], right[name])) for name in rivals)
    fixed, broken = _fixed_and_broken(right[first], right[second])
    return Significance(fixed, broken, float(p_values[rivals.index(rival)]), len(rivals))


def _fixed_and_broken(before: Any, after: Any) -> tuple[int, int]:
    before, after = np.asarray(before), np.asarray(after)
    return int(np.count_nonzero(after & ~before)), int(np.count_nonzero(before & ~after))
