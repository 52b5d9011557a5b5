"""One row's ballots, and what each rule makes of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import TIE, Array
from ..errors import MAX_TREES, InputError
from ..trees.routing import stops_in_block
from .classifier import ForestClassifier
from .electorate import Electorate
from .voting import RULES, tally, winners


@dataclass(frozen=True, eq=False)
class Ballots:
    """Classes are given by their place in `totals.columns`."""

    votes: Array  # a class for each tree
    says: pd.DataFrame  # trees by rules: how much each tree adds to the class that it votes for
    totals: pd.DataFrame  # rules by classes
    shuffled: Array  # whether each tree learned from shuffled labels

    def winner(self, rule: str) -> int:
        return int(winners(self.totals.loc[[rule]].to_numpy())[0])

    def is_tied(self, rule: str) -> bool:
        totals = self.totals.loc[rule].to_numpy()
        return bool(np.count_nonzero(totals >= totals.max() * (1 - TIE)) > 1)

    def contenders(self, most: int) -> list[int]:
        """Every rule's winner, made up to `most` classes with the next best supported; in class order."""
        won = {self.winner(rule) for rule in self.totals.index}
        support = self.totals.div(self.totals.sum(axis=1), axis=0).sum().to_numpy()
        others = [place for place in np.argsort(-support, kind="stable").tolist() if place not in won]
        others = [place for rank, place in enumerate(others) if support[place] or len(won) + rank < 2]
        return sorted([*won, *others[: max(0, most - len(won))]])


def row_ballots(forest: ForestClassifier, row: Any) -> Ballots:
    """The ballots on a table of one row."""
    electorate = Electorate.of(forest)
    block = electorate.read(row).block()
    votes, shares = [], []
    for tree in electorate.trees:
        [stop] = stops_in_block(tree.flat, block)
        mix = tree.flat.class_weights(int(stop), len(electorate.classes))
        votes.append(int(tree.flat.predictions[stop]))
        shares.append(mix[votes[-1]] / mix.sum())
    return Ballots(
        np.array(votes),
        pd.DataFrame(electorate.weights.T, columns=RULES).assign(soft=shares),
        pd.DataFrame(electorate.totals(block)[:, 0], RULES, electorate.classes),
        np.array([tree.growth.shuffled for tree in electorate.trees]),
    )


def typed_ballots(votes: pd.Series, accuracies: pd.Series, classes: Sequence[str]) -> Ballots:
    """Majority and performance voting among imagined trees, from each one's vote and its accuracy from 0 to 1."""
    if not 1 <= len(votes) <= MAX_TREES:
        raise InputError(f"A vote needs from 1 to {MAX_TREES:,} trees, not {len(votes):,}.")
    tallies = {"majority": tally(votes), "performance": tally(votes, accuracies)}
    totals = pd.DataFrame(tallies, dtype=float).reindex(classes, fill_value=0.0).T
    says = pd.DataFrame({"majority": 1.0, "performance": accuracies.to_numpy(float) + (not accuracies.any())})
    return Ballots(totals.columns.get_indexer(votes), says, totals, np.zeros(len(votes), dtype=bool))
