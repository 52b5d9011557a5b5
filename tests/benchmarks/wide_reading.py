"""Reading 1,000 rows of 5,000 numbers beside `pandas.read_csv`: as a file, as an upload, and for a model to score.

python -m tests.benchmarks.wide_reading [COLUMNS]
"""

import sys
import tempfile
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd

from engine.reading import known_columns, match_table, read_like, read_table
from tests.benchmarks.timing import medians
from tests.dashboard.conftest import App

MOST_TIMES_PANDAS = 4
N_ROWS = 1_000
REPEATS = 3
CHECKS = "then its checks, in the background"


def measure(app, n_columns, gaps, path):
    random = np.random.default_rng(0)
    numbers = random.normal(size=(N_ROWS, n_columns)).round(4)
    frame = pd.DataFrame(np.where(random.random(numbers.shape) < gaps, np.nan, numbers)).add_prefix("x")
    frame.assign(y=np.where(numbers[:, 0] > 0, "yes", "no")).to_csv(path, index=False)
    table, content = read_table(path), path.read_bytes()
    assert table.frame.shape == (N_ROWS, n_columns + 1)
    uploads = count()  # each under a new name, so that nothing is remembered from the last
    known = known_columns(table.frame)
    seconds = medians(
        {
            "pandas": lambda: pd.read_csv(path),
            "read_table": lambda: read_table(path),
            "upload, with the Data page": lambda: app.use_file(f"wide {next(uploads)}.csv", content).at.run(),
            CHECKS: app.settle,
            "read and matched to a model": lambda: match_table(read_like(path, table.settings, known), known),
        },
        REPEATS,
    )
    return seconds / seconds["pandas"]


def main(n_columns=5_000):
    app = App().use_sample("iris")
    app.open("data")  # so that no run pays for imports or for loading the kernels
    with tempfile.TemporaryDirectory() as folder:
        shares = {"no gaps": 0, "5% gaps": 0.05}
        ratios = pd.DataFrame(
            {name: measure(app, n_columns, gaps, Path(folder, "wide.csv")) for name, gaps in shares.items()}
        )
    print(f"{N_ROWS:,} x {n_columns:,}, times pandas.read_csv, medians of {REPEATS}\n{ratios.round(2)}")
    return int(ratios.drop(CHECKS).max(axis=None) > MOST_TIMES_PANDAS)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
