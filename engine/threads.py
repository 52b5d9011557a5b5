"""Run work that releases the GIL on this machine's cores, and report its progress."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from joblib import cpu_count

Item = TypeVar("Item")
Result = TypeVar("Result")
Progress = Callable[[int, int], None]  # called with the work done and the total; if it raises, the work is abandoned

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


def stage(progress: Progress | None, n_before: int, n_stages: int) -> Progress | None:
    """Report one of several equal stages as a part of the whole."""
    if progress is None:
        return None
    return lambda done, total: progress(n_before * total + done, n_stages * total)
