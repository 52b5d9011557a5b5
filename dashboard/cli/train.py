"""`glasswood train`"""

from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

from dashboard.cli.arguments import check_destination, class_index, column_names
from engine import InputError
from engine.evaluation import Score, at_cheapest, fair_score, offered_cutoff
from engine.forests import TUNED
from engine.metrics import Costs
from engine.models import FittedModel, Options, Predictor, TreeOptions
from engine.pitfalls import Checked
from engine.preparation import (
    TEXTBOOK_TREES,
    Dataset,
    check_options,
    prepare,
    train_forest,
    train_on_all_rows,
    train_tree,
    usual_forest_options,
    usual_tree_options,
    usually_learns_all_rows,
)
from engine.reading import kind_of
from engine.rendering import ReportSource, cutoff_offer, description, score_sentences, split_lever
from engine.scoring import Batch, Output, check_scores_workbook
from engine.storage import write_model
from engine.voting import SMOOTHED
from engine.wording import by_column, category_text, counted, named, quoted

from .cluster import on_cluster
from .predict import is_workbook, write_output
from .report import ReportOptions
from .show import choices_made
from .terminal import note, progress_line, result, warn, writing
from .training_file import checked_file, finding_line

SHARED_OPTIONS = ("criterion", "categorical_split", "max_depth", "min_samples_leaf", "class_weight")
OWN_OPTIONS = {
    "tree": ("max_leaves", "prune_confidence"),
    "forest": ("trees", "voting", "category_penalty", "tune", "scheduler"),
}
PARAMETERS = {"trees": "n_estimators", "max_leaves": "max_leaf_nodes"}  # where the library has another name


def train(
    file: Path,
    out: Path,
    kind: str,
    seed: int,
    all_rows: bool | None,
    scores: Path | None,
    positive: str | None,
    cutoff: float | None,
    costs: tuple[float, float] | None,
    **options: Any,
) -> None:
    asked, by = ReportOptions.taken_from(options, "by"), options.pop("by")
    _check_destinations([file, *filter(None, [asked.new])], out, scores, asked.report)
    if scores and kind == "tree":
        raise InputError("--scores is only for --model forest: a single tree has learned from its training rows.")
    if costs and (positive is None or cutoff is not None):
        raise InputError("--costs needs --positive, the class that can be missed, and takes the place of --cutoff.")
    settings, policy = _take_settings(kind, options), Costs(*costs) if costs else None
    scheduler = settings.pop("scheduler", None)
    shares = {name: share for name in ("validation_share", "test_share") if (share := options.pop(name)) is not None}

    checked = checked_file(file, **options)
    if shares or checked.recipe.split.kind != "time":  # only the latest rows can score a model that is split by time
        shares = {"validation_share": 0, "test_share": 0} | shares
    dataset = prepare(checked.table, replace(checked.recipe, seed=seed, **shares))
    if is_workbook(scores):
        check_scores_workbook(checked.table, dataset.classes)
    model_options, label = _options(kind, dataset, settings, seed), _class_of_interest(dataset, positive, cutoff)
    check_options(dataset, model_options)
    by = by and column_names(list(checked.table.frame), [by])[0]
    if asked.lever is not None:
        split_lever(asked.lever, dataset.features)  # so that a slip is refused before the work
    notes = _notes(checked, dataset)
    note([*notes, *map(finding_line, checked.findings)])

    with nullcontext() if scheduler is None else on_cluster(scheduler):
        model = _grow(dataset, model_options)
        if label is not None:
            model = model.with_target(model.classes.with_interest(model.classes.index(label), cutoff))
        if policy:
            model = at_cheapest(model, policy, dataset.parts)
        with progress_line("Scoring"):
            score = fair_score(Predictor.of(model), dataset.parts)
        model = saved = asked.named(model).with_provenance(findings=checked.findings, score=score.line)
        if len(dataset.parts) > 1 and (usually_learns_all_rows(dataset) if all_rows is None else all_rows):
            with progress_line("Learning from all rows") as progress:
                saved = train_on_all_rows(model, dataset, progress)
    with writing(out) as model_file:
        write_model(saved, model_file)
    result(*_summary(model, saved, dataset, score), f"Saved as {out}")
    if scores:
        batch = Batch.of_table(Predictor.of(saved), checked.table, dataset)
        write_output(Output(batch), scores)
        note([batch.learned_note])
    source = ReportSource(checked.table.name, checked.table, notes, seed if len(dataset.parts) > 1 else None)
    asked.write(source, Predictor.of(model), dataset.parts, by, in_use=Predictor.of(saved), policy=policy)
    _judge(score, Predictor.of(model), dataset)


