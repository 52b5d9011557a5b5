"""What a model predicts: how y is encoded, how the trees' totals become an answer, and what a miss costs."""

from typing import TypeAlias

from ..errors import InputError
from .classes import Classes, read_cutoff_option, votes_needed
from .quantity import DEFAULT_COVERAGE, Quantity

Target: TypeAlias = Classes | Quantity


class HasTarget:
    """Gives whatever has a `target` that target by its kind, for work that only one kind allows."""

    @property
    def classes(self) -> Classes:
        if not isinstance(target := getattr(self, "target", None), Classes):
            raise InputError("This needs a model of classes, and this one predicts a number.")
        return target

    @property
    def quantity(self) -> Quantity:
        if not isinstance(target := getattr(self, "target", None), Quantity):
            raise InputError("This needs a model that predicts a number, and this one predicts classes.")
        return target
