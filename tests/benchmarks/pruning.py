"""A full tree beside pruned ones: their sizes on all the rows, and their accuracy in the same folds.

python -m tests.benchmarks.pruning titanic.csv Survived
"""

import sys

import pandas as pd
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_score

from engine import ID3Classifier, read_table
from engine.preparation import suggest_recipe

FOLDS = RepeatedStratifiedKFold(n_splits=5, n_repeats=10, random_state=0)
SETTINGS = [{}, {"prune_confidence": 0.25}, {"prune_confidence": 0.25, "min_samples_leaf": 10}]


def measure(settings, X, y):
    model = ID3Classifier(**settings)
    nodes = model.fit(X, y).nodes()
    return {
        "nodes": len(nodes),
        "leaves": nodes["feature"].isna().sum(),
        "depth": nodes["depth"].max(),
        "accuracy": 100 * cross_val_score(model, X, y, cv=FOLDS).mean(),
    }


def main(file, target):
    table = read_table(file)
    X, y = table.frame[list(suggest_recipe(table, target).features)], table.frame[target]
    print("Columns:", *X)
    print(pd.DataFrame({str(each): measure(each, X, y) for each in SETTINGS}).T.round(2).to_string())


if __name__ == "__main__":
    main(*sys.argv[1:])
