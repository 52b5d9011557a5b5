"""The checks' processor time, over that of a default forest's fit on 5,000 rows."""

import time
from functools import partial

import numpy as np
import pandas as pd

from engine import ForestClassifier, check_table

from .tables import generated

REPEATS = 5


def with_pitfalls(X, y):
    """Add a column that leaks and one that repeats like a subject's number, and copy a fifth of the rows."""
    rows = np.arange(len(X)) % (len(X) * 4 // 5)
    subjects = np.random.default_rng(0).integers(len(X) // 4, size=len(X))
    return X.assign(outcome=y, subject_id=subjects).iloc[rows], y[rows]


def processor_seconds(run):
    seconds = []
    for _ in range(REPEATS + 1):  # the first may compile
        start = time.process_time()
        run()
        seconds.append(time.process_time() - start)
    return np.median(seconds[1:])


def main():
    rows = []
    for name, change in {"plain": lambda X, y: (X, y), "with pitfalls": with_pitfalls}.items():
        fit = processor_seconds(partial(ForestClassifier(random_state=0).fit, *change(*generated("mixed", 5_000))))
        for n_rows in (5_000, 1_000_000):
            checks = processor_seconds(partial(check_table, *change(*generated("mixed", n_rows))))
            rows.append({"table": name, "rows": n_rows, "fit": fit, "checks": checks, "ratio": checks / fit})
    print(pd.DataFrame(rows).round(2).to_string(index=False))


if __name__ == "__main__":
    main()
