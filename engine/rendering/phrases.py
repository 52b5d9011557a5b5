"""Nodes and branches in a few words. All of it is plain text that may hold users' own."""

from collections.abc import Iterable

import numpy as np

from ..arrays import Array
from ..trees.branches import Branch, Categories
from ..trees.tree import Tree
from ..wording import counted
from .rules import Conditions, narrowed

MOST_CATEGORIES = 8
MOST_CONDITIONS = 5
LONGEST_CONDITION = 100


def figure(number: float) -> str:
    """Return an entropy or a gain, to the four places that textbooks print."""
    return f"{number + 0.0:.4f}"


def amount(weight: float) -> str:
    """Return a number of rows, or their weight where classes are weighted."""
    if abs(weight - round(weight)) < 1e-9:
        return f"{weight:,.0f}"
    return f"{weight:,.2f}" if weight > 1 else f"{weight:.3g}"


def class_counts(weights: Array, names: list[str], most: int) -> dict[int | None, str]:
    """Return the commonest classes by their indices, as in `Yes (9)`; and under None, how many others there are."""
    present = np.argsort(-weights, kind="stable")[: np.count_nonzero(weights)].tolist()
    listed = present if len(present) <= most + 1 else present[:most]
    counts: dict[int | None, str] = {index: f"{names[index]} ({amount(weights[index])})" for index in sorted(listed)}
    return counts if len(listed) == len(present) else counts | {None: counted(len(present) - most, "other")}


def short_label(branch: Branch) -> str:
    """Return a branch's label, with a long group of categories cut short."""
    if not isinstance(branch, Categories) or len(branch.values) <= MOST_CATEGORIES:
        return branch.label
    first = branch.values[: MOST_CATEGORIES - 2]
    return f"{Categories(branch.column, first).label} and {len(branch.values) - len(first):,} more"


def way_to(tree: Tree, node: int, most: int = MOST_CONDITIONS) -> str:
    """Return the rule that leads to a node: a condition a column, for the `most` columns that were tested last."""
    return ways_to(tree, [node], most)[node]


def ways_to(tree: Tree, nodes: Iterable[int], most: int = MOST_CONDITIONS) -> dict[int, str]:
    """Return `way_to` for each node, reading the path that they share only once."""
    known: dict[int, tuple[Conditions, list[str]]] = {0: ({}, [])}  # with the columns that were tested last
    texts = {}
    for node in nodes:
        above, unknown = node, []
        while above not in known:
            unknown.append(above)
            above = int(tree.parents[above])
        conditions, latest = known[above]
        for each in reversed(unknown):
            branch = tree.branch_into(each)
            latest = [*(name for name in latest if name != branch.feature), branch.feature][-most:]
            conditions = narrowed(conditions, branch)
            known[each] = conditions, latest
        rule = " and ".join(_cut_short(each.text) for name, each in conditions.items() if name in latest)
        texts[node] = f"… {rule}" if len(latest) < len(conditions) else rule or "The root"
    return texts


def _cut_short(condition: str) -> str:
    return condition if len(condition) <= LONGEST_CONDITION else f"{condition[:LONGEST_CONDITION]}…"