def _check_destinations(inputs: list[Path], *outputs: Path | None) -> None:
    given = [each for each in outputs if each]
    for each in given:
        check_destination(each, *inputs)
    if len({each.resolve() for each in given}) < len(given):
        raise InputError("--out, --scores and --report each need a file of their own.")


def _take_settings(kind: str, options: dict[str, Any]) -> dict[str, Any]:
    """Take out those of the model's options that were given."""
    names = [*SHARED_OPTIONS, *OWN_OPTIONS["tree"], *OWN_OPTIONS["forest"]]
    settings = {name: value for name in names if (value := options.pop(name)) is not None}
    for name in settings:
        if name not in SHARED_OPTIONS + OWN_OPTIONS[kind]:
            other = "tree" if kind == "forest" else "forest"
            raise InputError(f"--{name.replace('_', '-')} is only for --model {other}.")
    if settings.pop("tune", False):
        settings = {"max_features": TUNED, "voting": SMOOTHED.name} | settings
    return {PARAMETERS.get(name, name): value for name, value in settings.items()}


def _options(kind: str, dataset: Dataset, settings: dict[str, Any], seed: int) -> Options:
    if kind == "forest":
        return replace(usual_forest_options(dataset), random_state=seed, **settings)
    limit = settings.get("max_leaf_nodes")
    if limit == "all" or (limit is None and {"max_depth", "prune_confidence"} & settings.keys()):
        return replace(replace(TEXTBOOK_TREES[dataset.kind], **settings), max_leaf_nodes=None)  # cut only as told
    return replace(usual_tree_options(dataset), **settings)


def _class_of_interest(dataset: Dataset, positive: str | None, cutoff: float | None) -> Any:
    if positive is None and cutoff is None:
        return None
    if not dataset.classes:
        raise InputError(f"{quoted(dataset.target)} is a number: --positive and --cutoff need classes, or --bands.")
    return dataset.classes[class_index(list(map(category_text, dataset.classes)), positive)]


def _notes(checked: Checked, dataset: Dataset) -> list[str]:
    """The reader's notes, with those on what starts left out replaced by what was in fact left out."""
    table = checked.table
    reasons = {name: why for name, why in table.left_out.items() if name not in (*dataset.features, dataset.target)}
    if (groups := checked.recipe.unlearned_groups) in checked.recipe.features:
        reasons[str(groups)] = "it marks the groups"
    notes: list[str] = [each for each in table.notes if each.kind != "left_out"]
    notes += by_column({name: [f"left out ({why}); --keep overrules that"] for name, why in reasons.items()})
    if checked.recipe.bands:
        notes.append(f"{quoted(dataset.target)} is cut into the bands {named(dataset.classes)}.")
    elif len(dataset.classes) > 2 and kind_of(table.frame[dataset.target]) == "numeric":
        notes.append(f"Each value of {quoted(dataset.target)} is a class; --regression predicts it as a number.")
    return [*notes, *dataset.notes]


def _grow(dataset: Dataset, options: Options) -> FittedModel:
    if isinstance(options, TreeOptions):
        with progress_line("Growing the tree"):
            return train_tree(dataset, options)
    with progress_line("Growing trees") as progress:
        return train_forest(dataset, options, progress)


def _summary(held_out: FittedModel, saved: FittedModel, dataset: Dataset, score: Score) -> list[str]:
    trained = f"Trained on {counted(len(dataset.training.y), 'row')}"
    n_rows = sum(len(each.y) for each in dataset.parts)
    lines = [
        description(Predictor.of(held_out)),
        f"{trained} of {n_rows:,}, {dataset.split_phrase}." if len(dataset.parts) > 1 else f"{trained}.",
        *choices_made(held_out),
        score.line,
        *([score.baseline_sentence] if score.beats_baseline and not score.only_ranks else []),
    ]
    if saved.learned_all_rows:
        lines.append(f"The saved model is not that one: it has the same settings, and learned all {n_rows:,} rows.")
    elif len(dataset.parts) > 1:
        lines.append(f"That is the saved model. With --all-rows it would go on to learn from all {n_rows:,} rows.")
    return lines


def _judge(score: Score, predictor: Predictor, dataset: Dataset) -> None:
    if score.only_ranks:
        cutoff = offered_cutoff(score, predictor, dataset.parts)
        offer = (
            []
            if cutoff is None
            else [f"{cutoff_offer(score.outcomes.positive, cutoff)[:-1]}: see --positive and --cutoff."]
        )
        note([*score_sentences(score), *offer])
    elif not score.beats_baseline:
        warn([f"{score.baseline_sentence[:-1]} on {score.rows}."])
