"""Why a tree did what it did at one node, worked out again from the training rows."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import TIE, Array
from ..criteria import Criterion
from ..encoding import as_frame, label_codes
from ..errors import InputError
from ..trees.grower import grow
from ..trees.routing import RowIndex
from ..trees.settings import Override
from ..trees.training import Training, list_entries
from ..trees.tree import Tree
from .candidates import Candidate, try_column
from .thresholds import NumericCells, ThresholdCurve, midpoints, spread, trace

LARGE_NODE = 20_000  # rows; explaining a smaller node is too quick to notice


@dataclass(frozen=True, eq=False)
class NodeGains:
    """A node's gain table, and what was done there."""

    node: int
    n_rows: int
    class_weights: Array
    criterion: Criterion
    drawn: tuple[str, ...]  # the columns looked at, in the order that breaks ties
    candidates: tuple[Candidate, ...]  # the best split of each of them that can split these rows
    too_small: tuple[str, ...]  # those that could, but for the fewest rows allowed in a leaf
    chosen: Candidate | None  # one of the candidates, unless its threshold was set by hand
    by_hand: bool
    stop_reason: str | None
    has_rivals: bool  # without the training rows, only the split that was made is known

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
        return float(self.criterion.impurity.of(self.class_weights))

    @property
    def mean_gain(self) -> float:
        return float(np.mean([candidate.gain for candidate in self.candidates]))

    @cached_property
    def eligible(self) -> tuple[Candidate, ...]:
        """The candidates that may win: under the gain ratio, only those with at least the mean gain."""
        if not self.criterion.is_ratio or not self.candidates:
            return self.candidates
        least = self.mean_gain - TIE
        return tuple(candidate for candidate in self.candidates if candidate.gain >= least)

    @cached_property
    def best(self) -> tuple[Candidate, ...]:
        """The eligible candidates with the top score. More than one means a tie, which the first wins."""
        eligible = self.eligible
        top = max((candidate.score(self.criterion) for candidate in eligible), default=0.0)
        return tuple(candidate for candidate in eligible if candidate.score(self.criterion) >= top - TIE)

    @property
    def featured(self) -> Candidate | None:
        """The split that was made or, at a leaf, the one that came closest."""
        return self.chosen or next(iter(self.best), None)

    def candidate(self, feature: str) -> Candidate:
        return next(candidate for candidate in self.candidates if candidate.feature == feature)

    def given_up(self, candidate: Candidate) -> float:
        """How far a candidate's score falls short of the winner's. It is negative for one that may not win."""
        shortfall = self.best[0].score(self.criterion) - candidate.score(self.criterion)
        return 0.0 if abs(shortfall) <= TIE else shortfall

    def gain_table(self) -> pd.DataFrame:
        figures = ["threshold", "conditional_entropy", "gain", "split_info", "gain_ratio"]
        figures += [name for name in self.criterion.headings if name not in figures]
        table = {name: np.array([getattr(each, name) for each in self.splits], dtype=float) for name in figures}
        features = pd.array([each.feature for each in self.splits], dtype="str")
        chosen = np.array([each is self.chosen for each in self.splits], dtype=bool)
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
        self._frame = frame
        self._sampled = np.flatnonzero(self.repeats)
        self._index = RowIndex(tree, frame if len(self._sampled) == len(frame) else frame.iloc[self._sampled])
        self._latest: NodeGains | None = None
        self._large: dict[int, NodeGains] = {}
        self._large_curves: dict[tuple[int, Candidate], ThresholdCurve] = {}
        self._check_rows()

    def _check_rows(self) -> None:
        tree = self.tree
        n_rows = tree.sum_below(np.bincount(self._index.stops, self.repeats[self._sampled], minlength=len(tree)))
        at_root = np.bincount(self.labels[self._sampled], self._weights(self._sampled), minlength=len(tree.classes))
        if (n_rows != tree.n_rows).any() or not np.allclose(at_root, tree.class_weights(0), rtol=1e-9, atol=0):
            raise _other_rows()

    def _weights(self, rows: Array) -> Array:
        training = self.training
        return self.repeats[rows] * (training.weights[rows] * training.unit if len(training.weights) else 1.0)

    def rows_at(self, node: int, most: int | None = None) -> Array:
        """The positions of the rows of the tree's sample that reach a node, each once; or a spread of them."""
        return np.sort(self._sampled[spread(self._index.rows_at(self.tree.check(node)), most)])

    def n_distinct(self, node: int) -> int:
        """The number of rows at a node, with a row that was drawn several times counted once."""
        return len(self._index.rows_at(self.tree.check(node)))

    def explain_large_nodes(self) -> None:
        """Work out now the few nodes that would be slow later, so that stepping is as quick on any table."""
        for node in np.flatnonzero(self.tree.n_rows >= LARGE_NODE).tolist():
            gains = self.explain(node)
            if gains.featured and gains.featured.column.numeric:
                self.threshold_curve(node, gains.featured)

    def threshold_curve(self, node: int, candidate: Candidate) -> ThresholdCurve:
        """Gain against threshold, for one of a node's numeric candidates."""
        key = node, candidate
        if key in self._large_curves:
            return self._large_curves[key]
        rows, place = self.rows_at(node), self.tree.schema.names.index(candidate.feature)
        values = candidate.column.read(self._frame.iloc[:, place].iloc[rows])
        numbers = NumericCells(
            values, self.labels[rows], self._weights(rows), self.repeats[rows], len(self.tree.classes)
        )
        curve = trace(numbers, midpoints(self.training.codes, place, rows), candidate.threshold, self.tree.growth)
        if self.tree.n_rows[node] >= LARGE_NODE:
            self._large_curves[key] = curve
        return curve

    def unpruned(self) -> Tree:
        """The tree as it was before pruning."""
        tree = self.tree
        if "pruned" not in tree.stop_reasons:
            return tree
        return replace(tree, flat=grow(self.training, tree.growth, self._entries(0)).arrays)

    def explain(self, node: int) -> NodeGains:
        node = self.tree.check(node)
        if node in self._large:
            return self._large[node]
        gains = self._latest
        if gains is None or gains.node != node:
            gains = self._latest = self._explain(node)
        if gains.n_rows >= LARGE_NODE:
            self._large[node] = gains
        return gains

    def _entries(self, node: int) -> Array:
        return list_entries(self.rows_at(node), self.repeats, self.labels)

    def _drawn(self, entries: Array, turns: tuple[int, ...]) -> list[int]:
        growth = self.tree.growth
        if not growth.n_drawn:
            return list(range(len(self.tree.schema.columns)))
        one_level = len(turns) + 1 if growth.max_depth is None else min(growth.max_depth, len(turns) + 1)
        return grow(self.training, replace(growth, max_depth=one_level), entries, turns).drawn

    def _explain(self, node: int) -> NodeGains:
        tree, entries, names = self.tree, self._entries(node), self.tree.schema.names
        growth, override = tree.growth, _override_at(tree, node)
        drawn = self._drawn(entries, tree.turns(node))
        tried = {place: try_column(self.training, growth, entries, place) for place in drawn}
        too_small = []
        if growth.min_samples_leaf > 1:
            unlimited = replace(growth, min_samples_leaf=1)
            failed = (place for place in drawn if tried[place] is None)
            too_small = [names[place] for place in failed if try_column(self.training, unlimited, entries, place)]

        chosen = None if tree.is_leaf(node) else tried[names.index(tree.column(node).name)]
        if chosen and override and override.column is not None and override.threshold not in (None, chosen.threshold):
            chosen = try_column(self.training, growth, entries, override.column, override.threshold)
        return replace(
            recorded_gains(tree, node),
            drawn=tuple(names[place] for place in drawn),
            candidates=tuple(filter(None, tried.values())),
            too_small=tuple(too_small),
            chosen=chosen,
            has_rivals=True,
        )


def recorded_gains(tree: Tree, node: int) -> NodeGains:
    """Return what a tree itself records of a node, without its training rows: the split that was made, alone."""
    chosen = None if tree.is_leaf(node) else Candidate(tree, node)
    return NodeGains(
        node=node,
        n_rows=int(tree.n_rows[node]),
        class_weights=tree.class_weights(node),
        criterion=tree.criterion,
        drawn=(chosen.feature,) if chosen else (),
        candidates=(chosen,) if chosen else (),
        too_small=(),
        chosen=chosen,
        by_hand=_override_at(tree, node) is not None,
        stop_reason=tree.stop_reason(node),
        has_rivals=False,
    )


def _override_at(tree: Tree, node: int) -> Override | None:
    turns = tree.turns(node) if tree.growth.overrides else None
    return next((each for each in tree.growth.overrides if each.turns == turns), None)


def _other_rows() -> InputError:
    return InputError("These are not the rows that the tree was grown on: pass the same X, y and weights as to fit.")
