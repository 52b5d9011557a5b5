"""`glasswood train`"""

import math
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from engine import InputError, read_table
from engine.evaluation import matrix_of, out_of_bag_matrix
from engine.forests import TUNED
from engine.metrics import Baseline, baseline_of
from engine.models import FittedModel, ForestOptions, Predictor, TreeOptions
from engine.preparation import Dataset, Recipe, prepare, suggest_recipe, train_forest, train_tree
from engine.reading import Table, with_kinds
from engine.rendering import description
from engine.storage import write_model
from engine.voting import SMOOTHED
from engine.wording import by_column, category_text, counted, named, quoted

from .cluster import on_cluster
from .show import choices_made
from .terminal import (
    check_destination,
    class_index,
    column_names,
    note,
    progress_line,
    reading_keywords,
    result,
    warn,
    writing,
)

SHARED_OPTIONS = ("criterion", "categorical_split", "max_depth", "min_samples_leaf", "class_weight")
OWN_OPTIONS = {"tree": ("max_leaves", "prune_confidence"), "forest": ("trees", "voting", "tune", "scheduler")}
PARAMETERS = {"trees": "n_estimators", "max_leaves": "max_leaf_nodes"}  # where the library has another name


@dataclass(frozen=True)
class Score:
    rows: str
    accuracy: float
    baseline: Baseline
    method: str = ""

    def __str__(self) -> str:
        return f"Accuracy on {self.rows}{self.method}: {self.accuracy:.4f}"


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
    positive: str | None,
    cutoff: float | None,
    **options: Any,
) -> None:
    check_destination(out, file)
    settings = _take_settings(kind, options)
    scheduler = settings.pop("scheduler", None)

    with progress_line("Reading"):
        table = read_table(file, **reading_keywords(options))
    if categorical:
        table = with_kinds(table, dict.fromkeys(column_names(list(table.frame), categorical), "categorical"))
    recipe = _recipe(table, target, keep, leave_out)
    recipe = replace(recipe, validation_share=validation_share, test_share=test_share, seed=seed)
    dataset = prepare(table, recipe := recipe if bands is None else replace(recipe, bands=bands))
    note(_notes(table, recipe, dataset))
    names = list(map(category_text, dataset.classes))
    index = None if positive is None and cutoff is None else class_index(names, positive)

    model = _grow_forest(dataset, settings, seed, scheduler) if kind == "forest" else _grow_tree(dataset, settings)
    model = model.with_target(model.target.with_interest(index, cutoff))
    with writing(out) as model_file:
        write_model(model, model_file)
    predictor = Predictor.of(model)
    scores = _scores(predictor, dataset)
    trained = f"Trained on {counted(len(dataset.training.y), 'row')}."
    result("\n".join([description(predictor), trained, *choices_made(model), *map(str, scores), f"Saved as {out}"]))
    for score in scores[-1:]:
        sentence = f"{score.baseline.sentence(score.accuracy)[:-1]} on {score.rows}."
        (note if score.baseline.is_beaten_by(score.accuracy) else warn)([sentence])


def _take_settings(kind: str, options: dict[str, Any]) -> dict[str, Any]:
    """Those of the model's options that were given. Only the reading options are left behind."""
    names = [*SHARED_OPTIONS, *OWN_OPTIONS["tree"], *OWN_OPTIONS["forest"]]
    settings = {name: value for name in names if (value := options.pop(name)) is not None}
    for name in settings:
        if name not in SHARED_OPTIONS + OWN_OPTIONS[kind]:
            other = "tree" if kind == "forest" else "forest"
            raise InputError(f"--{name.replace('_', '-')} is only for --model {other}.")
    if settings.pop("tune", False):
        settings = {"max_features": TUNED, "voting": SMOOTHED.name} | settings
    return {PARAMETERS.get(name, name): value for name, value in settings.items()}


def _recipe(table: Table, target: str, keep: tuple[str, ...], leave_out: tuple[str, ...]) -> Recipe:
    recipe = suggest_recipe(table, *column_names(list(table.frame), [target]))
    used = {*recipe.features, *column_names(list(table.frame), keep)} - {*column_names(list(table.frame), leave_out)}
    return replace(recipe, features=tuple(name for name in table.frame if name in used))


def _notes(table: Table, recipe: Recipe, dataset: Dataset) -> list[str]:
    """The reader's notes, with those on what starts left out replaced by what was in fact left out."""
    reasons = {name: why for name, why in table.left_out.items() if name not in (*dataset.features, dataset.target)}
    notes: list[str] = [each for each in table.notes if each.kind != "left_out"]
    notes += by_column({name: [f"left out ({why}); --keep overrules that"] for name, why in reasons.items()})
    if recipe.bands:
        notes.append(
            f"{quoted(recipe.target)} is cut into the bands {named(dataset.classes)}; "
            "--bands sets their number, and --categorical makes each value a class."
        )
    return [*notes, *dataset.notes]


def _grow_tree(dataset: Dataset, settings: dict[str, Any]) -> FittedModel:
    with progress_line("Growing the tree"):
        return train_tree(dataset, TreeOptions(**settings))


def _grow_forest(dataset: Dataset, settings: dict[str, Any], seed: int, scheduler: str | None) -> FittedModel:
    with nullcontext() if scheduler is None else on_cluster(scheduler), progress_line("Growing trees") as progress:
        return train_forest(dataset, ForestOptions(random_state=seed, **settings), progress)


def _scores(predictor: Predictor, dataset: Dataset) -> list[Score]:
    """The model's accuracy on each kind of row, the fairest measure last."""
    scores, parts = [], [rows for rows in (dataset.validation, dataset.test) if rows]
    if not predictor.model.is_forest:
        parts.insert(0, dataset.training)
    elif not math.isnan(predictor.model.forest.out_of_bag.score):
        matrix = out_of_bag_matrix(predictor, dataset.training)
        rows = counted(len(dataset.training.y) - predictor.model.forest.out_of_bag.n_left_out, "out-of-bag row")
        method = f", by {predictor.voting}{'' if predictor.target.cutoff is None else ' and the cut-off'}"
        scores.append(Score(rows, matrix.accuracy, baseline_of(matrix), method))
    for part in parts:
        matrix = matrix_of(predictor, part)
        scores.append(Score(counted(len(part.y), f"{part.name} row"), matrix.accuracy, baseline_of(matrix)))
    return scores
