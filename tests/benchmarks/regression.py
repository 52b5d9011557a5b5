"""The default regression forest's errors and ranges beside its peers' defaults, in the same five folds.

The argument is a folder of data files with an index.tsv. Files marked "yes" under `benchmark` there are used.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from lightgbm import LGBMRegressor
from quantile_forest import RandomForestQuantileRegressor
from sklearn.ensemble import RandomForestRegressor
from sklearn.model_selection import KFold

from engine import ForestRegressor
from tests.benchmarks.tables import indexed, measured

COVERAGE = 0.9


def interval_score(ranges, y):
    """Gneiting and Raftery's (2007): the width, plus a charge for each miss by how far it falls outside."""
    low, high = ranges.T
    return np.mean(high - low + 2 / (1 - COVERAGE) * (np.maximum(low - y, 0) + np.maximum(y - high, 0)))


def measure(X, y, seed):
    one_hot = pd.get_dummies(X).to_numpy(np.float32)
    native = X.astype(dict.fromkeys(X.select_dtypes(exclude="number"), "category")).set_axis(range(X.shape[1]), axis=1)
    estimates, ranges = {}, {}

    def keep(into, name, rows, values):
        into.setdefault(name, np.empty((len(y), *values.shape[1:])))[rows] = values

    for train, test in KFold(5, shuffle=True, random_state=0).split(X):
        forest = ForestRegressor(random_state=seed).fit(X.iloc[train], y[train])
        keep(estimates, "Glasswood", test, forest.predict(X.iloc[test]))
        keep(ranges, "Glasswood", test, forest.predict_interval(X.iloc[test], COVERAGE))
        peer = RandomForestRegressor(n_jobs=-1, random_state=seed).fit(one_hot[train], y[train])
        keep(estimates, "scikit-learn", test, peer.predict(one_hot[test]))
        boosted = LGBMRegressor(random_state=seed, verbose=-1).fit(native.iloc[train], y[train])
        keep(estimates, "LightGBM", test, boosted.predict(native.iloc[test]))
        peer = RandomForestQuantileRegressor(n_jobs=-1, random_state=seed).fit(one_hot[train], y[train])
        keep(ranges, "quantile-forest", test, peer.predict(one_hot[test], [(1 - COVERAGE) / 2, (1 + COVERAGE) / 2]))
    rmse = {name: np.sqrt(np.mean((values - y) ** 2)) for name, values in estimates.items()}
    holds = {name: (ends[:, 0] <= y) & (y <= ends[:, 1]) for name, ends in ranges.items()}
    thirds = pd.Series(holds["Glasswood"]).groupby(pd.qcut(estimates["Glasswood"], 3, labels=False)).mean()
    return {
        "rows": len(y),
        "RMSE over scikit-learn's": rmse["Glasswood"] / rmse["scikit-learn"],
        "LightGBM's": rmse["LightGBM"] / rmse["scikit-learn"],
        "coverage": holds["Glasswood"].mean(),
        "in the worst third": thirds.min(),
        "quantile-forest's": holds["quantile-forest"].mean(),
        "interval score over its": interval_score(ranges["Glasswood"], y)
        / interval_score(ranges["quantile-forest"], y),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    lines = [line for line in indexed(arguments.folder) if line["benchmark"] == "yes"]
    table = pd.DataFrame({line["file"]: measure(*measured(arguments.folder, line), arguments.seed) for line in lines}).T
    table.loc["mean"] = table.mean()
    print(table.round(3).to_string())


if __name__ == "__main__":
    main()
