"""Bagging: hand the trees out to be grown on their bootstrap samples."""

import math
from collections.abc import Callable, Generator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np
from joblib import Parallel, delayed, effective_n_jobs
from joblib.parallel import get_active_backend

from ..arguments import check_whole
from ..arrays import Array
from ..errors import InputError
from ..trees import Ensemble
from ..trees.flat import FlatTree
from ..trees.grower import grow
from ..trees.settings import GrowthParams
from ..trees.training import Training
from ..trees.tree import Tree

OnTree = Callable[[Tree], None]

TREES_A_BATCH = 8  # for each worker, where joblib can only hand back a whole batch at a time


@dataclass(frozen=True, eq=False)
class Bags:
    """Which training rows each tree's bootstrap sample left out. A row of no weight is neither in nor out."""

    bits: Array  # trees by bytes, a bit a row
    n_rows: int

    def left_out(self, rows: slice) -> Array:
        """Trees by rows, for a stretch of the table: whether the row is out of the tree's bag."""
        unpacked = np.unpackbits(self.bits[:, rows.start // 8 : rows.stop // 8 + 1], axis=1).view(bool)
        return np.ascontiguousarray(unpacked[:, rows.start % 8 :][:, : rows.stop - rows.start])

    def left_out_at(self, rows: Array) -> Array:
        """The same for the rows at these positions."""
        return np.ascontiguousarray(self.bits[:, rows // 8] & (128 >> rows % 8).astype(np.uint8) > 0)


def count_drawn(max_features: Any, n_columns: int, rounds_up: bool = False) -> int:
    """The number of columns that each node draws. A share is rounded down, as in scikit-learn, unless `rounds_up`."""
    if max_features is None:
        return n_columns
    if isinstance(max_features, Integral):
        return min(check_whole("max_features", max_features, 1), n_columns)
    if isinstance(max_features, Real) and 0 < float(max_features) <= 1:
        exact = float(max_features) * n_columns
        return max(1, math.ceil(round(exact, 9)) if rounds_up else int(exact))
    if max_features in ("sqrt", "log2"):
        return max(1, int(math.sqrt(n_columns) if max_features == "sqrt" else math.log2(n_columns)))
    raise InputError(
        f"max_features must be 'sqrt', 'log2', 'tuned', None, a count or a share up to 1, not {max_features!r}."
    )


def spread_evenly(share: float, n_trees: int) -> Array:
    """Whether each tree is among a share of them, picked so that any first few have about that share too."""
    return np.asarray(np.diff(np.floor(np.arange(n_trees + 1) * share + 0.5)) > 0)


def grow_trees(
    training: Training, plans: Sequence[GrowthParams], n_jobs: int | None, on_tree: OnTree
) -> tuple[Ensemble, Bags]:
    """Grow a tree for each plan. `on_tree` gets them in order; if it raises, the rest are not grown."""
    trees, bags = [], []
    with _shared(training, n_jobs) as fetch:
        results = _in_parallel(fetch, plans, n_jobs)
        for (flat, bits), plan in zip(results, plans, strict=True):
            trees.append(Tree(flat, training.schema, training.target, plan))
            bags.append(bits)
            try:
                on_tree(trees[-1])
            except BaseException as error:
                results.throw(error)  # joblib drops the trees still to come, and raises it again
    return Ensemble(trees), Bags(np.array(bags), len(training.labels))


def _grow_one(fetch: Callable[[], Training], plan: GrowthParams) -> tuple[FlatTree, Array]:
    training = fetch()
    repeats = training.repeats(plan)
    grown = grow(training, plan, training.entries(plan, repeats))
    return grown.arrays, np.packbits(training.splitter.left_out(repeats) & training.counted)


def _in_parallel(
    fetch: Callable[[], Training], plans: Sequence[GrowthParams], n_jobs: int | None
) -> Generator[tuple[FlatTree, Array], None, None]:
    tasks = [delayed(_grow_one)(fetch, plan) for plan in plans]
    if get_active_backend(prefer="threads")[0].supports_return_generator:
        yield from Parallel(n_jobs, prefer="threads", return_as="generator")(tasks)
        return
    size = TREES_A_BATCH * effective_n_jobs(n_jobs)
    with Parallel(n_jobs) as parallel:
        for start in range(0, len(tasks), size):
            yield from parallel(tasks[start : start + size])


@dataclass(frozen=True)
class _AtHand:
    """Returns the table itself. Unlike a lambda, it can be pickled for another process."""

    training: Training

    def __call__(self) -> Training:
        return self.training


def _shared(training: Training, n_jobs: int | None) -> AbstractContextManager[Callable[[], Training]]:
    """A function with which a task finds the table. With one worker, joblib runs every task in this process."""
    client = getattr(get_active_backend()[0], "client", None)  # only Dask's backend has one
    if client is None or effective_n_jobs(n_jobs) == 1:
        return nullcontext(_AtHand(training))
    from .cluster import on_every_worker

    return on_every_worker(client, training)
