"""Levers: the columns that a what-if may change, and which way. Unless they are given, the model suggests them."""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import Any, Literal, TypeAlias, get_args

import numpy as np

from ...arrays import TIE, Array
from ...checks import check_choice
from ...encoding import Schema
from ...encoding.ties import FEWEST_ROWS
from ...errors import InputError
from ...models import FittedModel
from ...targets import Classes
from ...trees import SHARES, Tree
from ...wording import quoted

Direction: TypeAlias = Literal["up", "down", "any"]
DIRECTIONS: tuple[Direction, ...] = get_args(Direction)

MOST_SUGGESTED = 10
_MOST_TREES = 25
_FEWEST_ROWS_A_SPLIT = 10  # outside its largest branch
_CHANCE = 12  # the chi-square, for each degree of freedom, that the best of many idle splits may have
_LEAST_SHARE = 0.01  # of the strongest column's evidence
_STEADY = 0.5  # the excess of the evidence for one direction over that for the other, as a share of both
# Who someone is, and how long they have been so. Only whole words of a name count.
_UNCHANGEABLE = re.compile(
    r"\b(age|birth\w*|born|dob|sex|gender|race|ethnic\w*|nationality|native|religion|disab\w+|marital|married"
    r"|senior|dependents|children|tenure|years|built)\b|^(partner|relationship)$"
)


def _words(name: str) -> str:
    """Return `years at company` for `YearsAtCompany`, `years_at_company` or `Years.At.Company`."""
    return " ".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)).lower()


def _evidence(tree: Tree) -> tuple[Array, Array]:
    """Return, by column, its splits' chi-square beyond chance; and the same, signed by what higher numbers do."""
    n_rows, n_columns = tree.n_rows.astype(float), len(tree.schema.columns)
    children = np.flatnonzero(n_rows[tree.parents] >= 2 * _FEWEST_ROWS_A_SPLIT)
    children = children[children > 0]
    splits, owners = np.unique(tree.parents[children], return_inverse=True)
    above = tree.values(SHARES, splits)[owners]
    steps = tree.values(SHARES, children) - above
    variances = above if isinstance(tree.target, Classes) else tree.variances[splits][owners, None]
    terms = n_rows[children] * (steps**2 / np.where(variances > 0, variances, np.inf)).sum(axis=1)
    largest, last_step = np.zeros(len(splits)), np.zeros(len(splits))
    np.maximum.at(largest, owners, n_rows[children])
    last_step[owners] = steps[:, -1]  # the last child's, which at a threshold has the higher numbers
    excess = np.bincount(owners, terms, len(splits)) - _CHANCE * (tree.n_children[splits] - 1.0)
    excess = excess.clip(0) * (n_rows[splits] - largest >= _FEWEST_ROWS_A_SPLIT)
    features = tree.features[splits]
    signs = np.sign(last_step) * (features < n_columns)
    columns = tree.schema.sources[features]
    return np.bincount(columns, excess, n_columns), np.bincount(columns, excess * signs, n_columns)


def suggest_levers(model: FittedModel, sign: int = 0) -> dict[str, Direction]:
    """Return the columns that someone could act on and that matter beyond chance, strongest first.

    With a goal's `sign`, a number that steadily moves the answer one way may go only in the direction that helps.
    A table too small to tell, such as a lesson's, gets every column.
    """
    schema, every = model.schema, dict[str, Direction].fromkeys(model.schema.names, "any")
    if model.tree.n_rows[0] < FEWEST_ROWS:
        return every
    fixed = {index for index, name in enumerate(schema.names) if _UNCHANGEABLE.search(_words(name))}
    fixed |= {tie.column for tie in schema.ties.ranges if tie.by in fixed}
    evidence, signed = np.sum([_evidence(tree) for tree in model.members[:_MOST_TREES]], axis=0)
    free = [index for index in np.argsort(-evidence, kind="stable").tolist() if index not in fixed]
    strong = [index for index in free if evidence[index] > max(TIE, _LEAST_SHARE * evidence[free[0]])]
    levers: dict[str, Direction] = {}
    for index in strong[:MOST_SUGGESTED]:
        is_steady = sign and schema.numeric[index] and abs(signed[index]) >= _STEADY * evidence[index]
        levers[schema.names[index]] = "any" if not is_steady else "up" if signed[index] * sign > 0 else "down"
    return levers or {schema.names[index]: "any" for index in free} or every


def read_levers(schema: Schema, levers: Any, unused: Collection[Any] = ()) -> dict[int, Direction]:
    """Return directions by column, from a mapping or from names alone. Columns in `unused` are passed over."""
    if not isinstance(levers, Iterable):
        raise InputError(f"levers must be columns' names, or a dict such as {{'Income': 'up'}}, not {levers!r}.")
    if not isinstance(levers, Mapping):
        levers = dict.fromkeys([levers] if isinstance(levers, str) else levers, "any")
    directions = {}
    for name in (name for name in levers if name not in unused):
        index = schema.index(name)
        check_choice(f"The direction of {quoted(name)}", levers[name], DIRECTIONS)
        if levers[name] != "any" and not schema.numeric[index]:
            raise InputError(f"{quoted(name)} holds categories, which have no up or down: give it 'any'.")
        directions[index] = levers[name]
    return directions
