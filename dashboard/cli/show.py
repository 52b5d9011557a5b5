"""`glasswood show`"""

import math
from contextlib import nullcontext
from pathlib import Path

from dashboard.cli.arguments import check_destination
from engine import InputError
from engine.dialects import STANDARD
from engine.explaining import gain_importance
from engine.models import AUTO, NOT_MEASURED, FittedModel, Predictor
from engine.rendering import description, outline_text, ratio_text, rules, to_onnx, to_sql, whole_dot
from engine.scoring import as_block, csv_block
from engine.storage import read_model
from engine.voting import SMOOTHED
from engine.wording import counted, printable

from .terminal import standard_output, table_lines, writing

MOST_COLUMNS = 20
OUT_OF_BAG_SCORES = {"classes": "Out-of-bag accuracy, by majority", "number": "Out-of-bag R², smoothed"}


def show(model: Path, form: str, number: int | None, dialect: str | None, out: Path | None) -> None:
    if dialect and form != "sql":
        raise InputError("--dialect is for SQL: add --as sql.")
    if form == "onnx" and out is None:
        raise InputError("ONNX is not text, so name a file for it with --out.")
    check_destination(out, model)
    content = _written(Predictor.of(_picked(read_model(model), form, number)), form, dialect or STANDARD.name)
    with writing(out) if out else nullcontext(standard_output()) as file:
        file.write(content)


def _picked(model: FittedModel, form: str, number: int | None) -> FittedModel:
    """The whole model, or the tree that --tree names."""
    if number is None and (not model.is_forest or form in ("text", "onnx")):
        return model
    if not model.is_forest:
        raise InputError("--tree picks one of a forest's trees, and this model is a single tree.")
    n_trees = len(model.members)
    if number is None or number > n_trees:
        raise InputError(f"This forest has {counted(n_trees, 'tree')}: pick one with --tree, from 1 to {n_trees}.")
    return model.member(number - 1)


def _written(predictor: Predictor, form: str, dialect: str) -> bytes:
    model = predictor.model
    match form:
        case "onnx":
            return to_onnx(predictor)
        case "rules":
            return csv_block(as_block(rules(model.tree, model.target)), header=True)
        case "dot":
            text = whole_dot(predictor).rstrip()
        case "sql":
            text = to_sql(predictor, dialect)
        case _:
            text = "\n".join(map(printable, _forest_summary(model) if model.is_forest else _outline(predictor)))
    return f"{text}\n".encode()


def _outline(predictor: Predictor) -> list[str]:
    return [description(predictor), "", *outline_text(predictor.model.tree, predictor.target).split("\n")]


def choices_made(model: FittedModel) -> list[str]:
    """A sentence for each setting that the model chose for itself."""
    growth, sentences = model.tree.growth, []
    if model.options.max_leaf_nodes == AUTO:
        sentences.append(f"Cross-validation chose a limit of {counted(growth.max_leaves or 0, 'leaf', 'leaves')}.")
    if model.is_forest and model.forest_options().is_tuned:
        sentences.append(f"Tuning chose to draw {growth.n_drawn:,} of the columns at each node.")
    if model.options.voting == SMOOTHED.name and model.forest.smoothing.was_chosen:
        rows = "Later" if model.split.kind == "time" else "Its out-of-bag"
        sentences.append(f"{rows} rows chose a smoothing of {model.forest.smoothing.value:g}.")
    return sentences


def _forest_summary(model: FittedModel) -> list[str]:
    sizes, scores = [len(tree) for tree in model.members], [model.provenance.score] if model.provenance.score else []
    if not math.isnan(model.out_of_bag_score):
        scores.append(f"{OUT_OF_BAG_SCORES[model.target.kind]}: {ratio_text(model.out_of_bag_score)}")
    weights = f". {NOT_MEASURED}" if model.imported_from else f", weighed on {model.forest.tree_scores.source} rows."
    return [
        description(Predictor.of(model)),
        f"Its trees have {min(sizes):,} to {max(sizes):,} nodes{weights}",
        *choices_made(model),
        *(finding.text for finding in model.provenance.findings),
        *scores,
        "",
        "Each column's part of the gain on training rows, which flatters columns of many values:",
        *table_lines(gain_importance(model).nlargest(MOST_COLUMNS), float_format=ratio_text),
    ]
