"""Contributions beside shap and shapiq on one thread, reasons, and what-ifs. Needs the `benchmarks` extra.

The peers explain scikit-learn's forest, grown on the same rows to a like size. shapiq needs Python 3.12.
"""

import argparse
import math
import time
import timeit
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd
import shap
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from threadpoolctl import threadpool_limits

from engine import ForestClassifier, ForestRegressor, split_rows
from engine.models import Predictor
from engine.rendering import top_reasons
from tests.benchmarks.tables import KINDS, as_numbers, from_file, generated
from tests.benchmarks.timing import medians

TELCO = "telco-churn.csv"
TABLES = {TELCO: ("Churn", ["customerID"]), "adult_income.csv": ("Income", [])}
NUMBERS = {"diamonds.csv": "price", "wages.csv": "wage"}
ADVISED = {
    TELCO: ("Churn", ["customerID"], {"Yes": 0.5}),
    "pitfalls/attrition.csv": ("Attrition", [], {"Yes": 0.3}),
    "pitfalls/lending_club.csv": ("Class", [], {"bad": 0.15}),
}
SHAP_ROWS = 32  # its time is in proportion to the rows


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


def against_shap(X, y, new, n_trees, n_rows, repeats):
    """For a number: without the correction, so that both forests have the same number of trees. In CPU time."""
    shared = {"n_estimators": n_trees, "max_features": 1 / 3, "min_samples_leaf": 1, "random_state": 0}
    ours = ForestRegressor(correction=False, **shared).fit(X, y).set_params(n_jobs=1)
    theirs = RandomForestRegressor(n_jobs=-1, **shared).fit(np.nan_to_num(as_numbers(X)), y)
    rows, explainer = new[:n_rows], shap.TreeExplainer(theirs)
    why, numbers = ours.explain(rows), np.nan_to_num(as_numbers(rows[:SHAP_ROWS]))
    gap = np.abs(why.base_values + why.values.sum(axis=1) + why.held - ours.predict(rows)).max() / y.std()
    assert gap < 1e-8, gap
    own = cpu_seconds(partial(ours.explain, rows), repeats) / len(rows)
    peer = cpu_seconds(partial(explainer.shap_values, numbers, check_additivity=False), repeats) / len(numbers)
    return {
        "nodes": sum(len(each.tree_) for each in ours.estimators_),
        "shap's nodes": sum(each.tree_.node_count for each in theirs.estimators_),
        "ms a row": 1000 * own,
        "shap's time as a multiple": peer / own,
    }


def cpu_seconds(run, repeats):
    with threadpool_limits(1):
        return np.median(timeit.repeat(run, timer=time.process_time, repeat=repeats, number=1))


def classes_part(arguments):
    sizes = arguments.trees, arguments.rows, arguments.repeats
    return {name: contributions(*divided(arguments.folder, name), *sizes) for name in TABLES}


def numbers_part(arguments):
    figures, sizes = {}, (arguments.trees, arguments.rows, arguments.repeats)
    for kind in KINDS:
        figures[kind] = against_shap(*generated(kind, as_number=True), generated(kind, 1_000, seed=1)[0], *sizes)
    for name, target in NUMBERS.items():
        X, y = from_file(arguments.folder / "numbers" / name, target)
        is_new = np.arange(len(X)) % 5 == 0
        figures[name] = against_shap(X[~is_new], y[~is_new].astype(float), X[is_new], *sizes)
    return figures


def reasons_part(arguments):
    """Each row's reasons for its own class, beside the contributions to all of 200 classes."""
    X = generated("mixed", 5_000)[0]
    y = pd.qcut(X["x0"] + 0.1 * X["x2"], 200, labels=False)
    forest, rows = (
        ForestClassifier(arguments.trees, voting="smoothed", n_jobs=1, random_state=0).fit(X, y),
        X[: arguments.rows],
    )
    predictor = Predictor.of(forest.model_)
    forest.explain(rows[:1])
    runs = {"explain": partial(forest.explain, rows), "reasons": partial(top_reasons, predictor, rows, 3)}
    return {"200 classes": {f"{name}: seconds": cpu_seconds(run, arguments.repeats) for name, run in runs.items()}}


def what_ifs_part(arguments):
    """The flagged test rows that get an answer, with the suggested levers and the ties."""
    figures = {}
    for name, (target, leave_out, cutoff) in ADVISED.items():
        X, y = from_file(arguments.folder / name, target, leave_out)
        training, _, test = split_rows(y, validation_share=0)
        forest = ForestClassifier(voting="smoothed", random_state=0, n_jobs=1, cutoff=cutoff).fit(
            X[training], y[training]
        )
        flagged, start = X[test][forest.predict(X[test]) == next(iter(cutoff))], time.process_time()
        answers = [forest.what_if(flagged.loc[[row]]) for row in flagged.index]
        seconds = time.process_time() - start
        assert not (forest.predict(pd.concat(answers)) == next(iter(cutoff))).any()
        n_answered = sum(len(each) > 0 for each in answers)
        figures[name] = {"flagged": len(flagged), "answered": n_answered, "seconds a row": seconds / len(flagged)}
    return figures


PARTS = {"classes": classes_part, "numbers": numbers_part, "reasons": reasons_part, "what-ifs": what_ifs_part}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help=f"a folder with {', '.join(TABLES | ADVISED)} and numbers/")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--trees", type=int, default=20)
    parser.add_argument("--rows", type=int, default=256)
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()

    for part in arguments.parts:
        print(f"\n{part}\n{pd.DataFrame(PARTS[part](arguments)).to_string(float_format='{:,.2f}'.format)}", flush=True)


if __name__ == "__main__":
    main()
