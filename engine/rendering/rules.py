"""A tree as rules: what a row must satisfy to reach a node, with one condition a column."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ..trees.branches import Branch, Categories, category_text, number_text
from ..trees.decision import Cutoff, node_answers
from ..trees.tree import Tree

ALWAYS = "always"


@dataclass(frozen=True)
class Among:
    """The categories that every test of a column has let through."""

    branch: Categories

    @cached_property
    def text(self) -> str:
        feature, values = self.branch.feature, self.branch.values
        if values == (None,):
            return f"{feature} is missing"
        return (
            f"{feature} = {category_text(values[0])}" if len(values) == 1 else f"{feature} in {{{self.branch.label}}}"
        )


@dataclass(frozen=True)
class Span:
    """The numbers that every test of a column has let through: above `low`, and up to `high`."""

    feature: str
    low: float = -math.inf
    high: float = math.inf
    takes_missing: bool = True
    saw_missing: bool = False

    @cached_property
    def text(self) -> str:
        if self.low >= self.high:
            return f"{self.feature} is missing"
        low, high = number_text(self.low), number_text(self.high)
        match math.isfinite(self.low), math.isfinite(self.high):
            case True, True:
                text = f"{low} < {self.feature} ≤ {high}"
            case True, False:
                text = f"{self.feature} > {low}"
            case False, True:
                text = f"{self.feature} ≤ {high}"
            case _:
                return f"{self.feature} is not missing"
        return f"({text} or missing)" if self.takes_missing and self.saw_missing else text


Conditions = dict[str, Among | Span]


def narrowed(conditions: Conditions, branch: Branch) -> Conditions:
    """Return the conditions after one more branch."""
    if isinstance(branch, Categories):
        # A split names only categories that reached it, so the latest test of a column implies the earlier ones.
        return conditions | {branch.feature: Among(branch)}
    before = conditions.get(branch.feature)
    span = before if isinstance(before, Span) else Span(branch.feature)
    low, high = (branch.threshold, math.inf) if branch.above else (-math.inf, branch.threshold)
    missing = span.takes_missing and branch.takes_missing, span.saw_missing or branch.saw_missing
    return conditions | {branch.feature: Span(branch.feature, max(span.low, low), min(span.high, high), *missing)}


def merged(branches: Iterable[Branch]) -> list[str]:
    """The branches of a path as conditions in words, one a column, in the order in which the columns were met."""
    conditions: Conditions = {}
    for branch in branches:
        conditions = narrowed(conditions, branch)
    return [condition.text for condition in conditions.values()]


def rule_text(tree: Tree, node: int) -> str:
    """Such as `Outlook = Sunny and 70 < Humidity ≤ 85`."""
    return " and ".join(merged(tree.conditions(node))) or ALWAYS


def _leaf_rules(tree: Tree) -> Iterator[tuple[int, str]]:
    waiting: list[tuple[int, Conditions]] = [(0, {})]
    while waiting:
        node, conditions = waiting.pop()
        if tree.is_leaf(node):
            yield node, " and ".join(condition.text for condition in conditions.values()) or ALWAYS
        else:
            below = zip(tree.children(node), tree.branches(node), strict=True)
            waiting += reversed([(child, narrowed(conditions, branch)) for child, branch in below])


def rules(tree: Tree, cutoff: Cutoff | None = None) -> pd.DataFrame:
    """A row a leaf, from left to right: node, rule, support (its training rows), prediction, and that class's share."""
    leaves, texts = zip(*_leaf_rules(tree), strict=True)
    nodes, (places, shares) = np.array(leaves), node_answers(tree, cutoff)
    return pd.DataFrame(
        {
            "node": nodes,
            "rule": pd.array(texts, "str"),
            "support": tree.n_rows[nodes].astype(np.int64),
            "prediction": tree.classes[places[nodes]],
            "share": shares[nodes],
        }
    )
