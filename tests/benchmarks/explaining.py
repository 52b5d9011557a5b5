"""Contributions beside shap and shapiq on one thread, and what-ifs beside a fit. Needs the `benchmarks` extra.

The peers explain scikit-learn's forest, grown on the same rows to a like size. shapiq needs Python 3.12.
"""

import argparse
import math
import time
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd
import shap
from sklearn.ensemble import RandomForestClassifier
from threadpoolctl import threadpool_limits

from engine import ForestClassifier, split_rows
from tests.benchmarks.tables import as_numbers, from_file
from tests.benchmarks.timing import medians

TELCO = "telco-churn.csv"
TABLES = {TELCO: ("Churn", ["customerID"]), "adult_income.csv": ("Income", [])}


def divided(folder, name):
    """The training rows with their classes, and the test rows."""
    X, y = from_file(folder / name, *TABLES[name])
    training, _, test = split_rows(y, validation_share=0)
    return X[training], y[training], X[test]


def contributions(X, y, new, n_trees, n_rows, repeats):
    """Glasswood's time includes reading the DataFrame and making the trees ready; the peers' does not."""
    shared = {"n_estimators": n_trees, "max_features": int(math.sqrt(X.shape[1])), "random_state": 0}
    ours = ForestClassifier(**shared).fit(X, y).set_params(n_jobs=1)
    theirs = RandomForestClassifier(criterion="entropy", n_jobs=-1, **shared).fit(np.nan_to_num(as_numbers(X)), y)
    rows, numbers = new[:n_rows], np.nan_to_num(as_numbers(new[:n_rows]))
    ours.explain(rows[:1])
    runs = {rule: partial(ours.explain, rows, voting=rule) for rule in ("majority", "soft")}
    runs["shap"] = partial(shap.TreeExplainer(theirs).shap_values, numbers, check_additivity=False)
    if find_spec("shapiq"):
        import shapiq

        explainer = shapiq.TreeExplainer(theirs, max_order=1, index="SV", class_index=1)
        explainer.explain(numbers[0])
        runs["shapiq"] = lambda: [explainer.explain(row) for row in numbers]
    with threadpool_limits(1):
        seconds = medians(runs, repeats)
    figures = {
        "nodes": sum(len(each.tree_) for each in ours.estimators_),
        "peers' nodes": sum(each.tree_.node_count for each in theirs.estimators_),
    }
    for rule in ("majority", "soft"):
        figures[f"{rule}: ms a row"] = 1000 * seconds[rule] / len(rows)
        figures |= {f"{rule}: {peer}'s time as a multiple": seconds[peer] / seconds[rule] for peer in list(runs)[2:]}
    return figures


def what_ifs(X, y, new, repeats):
    forest = ForestClassifier(random_state=0).fit(X, y)
    fit = medians({"fit": partial(ForestClassifier(random_state=0).fit, X, y)}, max(repeats, 5))["fit"]
    flagged, seconds, n_changes = new[forest.predict(new) == "Yes"], [], []
    for place in range(len(flagged)):
        row, start = flagged.iloc[[place]], time.perf_counter()
        answers = forest.what_if(row, to="No")
        seconds.append(time.perf_counter() - start)
        assert (forest.predict(answers) == "No").all()
        if len(answers):
            pairs = zip(answers.iloc[0], row.iloc[0], strict=True)
            n_changes.append(sum(pd.notna(after) and after != before for after, before in pairs))
    print(f"\nWhat-ifs on {TELCO}: {len(n_changes)} of {len(flagged)} flagged test rows get one.")
    print(f"Changes in the first: {pd.Series(n_changes).value_counts().sort_index().to_dict()}")
    median, slowest = np.median(seconds), max(seconds)
    print(f"Median {median:.3f} s, {median / fit:.2f} of a fit's {fit:.3f} s; slowest {slowest:.3f} s.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help=f"a folder with {' and '.join(TABLES)}")
    parser.add_argument("--trees", type=int, default=20)
    parser.add_argument("--rows", type=int, default=256)
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()

    tables = {name: divided(arguments.folder, name) for name in TABLES}
    sizes = arguments.trees, arguments.rows, arguments.repeats
    print(f"Contributions of {arguments.trees} trees to {arguments.rows} test rows, on one thread")
    results = pd.DataFrame({name: contributions(*table, *sizes) for name, table in tables.items()})
    print(results.to_string(float_format="{:,.2f}".format), flush=True)
    what_ifs(*tables[TELCO], arguments.repeats)


if __name__ == "__main__":
    main()
