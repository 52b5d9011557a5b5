"""How long `read_table` takes beside `pandas.read_csv`, and how that grows with the rows.

python -m tests.benchmarks.reading [ROWS]
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from engine.reading import read_table

MOST_TIMES_PANDAS = 3
MOST_GROWTH = 12
REPEATS = 3
WORDS = np.array(["red", "green", "blue", "light grey", "Black", "white", "orange", "violet"])
SHAPES = {
    "numeric": ["decimal"] * 19 + ["whole"],
    "mixed": ["id"] + ["decimal"] * 6 + ["whole"] * 4 + ["gappy"] * 2 + ["word"] * 7,
    "categorical": ["word"] * 20,
}


def columns(shape, n_rows):
    random = np.random.default_rng(0)
    makers = {
        "decimal": lambda: random.normal(50, 20, n_rows).round(4),
        "whole": lambda: random.integers(0, 1000, n_rows),
        "gappy": lambda: pa.array(random.random(n_rows).round(3), mask=random.random(n_rows) < 0.05),
        "word": lambda: random.choice(WORDS, n_rows),
        "id": lambda: np.char.add("C-", random.permutation(n_rows).astype(str)),
    }
    return {f"{kind}{position}": makers[kind]() for position, kind in enumerate(SHAPES[shape])}


def seconds(read, path):
    start = time.perf_counter()
    read(path)
    return time.perf_counter() - start


def measure(shape, n_rows, folder):
    table = pa.table(columns(shape, n_rows))
    large, small = Path(folder, "large.csv"), Path(folder, "small.csv")
    for path, rows in ((large, table), (small, table.slice(0, n_rows // 10))):
        csv.write_csv(rows, path, csv.WriteOptions(quoting_style="none"))
    assert read_table(large).frame.shape == (n_rows, 20)
    runs = [(read_table, large), (pd.read_csv, large), (read_table, small)]
    ours, theirs, tenth = np.min([[seconds(*run) for run in runs] for _ in range(REPEATS)], axis=0)
    return {"read_table s": ours, "pandas s": theirs, "ratio": ours / theirs, "10x rows": ours / tenth}


def main(n_rows=1_000_000):
    with tempfile.TemporaryDirectory() as folder:
        results = pd.DataFrame({shape: measure(shape, n_rows, folder) for shape in SHAPES}).T
    print(f"{n_rows:,} x 20, best of {REPEATS}\n{results.round(2)}")
    return int(results["ratio"].max() > MOST_TIMES_PANDAS or results["10x rows"].max() > MOST_GROWTH)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
