"""Time several things against each other."""

import time

import pandas as pd


def medians(runs, repeats):
    """Each run's median seconds. They take turns, so that a slow spell of the machine falls on all of them."""
    seconds = {name: [] for name in runs}
    for _ in range(repeats):
        for name, run in runs.items():
            start = time.perf_counter()
            run()
            seconds[name].append(time.perf_counter() - start)
    return pd.DataFrame(seconds).median()
