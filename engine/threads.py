"""Run work that releases the GIL on this machine's cores."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from joblib import cpu_count

Item = TypeVar("Item")
Result = TypeVar("Result")

_CORES = cpu_count()


def count_threads(n_jobs: int | None) -> int:
    """scikit-learn's meaning of `n_jobs`: None is one thread, -1 every core, -2 all but one."""
    n_jobs = n_jobs or 1
    return n_jobs if n_jobs > 0 else max(1, _CORES + 1 + n_jobs)


def in_threads(function: Callable[[Item], Result], items: Sequence[Item], n_jobs: int | None) -> list[Result]:
    """Map in order. This is not joblib, so that it stays local when trees are sent to a cluster."""
    n_threads = min(count_threads(n_jobs), len(items))
    if n_threads <= 1:
        return [function(item) for item in items]
    with ThreadPoolExecutor(n_threads) as pool:
        return list(pool.map(function, items))
