"""`glasswood train`"""

import math
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

from engine import ForestClassifier, ID3Classifier, InputError, read_table, save_model
from engine.preparation import Dataset, Recipe, prepare, suggest_recipe
from engine.reading import Table, with_kinds
from engine.rendering import description
from engine.scoring import Model, Task, matrix_of, with_task
from engine.wording import by_column, counted, named, quoted

from .cluster import on_cluster
from .terminal import check_destination, column_names, note, progress_line, reading_keywords, result, writing

SHARED_OPTIONS = ("criterion", "categorical_split", "max_depth", "min_samples_leaf", "class_weight")
OWN_OPTIONS = {"tree": ("prune_confidence",), "forest": ("trees", "voting", "scheduler")}


def train(
    file: Path,
    target: str,
    out: Path,
    kind: str,
    seed: int,
    leave_out: tuple[str, ...],
    keep: tuple[str, ...],
    categorical: tuple[str, ...],
    bands: int | None,
    validation_share: float,
    test_share: float,
    **options: Any,
) -> None:
    check_destination(out, file)
    settings = _take_settings(kind, options)
    scheduler = settings.pop("scheduler", None)

    with progress_line("Reading"):
        table = read_table(file, **reading_keywords(options))
    if categorical:
        table = with_kinds(table, dict.fromkeys(column_names(table, categorical), "categorical"))
    recipe = _recipe(table, target, keep, leave_out)
    recipe = replace(recipe, validation_share=validation_share, test_share=test_share, seed=seed)
    dataset = prepare(table, recipe := recipe if bands is None else replace(recipe, bands=bands))
    note(_notes(table, recipe, dataset))

    model = _grow_forest(dataset, settings, seed, scheduler) if kind == "forest" else _grow_tree(dataset, settings)
    model = with_task(model, Task.of(table, recipe))
    with writing(out) as model_file:
        save_model(model, model_file)
    result("\n".join([description(model), *_scores(model, dataset), f"Saved as {out}"]))


def _take_settings(kind: str, options: dict[str, Any]) -> dict[str, Any]:
    """Those of the model's options that were given. Only the reading options are left behind."""
    names = [*SHARED_OPTIONS, *OWN_OPTIONS["tree"], *OWN_OPTIONS["forest"]]
    settings = {name: value for name in names if (value := options.pop(name)) is not None}
    for name in settings:
        if name not in SHARED_OPTIONS + OWN_OPTIONS[kind]:
            other = "tree" if kind == "forest" else "forest"
            raise InputError(f"--{name.replace('_', '-')} is only for --model {other}.")
    return {"n_estimators" if name == "trees" else name: value for name, value in settings.items()}


def _recipe(table: Table, target: str, keep: tuple[str, ...], leave_out: tuple[str, ...]) -> Recipe:
    recipe = suggest_recipe(table, *column_names(table, [target]))
    used = {*recipe.features, *column_names(table, keep)} - {*column_names(table, leave_out)}
    return replace(recipe, features=tuple(name for name in table.frame if name in used))


def _notes(table: Table, recipe: Recipe, dataset: Dataset) -> list[str]:
    """The reader's notes on what starts left out give way to what was in fact left out."""
    reasons = {name: why for name, why in table.left_out.items() if name not in (*dataset.features, dataset.target)}
    notes = [each for each in table.notes if not each.endswith(tuple(f"({why})." for why in table.left_out.values()))]
    notes += by_column({name: [f"left out ({why}); --keep overrules that"] for name, why in reasons.items()})
    if recipe.bands:
        notes.append(
            f"{quoted(recipe.target)} is cut into the bands {named(dataset.classes)}; "
            "--bands sets their number, and --categorical makes each value a class."
        )
    return notes + dataset.notes


def _grow_tree(dataset: Dataset, settings: dict[str, Any]) -> Model:
    with progress_line("Growing the tree"):
        return ID3Classifier(**settings).fit(dataset.training.X, dataset.training.y)


def _grow_forest(dataset: Dataset, settings: dict[str, Any], seed: int, scheduler: str | None) -> Model:
    forest, training, validation = ForestClassifier(random_state=seed, **settings), dataset.training, dataset.validation
    X_val, y_val = (validation.X, validation.y) if validation else (None, None)
    with nullcontext() if scheduler is None else on_cluster(scheduler), progress_line("Growing trees") as progress:
        return forest.fit(training.X, training.y, X_val, y_val, progress=progress)


def _scores(model: Model, dataset: Dataset) -> list[str]:
    lines = [f"Trained on {counted(len(dataset.training.y), 'row')}."]
    held_out = [rows for rows in (dataset.validation, dataset.test) if rows]
    if not isinstance(model, ForestClassifier):
        held_out.insert(0, dataset.training)
    elif not math.isnan(model.oob_score_):
        n_scored = len(dataset.training.y) - model.out_of_bag_.n_left_out
        lines.append(f"Accuracy on {counted(n_scored, 'out-of-bag row')}, by majority: {model.oob_score_:.4f}")
    for rows in held_out:
        lines.append(f"Accuracy on {counted(len(rows.y), f'{rows.name} row')}: {matrix_of(model, rows).accuracy:.4f}")
    return lines
