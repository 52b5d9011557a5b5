"""A default regression forest's size as the table grows, and what its least leaf costs on diamonds.

The argument is a folder with diamonds.csv and an index.tsv.
"""

import argparse
from pathlib import Path

from sklearn.metrics import root_mean_squared_error

from engine import ForestRegressor
from engine.models.options import MOST_LEAVES
from tests.benchmarks.regression import in_folds
from tests.benchmarks.tables import generated, indexed, measured


def error(X, y, **options):
    forest = ForestRegressor(random_state=0, **options)
    return root_mean_squared_error(y, in_folds(lambda rows, values, new: forest.fit(rows, values).predict(new), X, y))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    for n_rows in (MOST_LEAVES * leaf for leaf in (1, 2, 4, 16)):  # each is the most rows that have that least leaf
        forest = ForestRegressor(random_state=0).fit(*generated("mixed", n_rows, as_number=True))
        print(f"{n_rows:,} rows: {forest.model_.nbytes / 1e6:.0f} MB", flush=True)
    [line] = (line for line in indexed(folder) if line["file"] == "diamonds.csv")
    table = measured(folder, line)
    print(f"Diamonds, RMSE over that with leaves of one row: {error(*table) / error(*table, min_samples_leaf=1):.4f}")


if __name__ == "__main__":
    main()
