"""Trees of a chosen size, in five folds: "auto" leaves, and 12 leaves beside scikit-learn's tree on one-hot columns.

The argument is a folder of data files with an index.tsv. Files with a `sklearn_accuracy` there are used.
"""

import sys
import warnings
from functools import partial
from pathlib import Path

import pandas as pd
from sklearn.model_selection import cross_val_score, cross_validate
from sklearn.tree import DecisionTreeClassifier

from engine import ID3Classifier
from tests.benchmarks.accuracy import FOLDS
from tests.benchmarks.tables import from_file, indexed
from tests.benchmarks.timing import medians


def measure(folder, line):
    X, y = from_file(folder / line["file"], line["target"], line["leave_out"].split())
    auto, slide = ID3Classifier(max_leaf_nodes="auto"), ID3Classifier(categorical_split="binary", max_leaf_nodes=12)
    peer = DecisionTreeClassifier(criterion="entropy", max_leaf_nodes=12, random_state=0)
    folds = cross_validate(auto, X, y, cv=FOLDS, return_estimator=True)
    seconds = medians({"auto": partial(auto.fit, X, y), "full": partial(ID3Classifier().fit, X, y)}, 5)
    return {
        "commonest": 100 * pd.Series(y).value_counts(normalize=True).max(),
        "auto": 100 * folds["test_score"].mean(),
        "nodes": len(auto.tree_),
        "most in a fold": max(len(model.tree_) for model in folds["estimator"]),
        "time / full": seconds["auto"] / seconds["full"],
        "12 leaves": 100 * cross_val_score(slide, X, y, cv=FOLDS).mean(),
        "scikit-learn": 100 * cross_val_score(peer, pd.get_dummies(X), y, cv=FOLDS).mean(),
    }


def main(folder):
    warnings.filterwarnings("ignore", "The least populated class")
    table = pd.DataFrame(
        {line["file"]: measure(folder, line) for line in indexed(folder) if line["sklearn_accuracy"]}
    ).T
    table.loc["mean"] = table.mean()
    print(table.round(2).to_string())


if __name__ == "__main__":
    main(Path(sys.argv[1]))
