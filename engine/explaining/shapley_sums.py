"""Add up the Shapley values of a model's trees: a batch of trees at a time, over blocks of rows in threads."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from threading import Lock
from typing import Any

import numpy as np

from ..arrays import Array
from ..models import Predictor, Voters
from ..threads import Progress, count_threads, in_threads
from ..trees import Block
from ..trees.shapley import LANES, ShapleyTree, from_lanes, to_lanes, zeros_like

_BATCH_BYTES = 32 * 1024**2  # of trees made ready at a time
_BLOCK_CELLS = 250_000
_BLOCK_VISITS = 50_000_000  # rows times nodes between two reports of progress


class RowCounter:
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
    for tree, factor in zip(predictor.model.trees, predictor.factors, strict=True):
        if n_bytes > _BATCH_BYTES:
            yield batch
            batch, n_bytes = [], 0
        batch.append(ShapleyTree(tree, tree.values(predictor.values)[:, indices], factor))
        n_bytes += batch[-1].nbytes
    yield batch


def _add_trees(trees: list[ShapleyTree], block: Block, outputs: Sequence[int], out: Array) -> None:
    lanes = to_lanes(block)
    for position, output in enumerate(outputs):
        sums = zeros_like(lanes)
        for tree in trees:
            tree.add_to(sums, lanes, output)
        out[..., position] += from_lanes(sums, block)


def _boosts(predictor: Predictor, voters: Voters) -> Callable[[int, slice], Iterator[Array]]:
    """Return a function that gives, from one tree on, how many times its usual part each has in some rows' outputs."""
    corrects = predictor.model.ensemble.corrects
    mask = voters.mask(predictor.voting_weights)
    parts = np.array([np.einsum("t,tr->r", predictor.factors * (corrects == each), mask) for each in (False, True)])
    inverses = 1 / np.where(parts > 0, parts, 1)
    return lambda first, rows: (mask[at, rows] * inverses[int(corrects[at]), rows] for at in range(first, len(mask)))


def add_contributions(
    predictor: Predictor, X: Any, wanted: Array, out: Array, counter: RowCounter, voters: Voters | None = None
) -> Array:
    """Add contributions to `out`, which is rows by columns by some outputs. Return those outputs' base values.

    `wanted` has the outputs' indices, for all the rows or for each. Rows that want the same should be together.
    With `voters`, a row's are those of its own trees, and the base values are still the whole forest's.
    """
    boosts = None if voters is None else _boosts(predictor, voters)
    indices, outputs = np.unique(wanted, return_inverse=True)
    table, base_values, outputs = predictor.read(X), np.zeros(len(indices)), np.atleast_2d(outputs)
    runs = [0, *(np.flatnonzero(np.diff(outputs, axis=0).any(axis=1)) + 1).tolist(), table.n_rows]
    fair_share = -(-table.n_rows // count_threads(predictor.model.options.n_jobs))

    def add_batch(batch: list[ShapleyTree], first: int) -> None:
        def add_block(rows: slice) -> None:
            block, own = table.block(rows), outputs[min(rows.start, len(outputs) - 1)].tolist()
            if boosts is None:
                _add_trees(batch, block, own, out[rows])
            else:
                for tree, boost in zip(batch, boosts(first, rows), strict=False):
                    if (asked := boost > 0).any():
                        found = np.zeros((np.count_nonzero(asked), *out.shape[1:]))
                        _add_trees([tree], replace(block, cells=block.cells[asked]), own, found)
                        out[rows][asked] += boost[asked, None, None] * found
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
    return base_values
