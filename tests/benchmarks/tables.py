"""The tables that the benchmarks run on."""

import csv
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import make_classification

from engine import read_table

KINDS = ("numeric", "mixed", "categorical")


def generated(kind, n_rows=100_000, seed=0, as_number=False):
    """Twenty columns, and three classes or a number. Ten columns matter, partly in pairs, and there is noise."""
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(20, n_rows))
    scores = [
        x[0] + x[1] * x[2] - np.abs(x[3]) + 0.8,
        x[4] - x[0] * x[5] + np.sin(2 * x[6]),
        x[7] * (x[8] > 0) - x[9] + 0.5 * x[1],
    ]
    noisy = scores + 0.5 * rng.normal(size=(3, n_rows))
    y = noisy.sum(axis=0) if as_number else np.argmax(noisy, axis=0)
    columns = {}
    for i, values in enumerate(x):
        if kind == "categorical" or (kind == "mixed" and i % 2):
            n_values = 3 + i // 2 % 6
            bins = np.searchsorted(np.quantile(values, np.arange(1, n_values) / n_values), values)
            values = pd.Categorical.from_codes(rng.permutation(n_values)[bins], list("abcdefgh")[:n_values])
        columns[f"x{i}"] = values
    return pd.DataFrame(columns), y


def unrelated(kind, n_rows=100_000, seed=0):
    """A table that owes nothing to `generated`: scikit-learn's make_classification, with 4 to 12 values a column."""
    x, y = make_classification(2 * n_rows, 20, n_informative=10, flip_y=0.05, random_state=0)
    X = pd.DataFrame(x).add_prefix("x")
    if kind == "categorical":
        X = pd.DataFrame({name: pd.cut(X[name], 4 + i % 9).cat.rename_categories(str) for i, name in enumerate(X)})
    return X[seed::2], y[seed::2]


def wide(n_rows=2_000, n_columns=5_000, seed=0):
    """Numbers and two classes. Twenty columns matter."""
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(n_rows, n_columns))
    return pd.DataFrame(x).add_prefix("x"), (x[:, :20].sum(axis=1) + rng.normal(size=n_rows) > 0).astype(int)


def many_categories(n_rows=100_000, n_categories=10_000, seed=0):
    """The numeric table, with its last column replaced by categories of which a tenth decide the class."""
    X, y = generated("numeric", n_rows, seed)
    codes = np.random.default_rng(seed + 1).integers(n_categories, size=n_rows)
    categories = pd.Categorical.from_codes(codes, [f"c{code}" for code in range(n_categories)])
    return X.assign(x19=categories), np.where(codes % 10 == 0, codes % 3, y)


def as_numbers(X):
    """What a peer gets: float32 in its own layout, with a category's code in place of the category."""
    codes = {name: values.cat.codes for name, values in X.select_dtypes("category").items()}
    return np.ascontiguousarray(X.assign(**codes).to_numpy(np.float32))


def from_file(path, target, leave_out=()):
    frame = read_table(path).frame.drop(columns=list(leave_out))
    return frame.drop(columns=target), frame[target].to_numpy()


def indexed(folder):
    """The lines of a folder's index.tsv, which has the columns file, target, leave_out and sklearn_accuracy."""
    with (Path(folder) / "index.tsv").open(encoding="utf-8") as lines:
        return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def measured(folder, line):
    """The rows that have a target, of a table whose line in an index names a numeric one."""
    X, y = from_file(Path(folder) / line["file"], line["target"], filter(None, line["leave_out"].split(",")))
    return X[~pd.isna(y)], y[~pd.isna(y)].astype(float)
