"""The tuned and smoothed forest beside the default one, YDF's forest and scikit-learn's boosting, in the same folds.

The argument is a folder of data files with an index.tsv. Files with a `sklearn_accuracy` there are used.
With --fit, it times the tuned fit beside scikit-learn's untuned forest instead. The peers need the `benchmarks` extra.
"""

import argparse
import warnings
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier

from engine import ForestClassifier
from engine.warmup import warm_up
from tests.benchmarks.accuracy import FOLDS
from tests.benchmarks.tables import as_numbers, from_file, generated, indexed
from tests.benchmarks.timing import medians

TUNED = {"max_features": "tuned", "voting": "smoothed"}


def estimator(make):
    def shares(X, y, X_new):
        model = make().fit(X, y)
        return pd.DataFrame(model.predict_proba(X_new), columns=model.classes_)

    return shares


def ydf_forest(X, y, X_new):
    """With its own defaults: 300 trees, at most 16 deep."""
    import ydf

    def columns(rows):
        return {
            f"x{place}": values.to_numpy(float) if values.dtype.kind in "fiub" else np.array([*map(str, values)])
            for place, (_, values) in enumerate(rows.items())
        }

    model = ydf.RandomForestLearner("y", min_vocab_frequency=1).train(columns(X) | {"y": y}, verbose=0)
    shares = model.predict(columns(X_new))
    shares = np.column_stack([1 - shares, shares]) if shares.ndim == 1 else shares
    return pd.DataFrame(shares, columns=[int(label) for label in model.label_classes()])


def ours(seed):
    return {
        "default": estimator(partial(ForestClassifier, random_state=seed)),
        "tuned": estimator(partial(ForestClassifier, random_state=seed, **TUNED)),
    }


PEERS = {
    "YDF": ydf_forest,
    # Stopping early would hold out rows of every class, and nursery has a class of two.
    "boosting": estimator(partial(HistGradientBoostingClassifier, early_stopping=False, random_state=0)),
}


def scores(model, X, y):
    """The means over the folds. The Brier score is summed over the classes."""
    classes, labels = np.unique(y, return_inverse=True)
    folds = []
    for train, test in FOLDS.split(X, labels):
        shares = model(X.iloc[train], labels[train], X.iloc[test]).reindex(columns=range(len(classes)), fill_value=0)
        errors = shares.to_numpy() - np.eye(len(classes))[labels[test]]
        accuracy = np.mean(shares.to_numpy().argmax(axis=1) == labels[test])
        folds.append({"accuracy": 100 * accuracy, "Brier": (errors**2).sum(axis=1).mean()})
    return pd.DataFrame(folds).mean()


def compare_scores(folder, models):
    warnings.filterwarnings("ignore", "The least populated class")
    rows = {}
    for line in indexed(folder):
        if line["sklearn_accuracy"]:
            X, y = from_file(folder / line["file"], line["target"], line["leave_out"].split())
            rows[line["file"]] = pd.concat({name: scores(model, X, y) for name, model in models.items()}).swaplevel()
    table = pd.DataFrame(rows).T
    leads = table["accuracy", "tuned"] - table["accuracy", "default"]
    table.loc["mean"] = table.mean()
    print(table["accuracy"].round(2).to_string(), table["Brier"].round(4).to_string(), sep="\n\n")
    brier = table.loc["mean", "Brier"]
    print(f"\nTuned against default: {leads.mean():+.2f} points in the mean, {leads.min():+.2f} at worst")
    print(f"Brier score lower by {1 - brier['tuned'] / brier['default']:.1%}")


def compare_fits(n_rows, repeats):
    warm_up()
    for kind in ("numeric", "mixed"):
        X, y = generated(kind, n_rows)
        tuned, peer = ForestClassifier(n_jobs=2, random_state=0, **TUNED), RandomForestClassifier(criterion="entropy")
        peer.set_params(n_jobs=2, random_state=0)
        seconds = medians({"tuned": partial(tuned.fit, X, y), "peer": partial(peer.fit, as_numbers(X), y)}, repeats)
        print(
            f"{kind}: {seconds['tuned']:.2f} s, choosing {tuned.max_features_} columns; "
            f"scikit-learn's untuned forest takes {seconds['peer'] / seconds['tuned']:.2f} times as long"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--no-peers", action="store_true")
    parser.add_argument("--seed", type=int, default=0, help="Of our forests. The folds stay the same.")
    parser.add_argument("--fit", action="store_true")
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    if arguments.folder:
        compare_scores(arguments.folder, ours(arguments.seed) | ({} if arguments.no_peers else PEERS))
    if arguments.fit:
        compare_fits(arguments.rows, arguments.repeats)


if __name__ == "__main__":
    main()
