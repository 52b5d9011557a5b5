"""The tables that the benchmarks run on."""

import csv
from pathlib import Path

import numpy as np
import pandas as pd

from engine import read_table

KINDS = ("numeric", "mixed", "categorical")


def generated(kind, n_rows=100_000, seed=0):
    """Twenty columns and three classes. Ten columns matter, partly in pairs, and no model can be right every time."""
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(20, n_rows))
    scores = [
        x[0] + x[1] * x[2] - np.abs(x[3]) + 0.8,
        x[4] - x[0] * x[5] + np.sin(2 * x[6]),
        x[7] * (x[8] > 0) - x[9] + 0.5 * x[1],
    ]
    y = np.argmax(scores + 0.5 * rng.normal(size=(3, n_rows)), axis=0)
    columns = {}
    for i, values in enumerate(x):
        if kind == "categorical" or (kind == "mixed" and i % 2):
            n_values = 3 + i // 2 % 6
            bins = np.searchsorted(np.quantile(values, np.arange(1, n_values) / n_values), values)
            values = pd.Categorical.from_codes(rng.permutation(n_values)[bins], list("abcdefgh")[:n_values])
        columns[f"x{i}"] = values
    return pd.DataFrame(columns), y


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
