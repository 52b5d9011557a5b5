"""`glasswood show`"""

from pathlib import Path

import pandas as pd

from engine import ForestClassifier, ID3Classifier, InputError, load_model
from engine.forests import TUNED
from engine.rendering import description, outline_text, ratio_text
from engine.scoring import Model, as_block, csv_block, task_of, trees_of, with_task
from engine.trees import cutoff_of
from engine.voting import SMOOTHED
from engine.wording import counted

from .terminal import result, standard_output

MOST_COLUMNS = 20


def show(model: Path, form: str, number: int | None) -> None:
    classifier = load_model(model)
    if not isinstance(classifier, ForestClassifier):
        if number is not None:
            raise InputError("--tree picks one of a forest's trees, and this model is a single tree.")
        _show_tree(classifier, form)
    elif number is None and form == "text":
        result(_forest_summary(classifier))
    elif number is None or number > len(classifier.estimators_):
        trees = len(classifier.estimators_)
        raise InputError(f"This forest has {counted(trees, 'tree')}: pick one with --tree, from 1 to {trees}.")
    else:
        _show_tree(with_task(classifier.estimators_[number - 1], task_of(classifier)), form)


def _show_tree(tree: ID3Classifier, form: str) -> None:
    match form:
        case "text":
            result(f"{description(tree)}\n\n{outline_text(tree.tree_, cutoff_of(tree))}")
        case "rules":
            standard_output().write(csv_block(as_block(tree.rules()), header=True))
        case "dot":
            result(tree.to_dot().rstrip())
        case "sql":
            result(tree.to_sql())


def choices_made(model: Model) -> list[str]:
    """A sentence for each setting that the model chose for itself."""
    if isinstance(model, ID3Classifier):
        if model.max_leaf_nodes != "auto":
            return []
        return [f"Cross-validation chose a limit of {counted(model.tree_.growth.max_leaves or 0, 'leaf', 'leaves')}."]
    sentences = []
    if model.max_features == TUNED:
        sentences.append(f"Tuning chose to draw {model.max_features_:,} of the columns at each node.")
    if model.voting == SMOOTHED.name and model.out_of_bag_.smoothing.was_chosen:
        sentences.append(f"Its out-of-bag rows chose a smoothing of {model.smoothing_:g}.")
    return sentences


def _forest_summary(forest: ForestClassifier) -> str:
    trees = trees_of(forest)
    sizes = [len(tree) for tree in trees]
    importance = pd.Series(forest.feature_importances_, trees[0].schema.names).nlargest(MOST_COLUMNS)
    return "\n".join(
        [
            description(forest),
            f"Its trees have {min(sizes):,} to {max(sizes):,} nodes, weighed on {forest.tree_scores_.source} rows.",
            *choices_made(forest),
            f"Out-of-bag accuracy, by majority: {ratio_text(forest.oob_score_)}",
            "",
            "The most important columns:",
            importance.to_string(float_format=ratio_text),
        ]
    )
