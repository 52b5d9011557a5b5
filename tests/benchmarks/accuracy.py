"""Accuracy with default settings beside scikit-learn's 100-tree entropy forest on one-hot columns, in the same folds.

The argument is a folder of data files with an index.tsv. Files with a `sklearn_accuracy` there are used.
"""

import sys
import warnings
from pathlib import Path

import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import StratifiedKFold, cross_val_score

from engine import ForestClassifier
from tests.benchmarks.tables import from_file, indexed

FOLDS = StratifiedKFold(5, shuffle=True, random_state=0)


def measure(folder, line):
    X, y = from_file(folder / line["file"], line["target"], line["leave_out"].split())
    peer = RandomForestClassifier(criterion="entropy", n_jobs=-1, random_state=0)
    return {
        "Glasswood": 100 * cross_val_score(ForestClassifier(random_state=0), X, y, cv=FOLDS).mean(),
        "scikit-learn": 100 * cross_val_score(peer, pd.get_dummies(X), y, cv=FOLDS).mean(),
        "listed": float(line["sklearn_accuracy"]),
    }


def main(folder):
    warnings.filterwarnings("ignore", "The least populated class")
    lines = [line for line in indexed(folder) if line["sklearn_accuracy"]]
    table = pd.DataFrame({line["file"]: measure(folder, line) for line in lines}).T
    table.loc["mean"] = table.mean()
    print(table.assign(lead=table["Glasswood"] - table["scikit-learn"]).round(2).to_string())


if __name__ == "__main__":
    main(Path(sys.argv[1]))
