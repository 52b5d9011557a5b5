"""The most memory that saving and loading a forest take, as a multiple of the forest's own size.

python -m tests.benchmarks.model_memory [ROWS [TREES]]

It counts what Python and NumPy allocate, with the forest itself. Saving starts from a forest in memory.
"""

import sys
import tempfile
import tracemalloc
from pathlib import Path

from engine import ForestClassifier, load_model, save_model
from tests.benchmarks.tables import generated

MOST_TIMES_THE_FOREST = 1.2


def peak_bytes(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def main(n_rows=100_000, n_trees=200):
    forest = ForestClassifier(n_trees, random_state=0).fit(*generated("mixed", n_rows))
    size = forest.model_.nbytes
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "forest.glasswood")
        saving = 1 + peak_bytes(lambda: save_model(forest, path)) / size
        loading = peak_bytes(lambda: load_model(path)) / size
    print(f"{n_trees:,} trees on {n_rows:,} x 20 take {size / 1e6:,.0f} MB")
    print(f"Saving peaks at {saving:.2f} times that, and loading at {loading:.2f}")
    return int(max(saving, loading) > MOST_TIMES_THE_FOREST)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
