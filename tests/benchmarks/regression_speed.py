"""The regression forest's speed and size beside scikit-learn, oneDAL and quantile-forest.

Glasswood's times include reading the DataFrame, choosing the smoothing and measuring ranges. Peers get ready arrays.
"""

import argparse
import math
from functools import partial
from pathlib import Path

from quantile_forest import RandomForestQuantileRegressor
from sklearn.ensemble import RandomForestRegressor
from sklearnex.ensemble import RandomForestRegressor as OneDalForest

from engine import ForestRegressor
from engine.models.options import MOST_LEAVES
from tests.benchmarks.speed import show
from tests.benchmarks.tables import KINDS, as_numbers, generated, indexed, measured
from tests.benchmarks.timing import medians

REAL = ("diamonds", "wages")
PARTS = ("alike", "defaults")
RANGE_ROWS = 10_000  # quantile-forest is asked about no more


def list_tables(arguments):
    """Yield each table's name, its rows and values, and new rows. Of a real table, every fifth row is new."""
    for name in arguments.tables:
        if name in KINDS:
            yield name, *generated(name, as_number=True), generated(name, seed=1)[0]
        else:
            [line] = (line for line in indexed(arguments.folder) if line["file"] == f"{name}.csv")
            X, y = measured(arguments.folder, line)
            is_new = X.reset_index().index % 5 == 0
            yield name, X[~is_new], y[~is_new], X[is_new]


def time_alike(X, y, new, arguments):
    """The same trees, columns and leaf size for all, and no correction."""
    options = {"n_estimators": arguments.trees, "max_features": math.ceil(X.shape[1] / 3), "random_state": 0}
    options |= {"min_samples_leaf": arguments.leaf or math.ceil(len(y) / MOST_LEAVES), "n_jobs": arguments.threads}
    ours = ForestRegressor(correction=False, **options)
    peers = {"scikit-learn": RandomForestRegressor(**options), "oneDAL": OneDalForest(**options)}
    ranged = RandomForestQuantileRegressor(**options).fit(as_numbers(X), y)

    def time(method, table, *more):
        runs = {name: partial(getattr(peer, method), as_numbers(table), *more) for name, peer in peers.items()}
        return medians({"Glasswood": partial(getattr(ours, method), table, *more)} | runs, arguments.repeats)

    seconds, few = {"Fit alike": time("fit", X, y), "Predict new rows": time("predict", new)}, new[:RANGE_ROWS]
    ranges = {"Glasswood": partial(ours.predict_interval, few), "predict": partial(ours.predict, few)}
    ranges["quantile-forest"] = partial(ranged.predict, as_numbers(few), [0.05, 0.95])
    return seconds | {"90% ranges": medians(ranges, arguments.repeats)}


def time_defaults(X, y, new, arguments):
    ours, peer = (make(n_jobs=arguments.threads, random_state=0) for make in (ForestRegressor, RandomForestRegressor))
    fits = medians({"Glasswood": partial(ours.fit, X, y), "scikit-learn": partial(peer.fit, as_numbers(X), y)}, 1)
    ranges = {"Glasswood": partial(ours.predict_interval, new), "predict": partial(ours.predict, new)}
    return {"Default fit": fits, "The default forest's 90% ranges": medians(ranges, arguments.repeats)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a folder with diamonds.csv, wages.csv and an index.tsv")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--tables", nargs="+", choices=[*KINDS, *REAL], default=[*KINDS, *REAL])
    parser.add_argument("--trees", type=int, default=50)
    parser.add_argument("--leaf", type=int, help="the least leaf for all, in place of Glasswood's default")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()

    ForestRegressor(30).fit(*(table := generated("mixed", 300, as_number=True))).predict(table[0])  # compile first
    for part in map({"alike": time_alike, "defaults": time_defaults}.get, arguments.parts):
        results = {name: part(*table, arguments) for name, *table in list_tables(arguments)}
        for measure in next(iter(results.values())):
            show(measure, {name: seconds[measure] for name, seconds in results.items()})


if __name__ == "__main__":
    main()
