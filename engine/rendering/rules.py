"""A tree as rules: what a row must satisfy to reach a node, with one condition a column."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ..encoding import Column
from ..targets import Target
from ..trees.branches import Branch, Categories
from ..trees.tree import Tree

ALWAYS = "always"


@dataclass(frozen=True)
class Among:
    """The categories that every test of a column has let through."""

    branch: Categories

    @cached_property
    def text(self) -> str:
        column, values = self.branch.column, self.branch.values
        return f"{column.name} is missing" if values == (None,) else column.among_text(values)


@dataclass(frozen=True)
class Span:
    """The numbers that every test of a column has let through: above `low`, and up to `high`."""

    column: Column
    low: float = -math.inf
    high: float = math.inf
    takes_missing: bool = True
    saw_missing: bool = False

    @cached_property
    def text(self) -> str:
        feature = self.column.name
        if self.low >= self.high:
            return f"{feature} is missing"
        match math.isfinite(self.low), math.isfinite(self.high):
            case True, True:
                text = self.column.span_text(self.low, self.high)
            case True, False:
                text = f"{feature} {self.column.side_text(self.low, above=True)}"
            case False, True:
                text = f"{feature} {self.column.side_text(self.high, above=False)}"
            case _:
                return f"{feature} is not missing"
        return f"({text} or missing)" if self.takes_missing and self.saw_missing else text


Conditions = dict[str, Among | Span]


def narrowed(conditions: Conditions, branch: Branch) -> Conditions:
    """Return the conditions after one more branch."""
    if isinstance(branch, Categories):
        # A split names only categories that reached it, so the latest test of a column implies the earlier ones.
        return conditions | {branch.feature: Among(branch)}
    before = conditions.get(branch.feature)
    span = before if isinstance(before, Span) else Span(branch.column)
    low, high = (branch.threshold, math.inf) if branch.above else (-math.inf, branch.threshold)
    missing = span.takes_missing and branch.takes_missing, span.saw_missing or branch.saw_missing
    return conditions | {branch.feature: Span(branch.column, max(span.low, low), min(span.high, high), *missing)}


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


def rules(tree: Tree, target: Target | None = None) -> pd.DataFrame:
    """A row a leaf, from left to right: node, rule, support (its training rows), prediction, and that class's share.

    For a number, the prediction is the mean, and `std` takes the share's place.
    """
    leaves, texts = zip(*_leaf_rules(tree), strict=True)
    nodes = np.array(leaves)
    answers = tree.answers(target)[nodes]
    table = pd.DataFrame(
        {"node": nodes, "rule": pd.array(texts, "str"), "support": tree.n_rows[nodes].astype(np.int64)}
    )
    return table.assign(prediction=tree.target.decode(answers), **tree.certainty(nodes, answers))


def node_table(tree: Tree) -> pd.DataFrame:
    """A row a node, breadth first."""
    splits = np.flatnonzero(~tree.leaves).tolist()
    features = np.array([*tree.schema.feature_names, None], dtype=object)[tree.features]
    impurity = tree.target.impurity
    return pd.DataFrame(
        {
            "node": np.arange(len(tree)),
            "parent": tree.parents,
            "depth": tree.depths,
            "branch": pd.array([None, *(each.label for node in splits for each in tree.branches(node))], "str"),
            "feature": pd.array(features, "str"),
            "n_rows": tree.n_rows.astype(np.int64),
            impurity.word: tree.impurities(impurity),
            "prediction": tree.target.decode(tree.answers()),
            "stop_reason": pd.array(tree.stop_reasons, "str"),
        }
    )
