"""`glasswood show`"""

from pathlib import Path

from engine import InputError
from engine.explaining import gain_importance
from engine.models import AUTO, FittedModel, Predictor
from engine.rendering import description, outline_text, ratio_text, rules, to_sql, whole_dot
from engine.scoring import as_block, csv_block
from engine.storage import read_model
from engine.voting import SMOOTHED
from engine.wording import counted

from .terminal import document, result, standard_output, table_lines

MOST_COLUMNS = 20


def show(model: Path, form: str, number: int | None) -> None:
    fitted = read_model(model)
    if not fitted.is_forest:
        if number is not None:
            raise InputError("--tree picks one of a forest's trees, and this model is a single tree.")
        _show_tree(Predictor.of(fitted), form)
    elif number is None and form == "text":
        result(*_forest_summary(fitted))
    elif number is None or number > len(fitted.trees):
        trees = len(fitted.trees)
        raise InputError(f"This forest has {counted(trees, 'tree')}: pick one with --tree, from 1 to {trees}.")
    else:
        _show_tree(Predictor.of(fitted.member(number - 1)), form)


def _show_tree(predictor: Predictor, form: str) -> None:
    tree, target = predictor.model.tree, predictor.target
    match form:
        case "text":
            result(description(predictor), "", *outline_text(tree, target).split("\n"))
        case "rules":
            standard_output().write(csv_block(as_block(rules(tree, target)), header=True))
        case "dot":
            document(whole_dot(predictor).rstrip())
        case "sql":
            document(to_sql(predictor))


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
    sizes, source = [len(tree) for tree in model.trees], model.forest.tree_scores.source
    scores = [model.provenance.score] if model.provenance.score else []
    if model.split.kind != "time":  # by time, out-of-bag rows flatter it
        scores.append(f"Out-of-bag accuracy, by majority: {ratio_text(model.forest.out_of_bag.score)}")
    return [
        description(Predictor.of(model)),
        f"Its trees have {min(sizes):,} to {max(sizes):,} nodes, weighed on {source} rows.",
        *choices_made(model),
        *(finding.text for finding in model.provenance.findings),
        *scores,
        "",
        "Shares of the gain on training rows, which flatter columns of many values:",
        *table_lines(gain_importance(model).nlargest(MOST_COLUMNS), float_format=ratio_text),
    ]
