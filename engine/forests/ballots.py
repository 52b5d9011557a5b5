"""One row's ballots, and what each rule makes of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import TIE, Array
from ..errors import MAX_TREES, InputError
from ..trees import Cutoff, winners
from ..voting import MAJORITY, PERFORMANCE, VOTING_RULES
from .aggregation import Aggregator, as_shares
from .by_hand import tally
from .classifier import ForestClassifier
from .members import shuffled_trees


@dataclass(frozen=True, eq=False)
class Ballots:
    """Each tree's vote on one row, and each rule's totals. Classes are given by their place in `totals.columns`."""

    votes: Array  # a class for each tree
    weights: pd.DataFrame  # trees by rules: how much each tree adds to the class that it votes for
    totals: pd.DataFrame  # rules by classes
    shuffled: Array  # whether each tree learned from shuffled labels
    stops: Array | None = None  # the node at which the row stops in each tree; None for imagined trees
    cutoff: Cutoff | None = None

    @property
    def shares(self) -> pd.DataFrame:
        """Rules by classes: each class's share of the vote."""
        return pd.DataFrame(as_shares(self.totals.to_numpy()), self.totals.index, self.totals.columns)

    def winner(self, rule: str) -> int:
        return int(winners(self.totals.loc[[rule]].to_numpy(), self.cutoff)[0])

    def is_tied(self, rule: str) -> bool:
        """Whether the winner won only by coming first among the classes."""
        totals, winner = self.totals.loc[rule].to_numpy(), self.winner(rule)
        if self.cutoff and winner == self.cutoff.place:
            return False
        rivals = np.delete(totals, self.cutoff.place) if self.cutoff else totals
        return bool(np.count_nonzero(rivals >= totals[winner] * (1 - TIE)) > 1)

    def contenders(self, most: int) -> list[int]:
        """Every rule's winner, made up to `most` classes with the next best supported; in class order."""
        won = {self.winner(rule) for rule in self.totals.index}
        support = self.shares.sum().to_numpy()
        others = [place for place in np.argsort(-support, kind="stable").tolist() if place not in won]
        others = [place for rank, place in enumerate(others) if support[place] or len(won) + rank < 2]
        return sorted([*won, *others[: max(0, most - len(won))]])


def row_ballots(forest: ForestClassifier, row: Any) -> Ballots:
    """The ballots on a table of one row."""
    aggregator, rules = Aggregator.of(forest), list(VOTING_RULES)
    trees, block = aggregator.ensemble.trees, aggregator.read(row).block()
    stops = aggregator.ensemble.stops(block)
    votes = np.array([int(tree.predictions[stop]) for tree, [stop] in zip(trees, stops, strict=True)])
    values = {
        kind: [tree.values(kind, stop)[0, vote] for tree, stop, vote in zip(trees, stops, votes, strict=True)]
        for kind in set(aggregator.values)
    }
    return Ballots(
        votes,
        pd.DataFrame((aggregator.weights * [values[kind] for kind in aggregator.values]).T, columns=rules),
        pd.DataFrame(aggregator.totals(block)[:, 0], rules, aggregator.classes),
        shuffled_trees(forest),
        stops[:, 0],
        aggregator.cutoff,
    )


def typed_ballots(votes: pd.Series, accuracies: pd.Series, classes: Sequence[str]) -> Ballots:
    """Majority and performance voting among imagined trees, from each one's vote and its accuracy from 0 to 1."""
    if not 1 <= len(votes) <= MAX_TREES:
        raise InputError(f"A vote needs from 1 to {MAX_TREES:,} trees, not {len(votes):,}.")
    tallies = {MAJORITY.name: tally(votes), PERFORMANCE.name: tally(votes, accuracies)}
    totals = pd.DataFrame(tallies, dtype=float).reindex(classes, fill_value=0.0).T
    equal = np.ones(len(votes))
    earned = accuracies.to_numpy(float) if accuracies.any() else equal
    weights = pd.DataFrame({MAJORITY.name: equal, PERFORMANCE.name: earned})
    return Ballots(totals.columns.get_indexer(votes), weights, totals, np.zeros(len(votes), dtype=bool))
