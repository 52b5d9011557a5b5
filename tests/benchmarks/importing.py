"""A scikit-learn forest's contributions from `from_sklearn`, beside shap's for the same forest, on one thread.

Needs the `benchmarks` extra. Times are the process's CPU seconds.
"""

import argparse
import time
from pathlib import Path

import numpy as np
import pandas as pd
import shap
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier, RandomForestRegressor
from threadpoolctl import threadpool_limits

from engine import from_sklearn
from tests.benchmarks.tables import as_numbers, from_file

CASES = [
    ("telco-churn.csv", "Churn", ["customerID"], RandomForestClassifier),
    ("telco-churn.csv", "Churn", ["customerID"], ExtraTreesClassifier),
    ("adult_income.csv", "Income", [], RandomForestClassifier),
    ("telco-churn.csv", "MonthlyCharges", ["customerID"], RandomForestRegressor),
]


def timed(work):
    start = time.process_time()
    return work(), time.process_time() - start


def measure(X, y, forest, n_rows):
    """Each side's time includes taking the forest in. The kernel is compiled beforehand."""
    new = X[:n_rows]
    forest.fit(X[n_rows:], y[n_rows:])
    from_sklearn(forest).explain(new[:1])
    with threadpool_limits(1):
        ours, seconds = timed(lambda: from_sklearn(forest).set_params(n_jobs=1).explain(new).values)
        theirs, shap_seconds = timed(lambda: shap.TreeExplainer(forest).shap_values(new, check_additivity=False))
    return {
        "nodes": sum(tree.tree_.node_count for tree in forest.estimators_),
        "ms a row": round(1000 * seconds / n_rows, 2),
        "shap's time as a multiple": round(shap_seconds / seconds, 1),
        "greatest difference": np.abs(ours - theirs).max(),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a folder with telco-churn.csv and adult_income.csv")
    parser.add_argument("--trees", type=int, default=20)
    parser.add_argument("--rows", type=int, default=500)
    arguments = parser.parse_args()
    results = {}
    for name, target, left_out, kind in CASES:
        X, y = from_file(arguments.folder / name, target, left_out)
        forest = kind(arguments.trees, random_state=0)
        results[name, kind.__name__] = measure(np.asarray(as_numbers(X)), np.asarray(y), forest, arguments.rows)
    print(pd.DataFrame.from_dict(results, orient="index").to_string())


if __name__ == "__main__":
    main()
