"""Decide each tree's randomness, then hand the trees out to be grown."""

import math
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np
from joblib import Parallel, delayed
from joblib.parallel import get_active_backend
from sklearn.utils import check_random_state

from ..arrays import Array
from ..errors import MAX_TREES, InputError
from ..trees.grower import grow
from ..trees.settings import GrowthParams, check_number, check_whole
from ..trees.training import Training
from ..trees.tree import FlatTree

Progress = Callable[[int, int], None]


class Planted(NamedTuple):
    flat: FlatTree
    left_out: Array  # a bit a row: whether it is out of this tree's bag


def count_drawn(max_features: Any, n_columns: int) -> int:
    if max_features is None:
        return n_columns
    if isinstance(max_features, Integral):
        return min(check_whole("max_features", max_features, 1), n_columns)
    if isinstance(max_features, Real) and 0 < float(max_features) <= 1:
        return max(1, int(float(max_features) * n_columns))
    if max_features in ("sqrt", "log2"):
        return max(1, int(math.sqrt(n_columns) if max_features == "sqrt" else math.log2(n_columns)))
    raise InputError(f"max_features must be 'sqrt', 'log2', None, a count or a share up to 1, not {max_features!r}.")


def spread_evenly(share: float, n_trees: int) -> Array:
    """Pick a share of the trees so that any first few have about that share too."""
    return np.asarray(np.diff(np.floor(np.arange(n_trees + 1) * share + 0.5)) > 0)


def plan(forest: Any, growth: GrowthParams, n_columns: int) -> list[GrowthParams]:
    """Every seed is drawn here, so the forest is the same however its trees are shared out."""
    n_trees = check_whole("n_estimators", forest.n_estimators, 1, MAX_TREES)
    growth = replace(
        growth,
        max_bins=None if forest.max_bins is None else check_whole("max_bins", forest.max_bins, 2),
        n_drawn=count_drawn(forest.max_features, n_columns),
    )
    if forest.random_state is not None and not isinstance(forest.random_state, np.random.RandomState):
        check_whole("random_state", forest.random_state, 0, 2**32 - 1)
    seeds = check_random_state(forest.random_state).randint(2**32, size=n_trees, dtype=np.uint32)
    shuffled = spread_evenly(check_number("shuffled_share", forest.shuffled_share, 0, 1), n_trees)
    return [replace(growth, seed=int(seed), shuffled=bool(flag)) for seed, flag in zip(seeds, shuffled, strict=True)]


def _plant_one(fetch: Callable[[], Training], growth: GrowthParams) -> Planted:
    training = fetch()
    repeats = training.repeats(growth)
    flat = grow(training, growth, training.entries(growth, repeats)).arrays
    return Planted(flat, np.packbits((repeats == 0) & training.counted))


def _shared(training: Training) -> AbstractContextManager[Callable[[], Training]]:
    client = getattr(get_active_backend()[0], "client", None)  # only Dask's backend has one
    if client is None:
        return nullcontext(lambda: training)
    from .cluster import on_every_worker

    return on_every_worker(client, training)


def plant(
    training: Training, plans: list[GrowthParams], n_jobs: int | None, progress: Progress | None
) -> list[Planted]:
    trees = []
    with _shared(training) as fetch:
        parallel = Parallel(n_jobs=n_jobs, prefer="threads", return_as="generator")
        results = parallel(delayed(_plant_one)(fetch, growth) for growth in plans)
        for planted in results:
            trees.append(planted)
            try:
                if progress:
                    progress(len(trees), len(plans))
            except BaseException as error:
                results.throw(error)  # joblib drops the trees still to come, and raises it again
    return trees
