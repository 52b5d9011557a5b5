"""Time several things against each other."""

import ctypes
import sys
import time

import pandas as pd


def release_freed_memory():
    """Otherwise glibc keeps it, and whoever allocates next pays for tidying it: after YDF, most of a second."""
    if sys.platform == "linux":
        ctypes.CDLL(None).malloc_trim(0)


def medians(runs, repeats):
    """Each run's median seconds. They take turns, so that a slow spell of the machine falls on all of them."""
    seconds = {name: [] for name in runs}
    for _ in range(repeats):
        for name, run in runs.items():
            release_freed_memory()
            start = time.perf_counter()
            run()
            seconds[name].append(time.perf_counter() - start)
    return pd.DataFrame(seconds).median()
