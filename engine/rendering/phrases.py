"""Nodes and branches in a few words. All of it is plain text that may hold users' own."""

import numpy as np

from ..arrays import Array
from ..trees.branches import Branch, Categories
from ..trees.tree import Tree
from ..wording import counted
from .rules import merged

MOST_CATEGORIES = 8
MOST_CONDITIONS = 5
LONGEST_CONDITION = 100


def figure(number: float) -> str:
    """An entropy or a gain, to the four places that textbooks print."""
    return f"{number + 0.0:.4f}"


def amount(weight: float) -> str:
    """A number of rows, or their weight where classes are weighted."""
    return (
        f"{weight:,.0f}" if abs(weight - round(weight)) < 1e-9 else f"{weight:,.2f}" if weight > 1 else f"{weight:.3g}"
    )


def class_mix(weights: Array, names: list[str], most: int) -> dict[int | None, str]:
    """The commonest classes by their places, in class order, as in `Yes (9)`; and under None, how many others."""
    present = np.argsort(-weights, kind="stable")[: np.count_nonzero(weights)].tolist()
    listed = present if len(present) <= most + 1 else present[:most]
    mix: dict[int | None, str] = {place: f"{names[place]} ({amount(weights[place])})" for place in sorted(listed)}
    return mix if len(listed) == len(present) else mix | {None: counted(len(present) - most, "other")}


def short_label(branch: Branch) -> str:
    """A branch's label, with a long group of categories cut short."""
    if not isinstance(branch, Categories) or len(branch.values) <= MOST_CATEGORIES:
        return branch.label
    first = branch.values[: MOST_CATEGORIES - 2]
    return f"{Categories(branch.feature, first).label} and {len(branch.values) - len(first):,} more"


def way_to(tree: Tree, node: int, most: int = MOST_CONDITIONS) -> str:
    """The rule that leads to a node, kept short: only its last few tests if they are many."""
    path = tree.path(node)[1:]
    conditions = merged(tree.branch_into(each) for each in path[-most:])
    shown = [each if len(each) <= LONGEST_CONDITION else each[:LONGEST_CONDITION] + "…" for each in conditions]
    return "… " * (len(path) > most) + " and ".join(shown) or "The root"
