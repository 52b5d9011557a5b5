"""Contributions: exact path-dependent Shapley values of a model's class shares, one for each column of the table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from threading import Lock
from typing import Any

import numpy as np
import pandas as pd
import psutil

from ..arrays import TIE, Array
from ..display import Displayable, Displayed, cell_label, readable
from ..errors import InputError
from ..models import Predictor, Voters
from ..threads import Progress, count_threads, in_threads
from ..trees import Block
from ..trees.shapley import LANES, ShapleyTree, from_lanes, to_lanes, zeros_like
from ..wording import counted

_BATCH_BYTES = 32 * 1024**2  # of trees made ready at a time
_BLOCK_CELLS = 250_000
_BLOCK_VISITS = 50_000_000  # rows times nodes between two reports of progress
_RANKED_CELLS = 4_000_000
_MOST_DISPLAYED = 12


@dataclass(frozen=True, eq=False, repr=False)
class Contributions(Displayed):
    """How far each column moves each row's class shares from the base rate.

    `values` is rows by columns by classes, with `feature_names` and `classes` along its last two axes.
    `base_values + values.sum(axis=1)` is `predict_proba(X)`.
    """

    values: Array
    base_values: Array  # one a class
    feature_names: list[str]
    classes: Array
    data: pd.DataFrame  # the model's columns of the rows

    def _parts(self) -> list[Displayable]:
        """Return one row's contributions from the base rate to its shares; for many rows, each column's mean."""
        n_rows = len(self.values)
        if n_rows == 1:
            labels = list(map(cell_label, self.feature_names, self.data.astype(object).iloc[0]))
            sentence, table = "Contributions to each class's share", pd.DataFrame(self.values[0], labels, self.classes)
        else:
            sentence = f"The mean contribution, up or down, to each class's share over {counted(n_rows, 'row')}"
            table = pd.DataFrame(np.abs(self.values).sum(axis=0) / max(n_rows, 1), self.feature_names, self.classes)
        table = table.iloc[greatest_first(table.abs().sum(axis=1).to_numpy())]
        shown, others = table.iloc[:_MOST_DISPLAYED], table.iloc[_MOST_DISPLAYED:]
        if len(others):
            shown = pd.concat([shown, others.sum().to_frame(counted(len(others), "other column")).T])
        if n_rows == 1:
            ends = pd.DataFrame(
                [self.base_values, self.base_values + self.values[0].sum(axis=0)], ["Base rate", "Share"], self.classes
            )
            shown = pd.concat([ends[:1], shown, ends[1:].abs()])
        return [f"{sentence}. In .values they are rows by columns by classes.", shown]


@dataclass(frozen=True, eq=False)
class RowContributions:
    """One row's contributions to one class, greatest first, leaving out the columns that make none."""

    base_value: float
    names: list[str]
    cells: list[str]  # as they are shown
    values: list[float]

    @property
    def share(self) -> float:
        return min(max(self.base_value + sum(self.values), 0.0), 1.0)


@dataclass(frozen=True, eq=False)
class Reasons:
    """Each row's greatest contributions to one class, up or down, greatest first."""

    explained: Array  # one a row: the class that they are contributions to
    columns: Array  # rows by reasons
    values: Array  # rows by reasons; 0 where the row has no more
    data: pd.DataFrame  # the model's columns of the rows


