"""What `category_penalty` does to a smoothed forest in five folds, on tables with a column of many categories.

The arguments are FILE:TARGET, each followed by any :COLUMN to leave out. A table without a column of over 20 categories
gives the same forest under any penalty, so it gets a column of 50 random codes. At most 5,000 rows are used.
"""

import sys
from dataclasses import replace

import numpy as np
import pandas as pd
from sklearn.model_selection import cross_validate

from engine import ForestClassifier, read_table
from engine.kernels.layout import MOST_FREE_CATEGORIES
from engine.preparation import prepare, suggest_recipe
from tests.benchmarks.accuracy import FOLDS

MOST_ROWS = 5_000


def labelled_rows(path, target, *leave_out):
    table = read_table(path)
    recipe = suggest_recipe(table, target)
    rows = prepare(
        table, replace(recipe, features=[name for name in recipe.features if name not in leave_out])
    ).all_rows()
    y = rows.y.sample(min(MOST_ROWS, len(rows.y)), random_state=0)
    return rows.X.loc[y.index], y.to_numpy()


def measure(X, y):
    figures = {}
    for penalty in (0, 1):
        forest = ForestClassifier(voting="smoothed", category_penalty=penalty, random_state=0)
        scores = cross_validate(forest, X, y, cv=FOLDS, scoring=["roc_auc_ovr", "accuracy"], error_score="raise")
        figures["AUC", penalty] = 100 * scores["test_roc_auc_ovr"].mean()
        figures["accuracy", penalty] = 100 * scores["test_accuracy"].mean()
    return figures


def main(arguments):
    found = {}
    for argument in arguments:
        path, *columns = argument.split(":")
        X, y = labelled_rows(path, *columns)
        name, most = path.rpartition("/")[2], max(X.select_dtypes("category").nunique(), default=0)
        if most > MOST_FREE_CATEGORIES:
            found[f"{name} ({most} categories)"] = measure(X, y)
        else:
            codes = pd.Categorical(np.random.default_rng(0).integers(50, size=len(X)))
            found[f"{name} with random codes"] = measure(X.assign(random_code=codes), y)
    print(pd.DataFrame(found).T.sort_index(axis=1).round(2).to_string())


if __name__ == "__main__":
    main(sys.argv[1:])
