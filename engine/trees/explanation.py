"""Why a tree did what it did at one node, worked out again from the training rows."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..encoding import as_frame, label_codes
from ..errors import InputError
from ..kernels import layout
from ..kernels.layout import TIE, Array
from .candidates import Candidate, try_column
from .grower import grow
from .impurity import entropy_of, gini_of
from .routing import RowIndex
from .training import Training
from .tree import Tree

LARGE_NODE = 20_000  # rows; explaining a smaller node is too quick to notice


@dataclass(frozen=True, eq=False)
class Explanation:
    node: int
    n_rows: int
    class_weights: Array
    criterion: str
    drawn: tuple[str, ...]  # the columns looked at, in the order that breaks ties
    candidates: tuple[Candidate, ...]  # those of them that can split these rows
    chosen: Candidate | None
    by_hand: bool
    stop_reason: str | None

    @property
    def entropy(self) -> float:
        return float(entropy_of(self.class_weights))

    @property
    def gini(self) -> float:
        return float(gini_of(self.class_weights))

    @property
    def mean_gain(self) -> float:
        return float(np.mean([candidate.gain for candidate in self.candidates]))

    @property
    def eligible(self) -> tuple[Candidate, ...]:
        """The candidates that may win: under the gain ratio, only those with at least the mean gain."""
        if self.criterion != "gain_ratio" or not self.candidates:
            return self.candidates
        least = self.mean_gain - TIE
        return tuple(candidate for candidate in self.candidates if candidate.gain >= least)

    @property
    def best(self) -> tuple[Candidate, ...]:
        """The eligible candidates with the top score. More than one means a tie, which the first wins."""
        eligible = self.eligible
        top = max((candidate.score(self.criterion) for candidate in eligible), default=0.0)
        return tuple(candidate for candidate in eligible if candidate.score(self.criterion) >= top - TIE)

    def gain_table(self) -> pd.DataFrame:
        figures = ["threshold", "conditional_entropy", "gain", "split_info", "gain_ratio"]
        figures += ["conditional_gini", "gini_gain"] if self.criterion == "gini" else []
        table = {name: np.array([getattr(each, name) for each in self.candidates], dtype=float) for name in figures}
        features = pd.array([each.feature for each in self.candidates], dtype="str")
        chosen = np.array([each is self.chosen for each in self.candidates], dtype=bool)
        return pd.DataFrame({"feature": features, **table, "chosen": chosen})


class Explainer:
    """A tree with its training rows. Making one reads every row; explaining a node then reads that node's alone."""

    def __init__(self, tree: Tree, X: Any, y: Any, sample_weight: Any = None) -> None:
        frame = tree.schema.select(as_frame(X))
        labels = label_codes(y, tree.classes, len(frame))
        if not len(labels) or labels.max() >= len(tree.classes):
            raise _other_rows()
        self.tree = tree
        self.training = Training.prepare(
            tree.schema, frame, labels.astype(np.uint16), len(tree.classes), tree.growth, sample_weight, n_jobs=-1
        )
        self.repeats = self.training.repeats(tree.growth)  # how often each row is in the tree's sample
        self.labels = self.training.labels_for(tree.growth)  # each row's place in `classes`, as the tree saw it
        self._index = RowIndex(tree, frame)
        self._large: dict[int, Explanation] = {}
        self._check_rows()

    def _check_rows(self) -> None:
        tree, training = self.tree, self.training
        n_rows = tree.sum_below(np.bincount(self._index.stops, self.repeats, minlength=len(tree)))
        weights = self.repeats * (training.weights * training.unit if len(training.weights) else 1)
        at_root = np.bincount(self.labels, weights, minlength=len(tree.classes))
        if (n_rows != tree.flat.n_rows).any() or not np.allclose(at_root, tree.class_weights(0), rtol=1e-9, atol=0):
            raise _other_rows()

    def rows_at(self, node: int) -> Array:
        """The positions of the rows of the tree's sample that reach a node, each once."""
        rows = self._index.rows_at(self.tree.check(node))
        return rows[self.repeats[rows] > 0]

    def explain_large_nodes(self) -> None:
        """Work out now the few nodes that would be slow later, so that stepping is as quick on any table."""
        for node in np.flatnonzero(self.tree.flat.n_rows >= LARGE_NODE).tolist():
            self.explain(node)

    def explain(self, node: int) -> Explanation:
        node = self.tree.check(node)
        if node in self._large:
            return self._large[node]
        explanation = self._explain(node)
        if explanation.n_rows >= LARGE_NODE:
            self._large[node] = explanation
        return explanation

    def try_split(self, node: int, feature: str, threshold: float | None = None) -> Candidate | None:
        """What a split of one's own would do at a node. None if it would not part the rows."""
        return self._try(self._entries(node), self.tree.schema.names.index(feature), threshold)

    def _entries(self, node: int) -> Array:
        rows = np.sort(self.rows_at(node))
        entries = np.empty(len(rows), dtype=layout.ENTRY)
        entries["row"], entries["label"], entries["repeats"] = rows, self.labels[rows], self.repeats[rows]
        return entries

    def _try(self, entries: Array, place: int, threshold: float | None = None) -> Candidate | None:
        return try_column(self.training, self.tree.growth, entries, place, self.tree.schema.columns[place], threshold)

    def _drawn(self, entries: Array, turns: tuple[int, ...]) -> list[int]:
        growth = self.tree.growth
        if not growth.n_drawn:
            return list(range(len(self.tree.schema.columns)))
        one_level = len(turns) + 1 if growth.max_depth is None else min(growth.max_depth, len(turns) + 1)
        return grow(self.training, replace(growth, max_depth=one_level), entries, turns).drawn

    def _explain(self, node: int) -> Explanation:
        tree, entries, turns = self.tree, self._entries(node), self.tree.turns(node)
        override = next((each for each in tree.growth.overrides if each.turns == turns), None)
        thresholds = {override.column: override.threshold} if override else {}
        drawn = self._drawn(entries, turns)
        tried = (self._try(entries, place, thresholds.get(place)) for place in drawn)
        candidates = tuple(candidate for candidate in tried if candidate)
        split_on = None if tree.is_leaf(node) else tree.column(node)
        return Explanation(
            node=node,
            n_rows=int(tree.flat.n_rows[node]),
            class_weights=tree.class_weights(node),
            criterion=tree.growth.criterion,
            drawn=tuple(tree.schema.columns[place].name for place in drawn),
            candidates=candidates,
            chosen=next((candidate for candidate in candidates if candidate.column is split_on), None),
            by_hand=override is not None,
            stop_reason=tree.stop_reason(node),
        )


def _other_rows() -> InputError:
    return InputError("These are not the rows that the tree was grown on: pass the same X, y and weights as to fit.")
