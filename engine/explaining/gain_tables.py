"""A node's gain table: each column's best split, the winner, and what was done there."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from ..arrays import Array
from ..criteria import ENTROPY, Criterion
from ..targets import Quantity
from ..trees.routing import find_stops
from ..trees.tree import Tree
from .candidates import Candidate

FIGURES = ("remainder", "gain", "split_impurity", "ratio")  # a candidate's, in the order of `Impurity.columns`


@dataclass(frozen=True, eq=False)
class NodeSample:
    """Some of a node's training rows, with their values of a numeric target."""

    rows: Array  # their positions in the table
    frame: pd.DataFrame
    values: Array
    weights: Array  # a row drawn twice weighs 2
    n_distinct: int  # at the node, whether sampled or not

    @property
    def is_whole(self) -> bool:
        return len(self.rows) == self.n_distinct

    def branches(self, split: Candidate) -> Array:
        """Return the index of the branch that each row takes."""
        return find_stops(split.tree, self.frame).astype(np.int64) - split.children.start

    def cells(self, split: Candidate) -> Array:
        """Return each row's cell in the split's column, as a tree reads it."""
        schema = split.tree.schema
        return split.column.read(self.frame.iloc[:, schema.sources[split.tree.features[split.node]]])


@dataclass(frozen=True, eq=False)
class NodeGains:
    """A node's gain table, and what was done there."""

    tree: Tree
    node: int
    drawn: tuple[str, ...]  # the columns looked at, in the order that breaks ties
    candidates: tuple[Candidate, ...]  # the best split of each of them that can split these rows
    too_small: tuple[str, ...]  # those that could, but for the fewest rows allowed in a leaf
    winner: Candidate | None  # the one that the kernel picks, when no limit or edit overrules it
    chosen: Candidate | None  # one of the candidates, unless its threshold was set by hand
    by_hand: bool
    stop_reason: str | None
    has_rivals: bool  # without the training rows, only the split that was made is known
    sample: NodeSample | None = None  # for a numeric target, if the training rows are known

    @property
    def n_rows(self) -> int:
        return int(self.tree.n_rows[self.node])

    @property
    def criterion(self) -> Criterion:
        return self.tree.criterion

    @cached_property
    def tie(self) -> float:
        return self.tree.tie_at(self.node)

    @property
    def constant(self) -> list[str]:
        """The columns looked at that cannot tell these rows apart."""
        others = {*self.too_small, *(candidate.feature for candidate in self.candidates)}
        return [name for name in self.drawn if name not in others]

    @cached_property
    def splits(self) -> tuple[Candidate, ...]:
        """The candidates and, after its column's own, a split at a threshold that was set by hand."""
        if self.chosen is None or self.chosen in self.candidates:
            return self.candidates
        after = self.candidates.index(self.candidate(self.chosen.feature)) + 1
        return *self.candidates[:after], self.chosen, *self.candidates[after:]

    @property
    def impurity(self) -> float:
        """The node's impurity, by the measure that the criterion uses."""
        return self.tree.impurity_at(self.node, self.criterion.impurity)

    @property
    def charged(self) -> tuple[Candidate, ...]:
        """The splits that pay a forest's category penalty."""
        return tuple(each for each in self.splits if each.charge)

    @property
    def headings(self) -> dict[str, str]:
        """The criterion's headings and, if a column is charged, two more. The last is the score."""
        return self.criterion.headings | ({"charge": "Charge", "net_score": "After charge"} if self.charged else {})

    @property
    def mean_gain(self) -> float:
        return float(np.mean([candidate.net_gain for candidate in self.candidates]))

    @cached_property
    def eligible(self) -> tuple[Candidate, ...]:
        """The candidates that may win: under a ratio, only those with at least the mean gain."""
        if not self.criterion.is_ratio or not self.candidates:
            return self.candidates
        least = self.mean_gain - self.tie
        return tuple(candidate for candidate in self.candidates if candidate.net_gain >= least)

    @cached_property
    def best(self) -> tuple[Candidate, ...]:
        """The winner, then the eligible candidates that tie with it."""
        if self.winner is None:
            return ()
        top, rivals = self.winner.score(self.criterion), (each for each in self.eligible if each is not self.winner)
        return self.winner, *(each for each in rivals if abs(each.score(self.criterion) - top) <= self.tie)

    @property
    def featured(self) -> Candidate | None:
        """The split that was made or, at a leaf, the one that came closest."""
        return self.chosen or self.winner

    def candidate(self, feature: str) -> Candidate:
        return next(candidate for candidate in self.candidates if candidate.feature == feature)

    def given_up(self, candidate: Candidate) -> float:
        """Return the winner's score less a candidate's. It can be negative for one that may not win."""
        shortfall = self.best[0].score(self.criterion) - candidate.score(self.criterion)
        return 0.0 if abs(shortfall) <= self.tie else shortfall

    def gain_table(self) -> pd.DataFrame:
        """Return a row for each split: its figures by entropy, and then those by the criterion's own impurity.

        For a number they are by variance alone. If a column is charged for its many categories, `charge` is what each
        loses from the criterion's gain.
        """
        table = {
            "threshold": pd.Series([each.column.threshold_value(each.threshold) for each in self.splits] or np.empty(0))
        }
        measures = [(ENTROPY, 4), (self.criterion.impurity, 4 if self.criterion.is_ratio else 2)]
        if isinstance(self.tree.target, Quantity):
            table["variance"], measures = np.full(len(self.splits), self.impurity), measures[1:]
        for impurity, n_shown in measures:
            splits = [replace(each, measured_by=impurity) for each in self.splits]
            for name, figure in zip(impurity.columns[:n_shown], FIGURES, strict=False):
                table[name] = np.array([getattr(each, figure) for each in splits], dtype=float)
        if self.charged:
            table["charge"] = np.array([each.charge for each in self.splits])
        features = pd.array([each.feature for each in self.splits], dtype="str")
        chosen = np.array([each is self.chosen for each in self.splits], dtype=bool)
        return pd.DataFrame({"feature": features, **table, "chosen": chosen})
