"""One row's ballots and what each rule makes of them, from a forest's trees or from votes typed by hand."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array
from ..encoding import NumberColumn, Schema
from ..errors import MAX_CLASSES, MAX_TREES, InputError
from ..targets import Classes, Quantity, Target
from ..trees import VOTES, Block, Ensemble
from ..trees.tree import single_leaf
from ..voting import MAJORITY, PERFORMANCE
from ..wording import named
from .members import shuffled_trees
from .predictor import Estimates, Predictor, totals_of

_LEAF_SCHEMA = Schema((NumberColumn("unused"),), named=False)


@dataclass(frozen=True, eq=False)
class Ballots:
    """Each tree's vote on one row, and each rule's totals. A class is given by its index in `totals.columns`."""

    target: Classes
    votes: Array  # a class for each tree
    weights: pd.DataFrame  # the voting trees, by index, and rules: what each adds to the class that it votes for
    totals: pd.DataFrame  # rules by classes
    shuffled: Array  # whether each tree learned from shuffled labels
    stops: Array | None = None  # the node at which the row stops in each tree; None for imagined trees
    targets: Mapping[str, Any] = field(default_factory=dict)  # of the rules that have cut-offs of their own

    def target_of(self, rule: str) -> Classes:
        target: Classes = self.targets.get(rule, self.target)
        return target

    @property
    def shares(self) -> pd.DataFrame:
        """Rules by classes: each class's share of the vote."""
        return pd.DataFrame(self.target.outputs(self.totals.to_numpy()), self.totals.index, self.totals.columns)

    def winner(self, rule: str) -> int:
        return int(self.target_of(rule).answer(self.totals.loc[rule].to_numpy()))

    def is_tied(self, rule: str) -> bool:
        """Whether the winner won only by coming first among the classes."""
        return bool(self.target_of(rule).is_tied(self.totals.loc[rule].to_numpy()))

    def contenders(self, most: int, rule: str | None = None) -> list[int]:
        """Every rule's winner, or one's, made up to `most` classes with the next best supported; in class order."""
        rules = [rule] if rule else self.totals.index
        won = {self.winner(each) for each in rules}
        support = self.shares.loc[rules].sum().to_numpy()
        others = [index for index in np.argsort(-support, kind="stable").tolist() if index not in won]
        others = [index for rank, index in enumerate(others) if support[index] or len(won) + rank < 2]
        return sorted([*won, *others[: max(0, most - len(won))]])


@dataclass(frozen=True, eq=False)
class NumberBallots:
    """Each tree's answer to one row, and the estimate that each rule makes of them."""

    target: Quantity
    answers: pd.DataFrame  # the voting trees, by index, and rules
    weights: pd.DataFrame  # the same
    parts: pd.DataFrame  # rules by the fields of `Estimates`
    is_corrected: bool
    shuffled: Array
    stops: Array


def member_weights(forest: Predictor) -> Array:
    """Return the weights of the trees that vote. A number's are in its units, so they are scaled to average 1."""
    weights = forest.weights[: len(forest.model.members)]
    return weights if isinstance(forest.target, Classes) else np.asarray(weights / weights.mean())


def row_ballots(
    forest: Predictor, row: Any, voters: Array | None = None, targets: Mapping[str, Target] | None = None
) -> Ballots | NumberBallots:
    """The ballots on a table of one row, from every tree or from those that the mask `voters` marks.

    `targets` gives rules cut-offs of their own.
    """
    voters = np.ones(len(forest.weights), dtype=bool) if voters is None else voters
    if isinstance(forest.target, Quantity):
        return _number_ballots(forest, forest.read_row(row), voters)
    return _class_ballots(forest, forest.read_row(row), voters, targets or {})


def _number_ballots(forest: Predictor, block: Block, voters: Array) -> NumberBallots:
    by_rule, members = forest.under_each_rule(), forest.model.members
    stops, votes = forest.model.ensemble.stops(block)[: len(members), 0], voters[: len(members)]
    values = {
        table: [tree.values(table, stop)[0, 0] for tree, stop in zip(members, stops, strict=True)]
        for table in {each.values for each in by_rule.values()}
    }
    answers = pd.DataFrame({name: values[each.values] for name, each in by_rule.items()})
    weights = pd.DataFrame({name: member_weights(each) for name, each in by_rule.items()})
    estimates = [np.concatenate(each.estimates_in(block, voters[:, None].copy())) for each in by_rule.values()]
    parts, is_corrected = pd.DataFrame(estimates, list(by_rule), Estimates._fields), len(voters) > len(members)
    shuffled = shuffled_trees(forest.model)[votes]
    return NumberBallots(forest.quantity, answers[votes], weights[votes], parts, is_corrected, shuffled, stops[votes])


