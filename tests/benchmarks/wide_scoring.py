"""How the time of `glasswood predict` grows from 500 columns to 5,000, on 1,000 rows and net of start-up.

python -m tests.benchmarks.wide_scoring [COLUMNS]
"""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from engine import ForestClassifier, save_model
from tests.benchmarks.timing import medians

MOST_GROWTH = 12
REPEATS = 5
COMMAND = [sys.executable, "-c", "from dashboard.cli import main; main()", "predict"]


def prepared(folder, n_rows, n_columns):
    """The command that scores a table of this size with a forest that grew on it."""
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(n_rows, n_columns)).round(4)).add_prefix("x")
    model, table, out = (Path(folder, f"{n_columns}.{ending}") for ending in ("glasswood", "csv", "out"))
    save_model(ForestClassifier(random_state=0).fit(X, X["x0"] + X["x1"] > 0), model)
    X.to_csv(table, index=False)
    return partial(subprocess.run, [*COMMAND, model, table, "--out", out], check=True, capture_output=True)


def main(n_columns=5_000):
    sizes = {"start-up": (10, 2), "narrow": (1_000, n_columns // 10), "wide": (1_000, n_columns)}
    with tempfile.TemporaryDirectory() as folder:
        seconds = medians({name: prepared(folder, *size) for name, size in sizes.items()}, REPEATS)
    net = seconds - seconds["start-up"]
    growth = net["wide"] / net["narrow"]
    print(
        f"Seconds at {n_columns // 10:,} and {n_columns:,} columns, median of {REPEATS}\n{seconds.round(2).to_string()}"
    )
    print(f"Ten times the columns take {growth:.1f} times as long, net of start-up")
    return int(growth > MOST_GROWTH)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
