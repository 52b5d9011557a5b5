"""Fit and predict beside scikit-learn, oneDAL and YDF, on two threads. Needs the `benchmarks` extra.

Glasswood's times include reading the DataFrame and measuring out-of-bag weights. Peers get ready arrays.
"""

import argparse
import math
import time
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import ydf
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier
from sklearnex.ensemble import RandomForestClassifier as OneDalForest

from engine import ForestClassifier, ID3Classifier
from engine.warmup import warm_up
from tests.benchmarks.tables import KINDS, as_numbers, from_file, generated
from tests.benchmarks.timing import medians

REAL = {"adult_income.csv": "Income", "letterdata.csv": "letter"}


class YdfForest:
    def __init__(self, n_trees, n_drawn):
        options = {"max_depth": -1, "min_examples": 1, "compute_oob_performances": False, "num_threads": 2}
        self.learner = ydf.RandomForestLearner("y", num_trees=n_trees, num_candidate_attributes=n_drawn, **options)

    def fit(self, columns, y):
        self.model = self.learner.train({**columns, "y": y}, verbose=0)

    def predict(self, columns):
        return self.model.predict(columns, num_threads=2)


def forests(X, y, n_trees, repeats):
    numbers, labels, n_drawn = as_numbers(X), np.unique(y, return_inverse=True)[1], int(math.sqrt(X.shape[1]))
    shared = {"n_estimators": n_trees, "max_features": n_drawn, "n_jobs": 2, "random_state": 0}
    entrants = {
        "Glasswood": (ForestClassifier(**shared), X, y),
        "scikit-learn": (RandomForestClassifier(criterion="entropy", **shared), numbers, labels),
        "oneDAL": (OneDalForest(**shared), numbers, labels),
        "YDF": (YdfForest(n_trees, n_drawn), {f"x{i}": column.copy() for i, column in enumerate(numbers.T)}, labels),
    }
    fits = {name: partial(model.fit, rows, classes) for name, (model, rows, classes) in entrants.items()}
    fits["Glasswood, 1 thread"] = partial(ForestClassifier(**shared | {"n_jobs": 1}).fit, X, y)
    predictions = {name: partial(model.predict, rows) for name, (model, rows, _) in entrants.items()}
    return medians(fits, repeats), medians(predictions, repeats)


def one_tree(repeats):
    X, y = generated("numeric")
    peer = partial(DecisionTreeClassifier(criterion="entropy", random_state=0).fit, as_numbers(X), y)
    return medians({"Glasswood": partial(ID3Classifier().fit, X, y), "scikit-learn": peer}, repeats)


def show(title, seconds):
    table = pd.DataFrame(seconds).T
    ratios = table.drop(columns="Glasswood").div(table["Glasswood"], axis=0)
    print(f"\n{title}: Glasswood's seconds, and the others' times as multiples of them")
    print(pd.concat([table["Glasswood"].round(3), ratios.round(2)], axis=1).to_string(), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, help=f"a folder with {' and '.join(REAL)}")
    parser.add_argument("--trees", type=int, default=50)
    parser.add_argument("--repeats", type=int, default=5)
    arguments = parser.parse_args()

    start = time.perf_counter()
    warm_up()
    print(f"Compiling, or loading compiled kernels: {time.perf_counter() - start:.1f} s")
    tables = {kind: generated(kind) for kind in KINDS}
    if arguments.folder:
        tables |= {name: from_file(arguments.folder / name, target) for name, target in REAL.items()}
    results = {name: forests(*table, arguments.trees, arguments.repeats) for name, table in tables.items()}
    show(f"Fit {arguments.trees} trees", {name: fit for name, (fit, _) in results.items()})
    show("Predict every row", {name: predict for name, (_, predict) in results.items()})
    show("Fit one exact tree", {"numeric": one_tree(arguments.repeats)})


if __name__ == "__main__":
    main()