class _Counter:
    """Adds up work done in several threads, and reports it in rows."""

    def __init__(self, progress: Progress | None, n_rows: int, n_trees: int) -> None:
        self._progress, self._n_rows, self._n_trees = progress, n_rows, n_trees
        self._done, self._lock = 0, Lock()

    def add(self, n_rows: int, n_trees: int) -> None:
        with self._lock:
            self._done += n_rows * n_trees
            if self._progress:
                self._progress(self._done // self._n_trees, self._n_rows)


def _batches(predictor: Predictor, indices: Array) -> Iterator[list[ShapleyTree]]:
    batch: list[ShapleyTree] = []
    n_bytes = 0
    for tree, weight in zip(predictor.model.trees, predictor.weights / predictor.weights.sum(), strict=True):
        if n_bytes > _BATCH_BYTES:
            yield batch
            batch, n_bytes = [], 0
        batch.append(ShapleyTree(tree, weight * tree.values(predictor.values)[:, indices]))
        n_bytes += batch[-1].nbytes
    yield batch


def _add_trees(trees: list[ShapleyTree], block: Block, outputs: Sequence[int], out: Array) -> None:
    lanes = to_lanes(block)
    for position, output in enumerate(outputs):
        sums = zeros_like(lanes)
        for tree in trees:
            tree.add_to(sums, lanes, output)
        out[..., position] += from_lanes(sums, block)


def _add_contributions(
    predictor: Predictor, X: Any, wanted: Array, out: Array, counter: _Counter, voters: Voters | None = None
) -> Array:
    """Add contributions to `out`, which is rows by columns by some outputs. Return those outputs' base values.

    `wanted` has the outputs' indices, for all the rows or for each. Rows that want the same should be together.
    With `voters`, a row's are those of its own trees, and the base values are still the whole forest's.
    """
    mask = None if voters is None else voters.mask(predictor.weights)
    indices, outputs = np.unique(wanted, return_inverse=True)
    table, base_values, outputs = predictor.read(X), np.zeros(len(indices)), np.atleast_2d(outputs)
    runs = [0, *(np.flatnonzero(np.diff(outputs, axis=0).any(axis=1)) + 1).tolist(), table.n_rows]
    fair_share = -(-table.n_rows // count_threads(predictor.model.options.n_jobs))

    def add_batch(batch: list[ShapleyTree], first: int) -> None:
        def add_block(rows: slice) -> None:
            block, own = table.block(rows), outputs[min(rows.start, len(outputs) - 1)].tolist()
            if mask is None:
                _add_trees(batch, block, own, out[rows])
            else:
                for tree, asked in zip(batch, mask[first:, rows], strict=False):
                    if asked.any():
                        found = np.zeros((np.count_nonzero(asked), *out.shape[1:]))
                        _add_trees([tree], replace(block, cells=block.cells[asked]), own, found)
                        out[rows][asked] += found
            counter.add(len(block), len(batch))

        most = min(fair_share, _BLOCK_CELLS // out.shape[1], _BLOCK_VISITS // sum(map(len, batch)))
        size = LANES * max(1, -(-most // LANES))
        blocks = [slice(at, min(at + size, stop)) for start, stop in pairwise(runs) for at in range(start, stop, size)]
        in_threads(add_block, blocks, predictor.model.options.n_jobs)

    n_added = 0
    for batch in _batches(predictor, indices):
        add_batch(batch, n_added)
        base_values += sum(tree.base_values for tree in batch)
        n_added += len(batch)
    if mask is not None:
        out *= (predictor.weights.sum() / np.einsum("t,tr->r", predictor.weights, mask))[:, None, None]
    return base_values


def _check_room(predictor: Predictor, n_rows: int, n_outputs: int) -> None:
    n_columns, largest = len(predictor.schema.columns), max(map(len, predictor.model.trees))
    needed = 8 * (n_rows * n_columns * (n_outputs + 2) + 4 * largest * len(predictor.target))
    if needed > (free := psutil.virtual_memory().available):
        raise InputError(
            f"Explaining {counted(n_rows, 'row')} by {counted(n_columns, 'column')} by "
            f"{counted(n_outputs, 'class', 'classes')} needs {needed / 1e9:,.1f} GB, and {free / 1e9:,.1f} GB is free: "
            "explain a sample of the rows, or a part of them at a time."
        )


def explain(predictor: Predictor, X: Any, progress: Progress | None = None) -> Contributions:
    """Return every column's contribution to every class, for each row."""
    frame = predictor.select(X)
    n_classes = len(predictor.target)
    _check_room(predictor, len(frame), n_classes)
    values = np.zeros((len(frame), len(predictor.schema.columns), n_classes))
    counter = _Counter(progress, len(frame), len(predictor.weights))
    base_values = _add_contributions(predictor, frame, np.arange(n_classes - 1), values[..., :-1], counter)
    values[..., -1] -= values[..., :-1].sum(axis=2)  # shares add up to 1, so the last class needs no walk of its own
    base_values = np.r_[base_values, max(0.0, 1 - base_values.sum())]
    return Contributions(values, base_values, predictor.schema.names, predictor.target.labels, frame.copy(deep=False))


def explain_class(predictor: Predictor, X: Any, index: int, progress: Progress | None = None) -> Contributions:
    """Return the contributions to one class alone, which is quicker where there are many."""
    frame = predictor.select(X)
    indices = np.array([index])
    _check_room(predictor, len(frame), 1)
    values = np.zeros((len(frame), len(predictor.schema.columns), 1))
    counter = _Counter(progress, len(frame), len(predictor.weights))
    base_values = _add_contributions(predictor, frame, indices, values, counter)
    return Contributions(values, base_values, predictor.schema.names, predictor.target.labels[indices], frame)


def explain_row(predictor: Predictor, row: Any, index: int, progress: Progress | None = None) -> RowContributions:
    """Return the contributions to a class for a table of one row."""
    why = explain_class(predictor, row, index, progress)
    values, cells = why.values[0, :, 0], why.data.astype(object).iloc[0].tolist()
    columns = [column for column in greatest_first(values).tolist() if abs(values[column]) > TIE]
    names = [why.feature_names[column] for column in columns]
    cells = [predictor.schema.columns[column].cell_text(readable(cells[column])) for column in columns]
    return RowContributions(float(why.base_values[0]), names, cells, values[columns].tolist())


def find_reasons(
    predictor: Predictor,
    X: Any,
    n_reasons: int,
    index: int | None = None,
    progress: Progress | None = None,
    voters: Voters | None = None,
) -> Reasons:
    """Return each row's greatest contributions to a class: the given one, or else the one predicted for the row.

    Only these are kept, so memory does not grow with rows times columns.
    """
    frame, names = predictor.select(X), predictor.schema.names
    indices = predictor.target.answer(predictor.outputs(frame, voters)) if index is None else np.full(len(frame), index)
    columns, values = np.zeros((len(frame), n_reasons), dtype=np.intp), np.zeros((len(frame), n_reasons))
    counter, size = (
        _Counter(progress, len(frame), len(predictor.weights)),
        _RANKED_CELLS // max(len(names), len(predictor.weights) // 8),
    )
    _check_room(predictor, min(size, len(frame)), 1)
    by_class = np.argsort(indices, kind="stable")
    for rows in (by_class[start : start + size] for start in range(0, len(frame), size)):
        found = np.zeros((len(rows), len(names), 1))
        _add_contributions(predictor, frame.iloc[rows], indices[rows, None], found, counter, voters and voters[rows])
        order = greatest_first(found[..., 0])[:, :n_reasons]
        columns[rows, : len(names)], values[rows, : len(names)] = order, np.take_along_axis(found[..., 0], order, 1)
    return Reasons(indices, columns, np.where(np.abs(values) > TIE, values, 0.0), frame)


def greatest_first(values: Array) -> Array:
    """Return the order of contributions by size along the last axis. Equal ones stay in the order of their columns."""
    return np.argsort(-np.abs(values).round(12), axis=-1, kind="stable")
