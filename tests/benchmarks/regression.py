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


def in_folds(answer, X, y):
    """Every row's answer, from `answer(training rows, their values, test rows)`."""
    folds = list(KFold(5, shuffle=True, random_state=0).split(X))
    answers = np.concatenate([answer(X.iloc[train], y[train], X.iloc[test]) for train, test in folds])
    return answers[np.argsort(np.concatenate([test for _, test in folds]))]


def ask_peers(X, y, seed):
    """scikit-learn's and LightGBM's estimates, and quantile-forest's ranges."""
    one_hot = pd.DataFrame(pd.get_dummies(X).to_numpy(np.float32))
    native = X.astype(dict.fromkeys(X.select_dtypes(exclude="number"), "category")).set_axis(range(X.shape[1]), axis=1)

    def ask(model, table, *arguments):
        return in_folds(lambda rows, values, new: model.fit(rows, values).predict(new, *arguments), table, y)

    filled = one_hot.fillna(one_hot.median())  # quantile-forest takes no gaps
    ends = [(1 - COVERAGE) / 2, (1 + COVERAGE) / 2]
    return (
        ask(RandomForestRegressor(n_jobs=-1, random_state=seed), one_hot),
        ask(LGBMRegressor(random_state=seed, n_jobs=1, verbose=-1), native),
        ask(RandomForestQuantileRegressor(n_jobs=-1, random_state=seed), filled, ends),
    )


def measure(X, y, seed):
    def ask(rows, values, new):
        forest = ForestRegressor(random_state=seed).fit(rows, values)
        return np.column_stack([forest.predict(new), forest.predict_interval(new, COVERAGE)])

    ours, (plain, boosted, quantiles) = in_folds(ask, X, y), ask_peers(X, y, seed)
    estimates = {"Glasswood": ours[:, 0], "scikit-learn": plain, "LightGBM": boosted}
    ranges = {"Glasswood": ours[:, 1:], "quantile-forest": quantiles}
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
