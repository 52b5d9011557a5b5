"""Levers: the columns that a what-if may change, and which way. Unless they are given, the model suggests them."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, Literal, TypeAlias

import numpy as np

from ...arguments import check_choice
from ...arrays import TIE, Array
from ...encoding import Column, Schema
from ...encoding.ties import FEWEST_ROWS
from ...errors import InputError
from ...models import FittedModel
from ...targets import Classes
from ...trees import SHARES, Tree
from ...wording import quoted

Direction: TypeAlias = Literal["up", "down", "better", "any"]

MOST_SUGGESTED = 10
_MOST_TREES = 25
_FEWEST_ROWS_A_SPLIT = 10  # outside its largest branch
_CHANCE = 12  # the chi-square, for each degree of freedom, that the best of many idle splits may have
_LEAST_SHARE = 0.01  # of the strongest column's evidence
_STEADY = 0.6  # the excess of a number's steps in one direction over those in the other, as a share of both
_UNSTEADY_SHARE = 0.3  # of the strongest column's evidence. A weaker number that has no direction is mostly noise
_LARGE_NODE = 0.02  # of a tree's rows
# Who and where someone is, and how long they have been so. Only whole words of a name count.
_UNCHANGEABLE = re.compile(
    r"\b(age|birth\w*|born|dob|sex|gender|race|ethnic\w*|nationality|native|religion|disab\w+|marital|married"
    r"|senior|dependents|children|tenure|years|emp\w* length|built|addr\w*|zip\w*|postcode|country|neighbou?rhood"
    r"|education|latitude|longitude|id|uid|uuid)\b|^(partner|relationship)$"
)


def directions_for(column: Column) -> tuple[Direction, ...]:
    """A "better" category is one that brings rows nearer to the goal on the whole, and not only in some corner."""
    return ("up", "down", "any") if column.numeric else ("better", "any")


def _words(name: str) -> str:
    """Return `years at company` for `YearsAtCompany`, `years_at_company` or `Years.At.Company`."""
    return " ".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)).lower()


def _evidence(tree: Tree) -> tuple[Array, Array, Array]:
    """Return, by column: its splits' chi-square beyond chance, and the sum of their steps, with and without signs.

    A step is weighted by the rows of both its node and its branch, so that the splits near the root settle a direction.
    """
    n_rows, n_columns = tree.n_rows.astype(float), len(tree.schema.columns)
    children = np.flatnonzero(n_rows[tree.parents] >= 2 * _FEWEST_ROWS_A_SPLIT)
    children = children[children > 0]
    splits, owners = np.unique(tree.parents[children], return_inverse=True)
    above = tree.values(SHARES, splits)[owners]
    steps = tree.values(SHARES, children) - above
    variances = above if isinstance(tree.target, Classes) else tree.variances[splits][owners, None]
    terms = n_rows[children] * (steps**2 / np.where(variances > 0, variances, np.inf)).sum(axis=1)
    largest, rises = np.zeros(len(splits)), np.zeros(len(splits))
    np.maximum.at(largest, owners, n_rows[children])
    rises[owners] = steps[:, -1] * n_rows[children]  # the last child's, which at a threshold has the higher numbers
    excess = np.bincount(owners, terms, len(splits)) - _CHANCE * (tree.n_children[splits] - 1.0)
    excess = excess.clip(0) * (n_rows[splits] - largest >= _FEWEST_ROWS_A_SPLIT)
    features, rises = tree.features[splits], rises * n_rows[splits]
    columns, is_own = tree.schema.sources[features], features < n_columns
    evidence, signed, unsigned = (
        np.bincount(columns, each, n_columns) for each in (excess, rises * is_own, abs(rises))
    )
    return evidence, signed, unsigned


def suggest_levers(model: FittedModel, sign: int = 0) -> dict[str, Direction]:
    """Return the columns that someone could act on and that matter beyond chance, strongest first.

    With a goal's `sign`, each may go only the way that helps on the whole. A table too small to tell, such as a
    lesson's, gets every column.
    """
    schema = model.schema
    every: dict[str, Direction] = dict.fromkeys(schema.names, "any")
    if model.tree.n_rows[0] < FEWEST_ROWS:
        return every
    fixed = {index for index, name in enumerate(schema.names) if _UNCHANGEABLE.search(_words(name))}
    fixed |= {tie.column for tie in schema.ties.ranges if tie.by in fixed}
    evidence, signed, unsigned = np.sum([_evidence(tree) for tree in model.members[:_MOST_TREES]], axis=0)

    def direction(index: int) -> Direction:
        if not sign or (schema.numeric[index] and abs(signed[index]) < _STEADY * unsigned[index]):
            return "any"
        return "better" if not schema.numeric[index] else "up" if signed[index] * sign > 0 else "down"

    def is_strong(index: int) -> bool:
        share = _UNSTEADY_SHARE if sign and direction(index) == "any" else _LEAST_SHARE
        return bool(evidence[index] > max(TIE, share * evidence[free[0]]))

    free = [index for index in np.lexsort((-unsigned, -evidence)).tolist() if index not in fixed and unsigned[index]]
    chosen = list(filter(is_strong, free)) or free
    levers = {schema.names[index]: direction(index) for index in chosen[:MOST_SUGGESTED]}
    return levers or {name: every[name] for index, name in enumerate(schema.names) if index not in fixed} or every


def category_scores(trees: Sequence[Tree], index: int) -> dict[Any, float]:
    """Return how far each of a column's categories raises the last output, over the large splits of some trees."""
    scores: dict[Any, float] = defaultdict(float)
    for tree in trees[:_MOST_TREES]:
        is_large = tree.n_rows >= _LARGE_NODE * tree.n_rows[0]
        for node in np.flatnonzero((tree.features == index) & ~tree.leaves & is_large).tolist():
            above, *below = tree.values(SHARES, [node, *tree.children(node)])[:, -1].tolist()
            for branch, value in zip(tree.branches(node), below, strict=True):
                for category in getattr(branch, "values", ()):
                    scores[category] += (value - above) * float(tree.n_rows[node]) ** 2
    return scores


def read_levers(schema: Schema, levers: Any, unused: Collection[Any] = ()) -> dict[int, Direction]:
    """Return directions by column, from a mapping or from names alone. Columns in `unused` are passed over."""
    if not isinstance(levers, Iterable):
        raise InputError(f"levers must be columns' names, or a dict such as {{'Income': 'up'}}, not {levers!r}.")
    if not isinstance(levers, Mapping):
        levers = dict.fromkeys([levers] if isinstance(levers, str) else levers, "any")
    directions = {}
    for name in (name for name in levers if name not in unused):
        index = schema.index(name)
        check_choice(f"The direction of {quoted(name)}", levers[name], directions_for(schema.columns[index]))
        directions[index] = levers[name]
    return directions
