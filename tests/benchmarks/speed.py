"""Fit and predict beside scikit-learn, oneDAL and YDF. Needs the `benchmarks` extra.

Glasswood's times include reading the DataFrame and measuring out-of-bag weights. Peers get ready arrays.
"""

import argparse
import math
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

import engine
from tests.benchmarks.tables import KINDS, as_numbers, from_file, generated, many_categories, unrelated, wide
from tests.benchmarks.timing import medians

REAL = {"adult": ("adult_income.csv", "Income"), "letter": ("letterdata.csv", "letter")}
MADE = {kind: partial(generated, kind) for kind in KINDS} | {
    "other numeric": partial(unrelated, "numeric"),
    "other categorical": partial(unrelated, "categorical"),
    "5,000 columns": wide,
    "10,000 categories": many_categories,
}
PARTS = ("forests", "row", "tree")
ROW_CALLS = 50


class YdfForest:
    def __init__(self, n_estimators, max_features, n_jobs, random_state):
        import ydf

        options = {"max_depth": -1, "min_examples": 1, "compute_oob_performances": False, "num_threads": n_jobs}
        self.learner = ydf.RandomForestLearner(
            "y", num_trees=n_estimators, num_candidate_attributes=max_features, random_seed=random_state, **options
        )
        self.n_jobs = n_jobs

    def fit(self, columns, y):
        self.model = self.learner.train({**columns, "y": y}, verbose=0)

    def predict(self, columns):
        return self.model.predict(columns, num_threads=self.n_jobs)


def as_columns(X):
    return {f"x{place}": column.copy() for place, column in enumerate(as_numbers(X).T)}


def list_entrants(arguments):
    """Each entrant's class of forest, and the function that gives it a table."""
    entrants = {"Glasswood": (engine.ForestClassifier, pd.DataFrame)}
    entrants["scikit-learn"] = partial(RandomForestClassifier, criterion="entropy"), as_numbers
    if "oneDAL" in arguments.peers:
        from sklearnex.ensemble import RandomForestClassifier as OneDalForest

        entrants["oneDAL"] = OneDalForest, as_numbers
    if "YDF" in arguments.peers:
        entrants["YDF"] = YdfForest, as_columns
    return entrants


def list_tables(arguments):
    """Yield each table's name, its rows and classes, and other rows of its kind if it is made up."""
    for name, make in MADE.items():
        if name in arguments.tables:
            yield name, *make(), make(seed=1)[0]
    for name, (file, target) in REAL.items():
        if name in arguments.tables and arguments.folder:
            yield name, *from_file(arguments.folder / file, target), None


def time_forests(entrants, X, y, new, arguments):
    labels = np.unique(y, return_inverse=True)[1]
    options = {"n_estimators": arguments.trees, "max_features": int(math.sqrt(X.shape[1])), "random_state": 0}
    models = {name: make(n_jobs=arguments.threads, **options) for name, (make, _) in entrants.items()}
    given = {name: convert(X) for name, (_, convert) in entrants.items()}
    fits = {
        name: partial(model.fit, given[name], y if isinstance(given[name], pd.DataFrame) else labels)
        for name, model in models.items()
    }
    if arguments.threads > 1:
        fits["1 thread"] = partial(engine.ForestClassifier(n_jobs=1, **options).fit, X, y)

    def predict(tables, method="predict"):
        runs = {name: partial(getattr(models[name], method, models[name].predict), tables[name]) for name in models}
        return medians(runs, arguments.repeats)

    seconds = {"Fit": medians(fits, arguments.repeats), "Predict the training rows": predict(given)}
    if new is not None:
        given = {name: convert(new) for name, (_, convert) in entrants.items()}
        seconds["Predict new rows"] = predict(given)
    seconds["Class shares, of new rows where there are any"] = predict(given, "predict_proba")
    models["Glasswood"].set_params(voting="smoothed").predict(X[:1])  # the first call chooses the smoothing
    return seconds | {"Smoothed class shares, of the same rows": predict(given, "predict_proba")}


def time_one_row(entrants, X, y, arguments, **options):
    runs = {}
    for name in ("Glasswood", "scikit-learn"):
        make, convert = entrants[name]
        model, row = make(n_jobs=arguments.threads, random_state=0, **options).fit(convert(X), y), convert(X[:1].copy())
        runs[name] = lambda model=model, row=row: [model.predict(row) for _ in range(ROW_CALLS)]
        if name == "scikit-learn" and arguments.threads > 1:  # starting threads is most of its time
            alone = make(n_jobs=1, random_state=0, **options).fit(convert(X), y)
            runs["scikit-learn, 1 thread"] = lambda model=alone, row=row: [model.predict(row) for _ in range(ROW_CALLS)]
    return medians(runs, arguments.repeats) / ROW_CALLS


def time_rows(entrants, arguments):
    tables = {f"10 columns, {kind}": generated(kind, 10_000) for kind in KINDS}
    seconds = {name: time_one_row(entrants, X.iloc[:, :10], y, arguments) for name, (X, y) in tables.items()}
    seconds["5,000 columns"] = time_one_row(entrants, *wide(500), arguments)
    seconds["5,000 columns, stumps"] = time_one_row(entrants, *wide(500), arguments, max_depth=1)
    return seconds


def time_one_tree(repeats):
    X, y = generated("numeric")
    fits = {"Glasswood": partial(engine.ID3Classifier().fit, X, y)}
    fits["scikit-learn"] = partial(DecisionTreeClassifier(criterion="entropy", random_state=0).fit, as_numbers(X), y)
    return medians(fits, repeats)


def show(title, seconds):
    table = pd.DataFrame(seconds).T
    ratios = table.drop(columns="Glasswood").div(table["Glasswood"], axis=0)
    print(f"\n{title}: Glasswood's milliseconds, and the others' times as multiples of them")
    print(pd.concat([(1000 * table["Glasswood"]).round(2), ratios.round(2)], axis=1).to_string(), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, help="a folder with adult_income.csv and letterdata.csv")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--tables", nargs="+", choices=[*MADE, *REAL], default=[*MADE, *REAL])
    parser.add_argument("--peers", nargs="*", choices=["oneDAL", "YDF"], default=["oneDAL"])
    parser.add_argument("--trees", type=int, default=50)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()

    engine.ForestClassifier(2).fit(*(table := generated("mixed", 300))).predict(table[0])  # compile first
    entrants = list_entrants(arguments)
    if "forests" in arguments.parts:
        results = {name: time_forests(entrants, *table, arguments) for name, *table in list_tables(arguments)}
        for measure in dict.fromkeys(measure for seconds in results.values() for measure in seconds):
            show(measure, {name: seconds[measure] for name, seconds in results.items() if measure in seconds})
    if "row" in arguments.parts:
        show("Predict one row with 100 trees", time_rows(entrants, arguments))
    if "tree" in arguments.parts:
        show("Fit one exact tree", {"numeric": time_one_tree(arguments.repeats)})


if __name__ == "__main__":
    main()
