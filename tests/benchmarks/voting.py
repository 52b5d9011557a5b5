"""Compare the voting rules on a folder of tables, and print the results as Markdown.

    python -m tests.benchmarks.voting FOLDER titanic.csv:Survived bank.csv:y
    python -m tests.benchmarks.voting FOLDER --index FOLDER/index.tsv

An index is tab-separated, with the columns `file`, `target` and, optionally, `leave_out` (names parted by spaces).
Naming files as well as an index picks those of its lines.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import pandas as pd

from engine import ForestClassifier, read_table
from engine.evaluation import compare_rules, cross_validate, grow_pair, score_by_share, significance, voting_results
from engine.models import Predictor, reweighted
from engine.preparation import prepare, suggest_recipe

POWERS = (1, 8, 32)
SHARES = [0.0, 0.5, 0.8, 0.9]


def tasks(arguments):
    """(file, target, columns to leave out)"""
    if arguments.index is None:
        return [(*pair.split(":", 1), []) for pair in arguments.files]
    index = pd.read_csv(arguments.index, sep="\t", dtype=str).reindex(columns=["file", "target", "leave_out"])
    index = index[index["file"].isin(arguments.files)] if arguments.files else index
    return [(file, target, unused.split()) for file, target, unused in index.astype(object).fillna("").to_numpy()]


def measure(path, target, unused, n_repeats):
    """Cross-validated accuracies; scores on the test rows at each power; and accuracies with shuffled trees."""
    table = read_table(path)
    recipe = suggest_recipe(table, target if target in table.frame else None)
    recipe = replace(recipe, features=[name for name in recipe.features if name not in unused])
    forest = ForestClassifier(random_state=0, category_penalty=0)
    whole = prepare(table, replace(recipe, validation_share=0, test_share=0)).training
    folds = cross_validate(forest, whole.X, whole.y, n_repeats).summary()["mean"]

    data = prepare(table, recipe)
    if data.test is None:
        raise SystemExit(f"{path.name} has too few rows to hold any out: name the files to use.")
    training, validation, test = ((rows.X, rows.y) for rows in (data.training, data.validation, data.test))
    forest.fit(*training, *validation)
    scores = {power: against_majority(reweighted(forest, *validation, power), *test) for power in POWERS}
    pair = grow_pair(forest, *training)
    pair = pair._replace(shuffled=reweighted(pair.shuffled, *validation))
    return folds, pd.concat(scores, names=["power"]), score_by_share(pair, *test).loc[SHARES]


def against_majority(forest, X, y):
    decisions = voting_results(Predictor.of(forest.model_), X, y)
    scores = compare_rules(decisions).scores.drop(index="majority")
    is_clear = pd.Series({rule: significance(decisions.right, "majority", rule).is_clear for rule in scores.index})
    gain = scores["fixed"] - scores["broken"]
    counts = scores[["changed", "fixed", "broken"]]
    return counts.assign(rows=len(y), clearly_better=is_clear & (gain > 0), clearly_worse=is_clear & (gain < 0))


def print_table(title, frame):
    frame = frame.reset_index()
    print(f"\n{title}\n")
    for line in [frame.columns, ["---"] * frame.shape[1], *frame.itertuples(index=False)]:
        print("| " + " | ".join(map(str, line)) + " |")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("files", nargs="*", metavar="FILE:TARGET")
    parser.add_argument("--index", type=Path)
    parser.add_argument("--repeats", type=int, default=2)
    arguments = parser.parse_intermixed_args()
    if not arguments.index and not (arguments.files and all(":" in pair for pair in arguments.files)):
        parser.error("give FILE:TARGET pairs, or --index")
    results = {file: measure(arguments.folder / file, *task, arguments.repeats) for file, *task in tasks(arguments)}
    folds, scores, shuffled = (dict(zip(results, part, strict=True)) for part in zip(*results.values(), strict=True))

    percent = "{:.2%}".format
    folds = pd.DataFrame(folds).T.rename_axis("file")
    folds.loc["mean"] = folds.mean()
    print_table("Cross-validated accuracy", folds.map(percent))
    print_table("Test rows, summed over the files", pd.concat(scores).groupby(["power", "rule"], sort=False).sum())
    print_table("Mean test accuracy with shuffled trees", pd.concat(shuffled).groupby("share").mean().map(percent))


if __name__ == "__main__":
    main()
