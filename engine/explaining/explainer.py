"""Work out a node's gain table, by running the growing kernel again on the training rows that reach it."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..arrays import Array
from ..encoding import as_frame
from ..errors import InputError
from ..splitters import AT_RANDOM, Splitter
from ..targets import Quantity
from ..trees import Tree
from ..trees.grower import grow
from ..trees.routing import RowIndex
from ..trees.settings import Override
from ..trees.training import Training, list_entries
from .candidates import Candidate, try_column
from .gain_tables import NodeGains, NodeSample
from .thresholds import NumericCells, ThresholdCurve, evenly_spaced, midpoints, trace_curve

LARGE_NODE = 20_000  # rows; explaining a smaller node is too quick to notice
MOST_SAMPLED = 300  # of a node's rows, to be plotted


class Explainer:
    """A tree with its training rows. Making one reads every row; explaining a node then reads that node's alone."""

    def __init__(self, tree: Tree, X: Any, y: Any, sample_weight: Any = None, splitter: Splitter = AT_RANDOM) -> None:
        if tree.growth.imported_from:
            raise InputError("scikit-learn chose this tree's splits and kept no gains, so it has no gain tables.")
        frame = tree.schema.select(as_frame(X))
        labels = tree.target.encode(y, len(frame))
        if not len(labels) or not tree.target.is_known(labels).all():
            raise _other_rows()
        self.tree = tree
        self.training = Training.prepare(
            tree.schema, frame, tree.target, labels, tree.growth, sample_weight, n_jobs=-1, splitter=splitter
        )
        self.repeats = self.training.repeats(tree.growth)  # how often each row is in the tree's sample
        self.labels = self.training.labels_for(tree.growth)  # each row's class index or value, as the tree saw it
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
        has_root = tree.has_at_root(self.labels[self._sampled], self._weights(self._sampled))
        if not has_root or (n_rows != tree.n_rows).any():
            raise _other_rows()

    def _weights(self, rows: Array) -> Array:
        training = self.training
        return self.repeats[rows] * (training.weights[rows] * training.unit if len(training.weights) else 1.0)

    def rows_at(self, node: int, most: int | None = None) -> Array:
        """Return the indices of the sampled rows that reach a node, each once: at most `most`, evenly spaced."""
        return np.sort(self._sampled[evenly_spaced(self._index.rows_at(self.tree.check(node)), most)])

    def n_distinct(self, node: int) -> int:
        """Return the number of rows at a node, with a row that was drawn several times counted once."""
        return len(self._index.rows_at(self.tree.check(node)))

    def explain_large_nodes(self) -> None:
        """Work out now the few nodes that would be slow later, so that stepping is as quick on any table."""
        for node in np.flatnonzero(self.tree.n_rows >= LARGE_NODE).tolist():
            gains = self.explain(node)
            if gains.featured and gains.featured.column.numeric:
                self.threshold_curve(node, gains.featured)

    def threshold_curve(self, node: int, candidate: Candidate) -> ThresholdCurve:
        """Return gain against threshold, for one of a node's numeric candidates."""
        key = node, candidate
        if key in self._large_curves:
            return self._large_curves[key]
        rows, column = self.rows_at(node), self.tree.schema.feature_names.index(candidate.feature)
        values = candidate.column.read(self._frame.iloc[:, self.tree.schema.sources[column]].iloc[rows])
        numbers = NumericCells(values, self.labels[rows], self._weights(rows), self.repeats[rows], self.tree.target)
        gaps = midpoints(self.training.codes, column, rows)
        curve = trace_curve(
            candidate.column, numbers, gaps, candidate.threshold, self.tree.growth, self.tree.tie_at(node)
        )
        if self.tree.n_rows[node] >= LARGE_NODE:
            self._large_curves[key] = curve
        return curve

    def unpruned(self) -> Tree:
        """Return the tree as it was before pruning."""
        tree = self.tree
        if "pruned" not in tree.stop_reasons:
            return tree
        return grow(self.training, tree.growth, self._entries(0)).tree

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

    def _drawn(self, entries: Array, path: tuple[int, ...]) -> list[int]:
        growth = self.tree.growth
        if not growth.n_drawn:
            return list(range(len(self.tree.schema.features)))
        one_level = len(path) + 1 if growth.max_depth is None else min(growth.max_depth, len(path) + 1)
        return grow(self.training, replace(growth, max_depth=one_level), entries, path).drawn

    def _explain(self, node: int) -> NodeGains:
        tree, entries, names = self.tree, self._entries(node), self.tree.schema.feature_names
        growth, override = tree.growth, _override_at(tree, node)
        drawn = self._drawn(entries, tree.branch_path(node))
        tried = {column: try_column(self.training, growth, entries, column) for column in drawn}
        usable, too_small = [column for column in drawn if tried[column]], []
        if growth.min_samples_leaf > 1:
            unlimited = replace(growth, min_samples_leaf=1)
            failed = (column for column in drawn if tried[column] is None)
            too_small = [names[column] for column in failed if try_column(self.training, unlimited, entries, column)]

        chosen = None if tree.is_leaf(node) else tried[names.index(tree.column(node).name)]
        if chosen and override and override.column is not None and override.threshold not in (None, chosen.threshold):
            chosen = try_column(self.training, growth, entries, override.column, override.threshold)
        return replace(
            recorded_gains(tree, node),
            drawn=tuple(names[column] for column in drawn),
            candidates=tuple(filter(None, tried.values())),
            too_small=tuple(too_small),
            winner=tried[self._winning_column(node, entries, usable[0])] if usable else None,
            chosen=chosen,
            has_rivals=True,
            sample=self._sample(node) if isinstance(tree.target, Quantity) else None,
        )

    def _sample(self, node: int) -> NodeSample:
        rows = self.rows_at(node, MOST_SAMPLED)
        return NodeSample(rows, self._frame.iloc[rows], self.labels[rows], self._weights(rows), self.n_distinct(node))

    def _winning_column(self, node: int, entries: Array, first: int) -> int:
        """Return the column that the kernel picked at a node or, where it was overruled, the one that it would pick."""
        tree, path = self.tree, self.tree.branch_path(node)
        if not tree.is_leaf(node) and _override_at(tree, node) is None:
            return tree.schema.feature_names.index(tree.column(node).name)
        if tree.growth.n_drawn and _override_at(tree, node):  # an edit replaces the draw by its one column
            return first
        free = replace(tree.growth, max_depth=len(path) + 1, min_gain=0.0, max_leaves=None, overrides=())
        stump = grow(self.training, free, entries, path).tree
        return first if stump.is_leaf(0) else int(stump.features[0])  # at a pure node, all columns tie at zero


def recorded_gains(tree: Tree, node: int) -> NodeGains:
    """Return what a tree itself records of a node, without its training rows: the split that was made, alone."""
    chosen = None if tree.is_leaf(node) else Candidate(tree, node)
    return NodeGains(
        tree=tree,
        node=node,
        drawn=(chosen.feature,) if chosen else (),
        candidates=(chosen,) if chosen else (),
        too_small=(),
        winner=chosen,
        chosen=chosen,
        by_hand=_override_at(tree, node) is not None,
        stop_reason=tree.stop_reason(node),
        has_rivals=False,
    )


def _override_at(tree: Tree, node: int) -> Override | None:
    path = tree.branch_path(node) if tree.growth.overrides else None
    return next((each for each in tree.growth.overrides if each.branch_path == path), None)


def _other_rows() -> InputError:
    return InputError(
        "These are not the rows that the tree was grown on: pass the same X, y, weights and groups as to fit."
    )
