"""The decision rule: from each class's share of a row to the row's class. Every prediction passes through it."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from ..arrays import TIE, Array
from ..checks import class_place
from ..errors import InputError
from ..wording import quoted
from .tree import Tree


@dataclass(frozen=True)
class Cutoff:
    """The class at `place` among a model's classes is predicted whenever its share is at least `share`."""

    place: int
    share: float


def read_cutoff(option: Any, classes: Array) -> Cutoff | None:
    """Check an estimator's `cutoff` option, which is None or a dict from one class to the share that it needs."""
    if option is None:
        return None
    if not isinstance(option, Mapping) or len(option) != 1:
        raise InputError(f"cutoff must be None or one class with its share, such as {{'Yes': 0.25}}, not {option!r}.")
    [(label, share)] = option.items()
    place = class_place(label, classes, "The cut-off's class")
    if isinstance(share, bool) or not isinstance(share, Real) or not 0 <= float(share) <= 1:
        raise InputError(f"The cut-off for {quoted(label)} must be a share from 0 to 1, not {share!r}.")
    return Cutoff(place, float(share))


def reaches(shares: Array, cutoff: float) -> Array:
    """Whether each share is at least the cut-off, whatever the order in which its votes were added up."""
    return shares >= cutoff - TIE


def winners(totals: Array, cutoff: Cutoff | None = None) -> Array:
    """The place of each row's class, from rows by classes of shares or of total votes.

    The greatest wins, and a tie goes to the first. A cut-off's class wins if and only if its share reaches the cut-off.
    """
    if cutoff is None:
        return np.asarray(np.argmax(totals >= totals.max(axis=1, keepdims=True) * (1 - TIE), axis=1))
    others = totals.astype(float)
    others[:, cutoff.place] = -1
    sums = totals.sum(axis=1)
    shares = totals[:, cutoff.place] / np.where(sums > 0, sums, 1)
    return np.where(reaches(shares, cutoff.share), cutoff.place, winners(others))


def node_answers(tree: Tree, cutoff: Cutoff | None) -> tuple[Array, Array]:
    """The place of the class that a tree answers at each node, and that class's share there."""
    if cutoff is None:
        return tree.predictions, tree.top_shares
    counts = tree.counts()
    places = winners(counts, cutoff)
    return places, counts[np.arange(len(tree)), places] / tree.weights


def node_answer(tree: Tree, node: int, cutoff: Cutoff | None) -> int:
    """The place of the class that a tree answers at one node."""
    return int(winners(tree.class_weights(node)[None], cutoff)[0] if cutoff else tree.predictions[node])
