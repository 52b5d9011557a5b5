"""Compare the voting rules on a folder of tables, and print the results as Markdown.

    python -m tests.benchmarks.voting FOLDER titanic.csv:Survived bank.csv:y
    python -m tests.benchmarks.voting FOLDER --index FOLDER/index.tsv

An index is tab-separated, with the columns `file`, `target` and, optionally, `leave_out` (parted by spaces or commas).
Naming files as well as an index picks those of its lines. With `--numbers`, the targets are numbers, and it prints each
rule's cross-validated mean absolute error over that of equal voting, on at most 2,000 rows of each table.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import pandas as pd

from engine import read_table
from engine.evaluation import compare_rules, cross_validate, grow_pair, score_by_share, significance, voting_results
from engine.models import ForestOptions, Predictor, fit_forest, reweighted
from engine.preparation import prepare, suggest_recipe

POWERS = (1, 8, 32)
MOST_NUMBER_ROWS = 2_000
SHARES = [0.0, 0.5, 0.8, 0.9]


def tasks(arguments):
    """(file, target, columns to leave out)"""
    if arguments.index is None:
        return [(*pair.split(":", 1), []) for pair in arguments.files]
    index = pd.read_csv(arguments.index, sep="\t", dtype=str).reindex(columns=["file", "target", "leave_out"])
    index = index[index["file"].isin(arguments.files)] if arguments.files else index
    return [
        (file, target, unused.replace(",", " ").split())
        for file, target, unused in index.astype(object).fillna("").to_numpy()
    ]


def read(path, target, unused):
    table = read_table(path)
    recipe = suggest_recipe(table, target if target in table.frame else None)
    return table, replace(recipe, features=tuple(name for name in recipe.features if name not in unused))


def cross_validated(table, recipe, options, n_repeats, most_rows=None):
    whole = prepare(table, replace(recipe, validation_share=0, test_share=0)).training
    y = whole.y.sample(most_rows, random_state=0) if most_rows and len(whole.y) > most_rows else whole.y
    X = whole.X.loc[y.index]
    return cross_validate(Predictor.of(fit_forest(X, y, options)), X, y, n_repeats).summary()["mean"]


def relative_errors(path, target, unused, n_repeats):
    options = ForestOptions.for_numbers(random_state=0)
    errors = cross_validated(*read(path, target, unused), options, n_repeats, MOST_NUMBER_ROWS)
    return errors / errors["equal"]


def measure(path, target, unused, n_repeats):
    """Cross-validated accuracies; scores on the test rows at each power; and accuracies with shuffled trees."""
    table, recipe = read(path, target, unused)
    recipe = replace(recipe, bands=3, regression=False) if recipe.regression else recipe
    options = ForestOptions(random_state=0, category_penalty=0)
    folds = cross_validated(table, recipe, options, n_repeats)

    data = prepare(table, recipe)
    if data.test is None:
        raise SystemExit(f"{path.name} has too few rows to hold any out: name the files to use.")
    training, validation, test = ((rows.X, rows.y) for rows in (data.training, data.validation, data.test))
    forest = fit_forest(*training, options, validation)
    scores = {power: against_majority(reweighted(forest, validation, power), *test) for power in POWERS}
    pair = grow_pair(forest, *training)
    pair = pair._replace(shuffled=reweighted(pair.shuffled, validation, 1.0))
    return folds, pd.concat(scores, names=["power"]), score_by_share(pair, *test).loc[SHARES]


def against_majority(forest, X, y):
    decisions = voting_results(Predictor.of(forest), X, y)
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
    parser.add_argument("--numbers", action="store_true")
    arguments = parser.parse_intermixed_args()
    if not arguments.index and not (arguments.files and all(":" in pair for pair in arguments.files)):
        parser.error("give FILE:TARGET pairs, or --index")
    run = relative_errors if arguments.numbers else measure
    results = {file: run(arguments.folder / file, *task, arguments.repeats) for file, *task in tasks(arguments)}
    if arguments.numbers:
        ratios = pd.DataFrame(results).T.rename_axis("file")
        ratios.loc["mean"] = ratios.mean()
        print_table("Cross-validated MAE over equal voting's", ratios.map("{:.3f}".format))
        return
    folds, scores, shuffled = (dict(zip(results, part, strict=True)) for part in zip(*results.values(), strict=True))

    percent = "{:.2%}".format
    folds = pd.DataFrame(folds).T.rename_axis("file")
    folds.loc["mean"] = folds.mean()
    print_table("Cross-validated accuracy", folds.map(percent))
    print_table("Test rows, summed over the files", pd.concat(scores).groupby(["power", "rule"], sort=False).sum())
    print_table("Mean test accuracy with shuffled trees", pd.concat(shuffled).groupby("share").mean().map(percent))


if __name__ == "__main__":
    main()
