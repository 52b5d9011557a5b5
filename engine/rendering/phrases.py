"""Nodes and branches in a few words. All of it is plain text that may hold users' own."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..targets import Quantity, Target
from ..trees.branches import Branch, Categories
from ..trees.tree import Tree
from ..wording import counted
from .formats import amount, figure, to_digits
from .rules import Conditions, narrowed

MOST_CATEGORIES = 8
MOST_CONDITIONS = 5
LONGEST_CONDITION = 100
VARIANCE_DIGITS = 5


@dataclass(frozen=True)
class Figures:
    """Writes one node's impurities and gains. A variance may be of any size, so the node's own sets their places."""

    variance: float | None = None
    scale: float = 1.0  # from the target's values to the numbers shown: 100 for per cents

    @classmethod
    def at(cls, tree: Tree, node: int) -> "Figures":
        if not isinstance(tree.target, Quantity):
            return cls()
        return cls(float(tree.variances[node]), 100.0 if tree.target.suffix == "%" else 1.0)

    def __call__(self, number: float, in_column: bool = False) -> str:
        """`in_column` keeps zeros at the end, so that the points line up."""
        if self.variance is None:
            return figure(number)
        return to_digits(number * self.scale**2, self.variance * self.scale**2, VARIANCE_DIGITS, in_column)


def answer_text(tree: Tree, node: int, target: Target | None = None) -> str:
    """Return what a node answers: its class, under the cut-off of any `target`, or its mean."""
    return tree.target.answer_text(tree.answer(node, target))


def spread_text(tree: Tree, node: int) -> str:
    """Return a node's standard deviation, with the target's unit."""
    return tree.quantity.answer_text(tree.variances[node] ** 0.5)


def class_counts(weights: Array, names: list[str], most: int) -> dict[int | None, str]:
    """Return the commonest classes by their indices, as in `Yes (9)`; and under None, how many others there are."""
    present = np.argsort(-weights, kind="stable")[: np.count_nonzero(weights)].tolist()
    listed = present if len(present) <= most + 1 else present[:most]
    counts: dict[int | None, str] = {index: f"{names[index]} ({amount(weights[index])})" for index in sorted(listed)}
    return counts if len(listed) == len(present) else counts | {None: counted(len(present) - most, "other")}


def short_label(branch: Branch) -> str:
    """Return a branch's label, with a long group of categories cut short."""
    if not isinstance(branch, Categories) or len(branch.column.group_texts(branch.values)) <= MOST_CATEGORIES:
        return branch.label
    first = branch.values[: MOST_CATEGORIES - 2]
    return f"{Categories(branch.column, first).label} and {len(branch.values) - len(first):,} more"


def path_text(tree: Tree, node: int, most: int = MOST_CONDITIONS) -> str:
    """Return the rule that leads to a node: a condition a column, for the `most` columns that were tested last."""
    return path_texts(tree, [node], most)[node]


def path_texts(tree: Tree, nodes: Iterable[int], most: int = MOST_CONDITIONS) -> dict[int, str]:
    """Return `path_text` for each node, reading the path that they share only once."""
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