def _class_ballots(forest: Predictor, block: Block, voters: Array, targets: Mapping[str, Target]) -> Ballots:
    by_rule, trees, target = forest.under_each_rule(), forest.model.trees, forest.classes
    stops = forest.model.ensemble.stops(block)[:, 0]
    votes = np.array([int(tree.predictions[stop]) for tree, stop in zip(trees, stops, strict=True)])
    values = {
        table: [tree.values(table, stop)[0, vote] for tree, stop, vote in zip(trees, stops, votes, strict=True)]
        for table in {each.values for each in by_rule.values()}
    }
    weights = pd.DataFrame({name: each.weights * values[each.values] for name, each in by_rule.items()})
    sums = totals_of(by_rule.values(), block, asked=voters[:, None].copy())[:, 0]
    totals, shuffled = pd.DataFrame(sums, list(by_rule), target.labels), shuffled_trees(forest.model)
    return Ballots(target, votes[voters], weights[voters], totals, shuffled[voters], stops[voters], targets)


def typed_ballots(votes: pd.Series, accuracies: pd.Series, classes: Sequence[str]) -> Ballots:
    """Majority and performance voting among imagined trees, from each one's vote and its accuracy from 0 to 1."""
    if not 1 <= len(votes) <= MAX_TREES:
        raise InputError(f"A vote needs from 1 to {MAX_TREES:,} trees, not {len(votes):,}.")
    _check_votes(votes)
    target = Classes(np.array(classes, dtype=object))
    codes = target.encode(votes, len(votes))
    weights = pd.DataFrame({MAJORITY.name: 1.0, PERFORMANCE.name: _checked_weights(accuracies, len(votes))})
    totals = pd.DataFrame(_add_up(target, codes, weights.to_numpy().T), weights.columns, classes)
    return Ballots(target, codes, weights, totals, np.zeros(len(votes), dtype=bool))


def tally(votes: Any, weights: Any = None) -> pd.Series:
    """The total vote for each class, in class order, so that `idxmax()` breaks a tie as a forest does."""
    codes, classes = pd.factorize(_check_votes(pd.Series(votes)), sort=True)
    if len(classes) > MAX_CLASSES:
        raise InputError(f"The votes name {len(classes):,} classes, and the limit is {MAX_CLASSES:,}.")
    counts = np.ones(len(codes)) if weights is None else _checked_weights(weights, len(codes))
    totals, target = np.empty(0), Classes(np.asarray(classes))
    if len(codes):
        [totals] = _add_up(target, codes, counts[None])
        totals[target.leaders(totals)] = totals.max()  # rounding noise must not settle a tie
    return pd.Series(totals, classes.rename("class"), np.int64 if weights is None else float, "votes")


def _add_up(target: Classes, votes: Array, weights: Array) -> Array:
    """Return totals for each row of weights. A vote is cast by a tree of one leaf, so it counts as a forest's does."""
    if votes.max() >= len(target):
        raise InputError(f"Each vote must be for one of {named(target.labels)}.")
    leaves = [single_leaf(_LEAF_SCHEMA, target, index) for index in range(len(target))]
    ensemble = Ensemble([leaves[vote] for vote in votes])
    return np.asarray(ensemble.totals(ensemble.read([[0]]).block(), [VOTES] * len(weights), weights)[:, 0])


def _check_votes(votes: pd.Series) -> pd.Series:
    if votes.isna().any():
        raise InputError(f"Vote {int(votes.isna().argmax()) + 1} is missing: give each tree a class.")
    return votes


def _checked_weights(weights: Any, n_votes: int) -> Array:
    """Weights that are all zero become equal."""
    numbers = pd.to_numeric(pd.Series(weights), errors="coerce").to_numpy(float, na_value=np.nan)
    if len(numbers) != n_votes:
        raise InputError(f"There are {n_votes:,} votes but {len(numbers):,} weights.")
    if (bad := ~np.isfinite(numbers) | (numbers < 0)).any():
        raise InputError(f"Weight {int(bad.argmax()) + 1} must be a number of 0 or more.")
    return np.asarray(numbers if numbers.any() else numbers + 1)
