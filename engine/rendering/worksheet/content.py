"""What a worksheet says, as plain text and formulas. Both ways of writing it read from this."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...errors import InputError
from ...explaining.candidates import Candidate
from ...explaining.gain_tables import Explainer, Explanation
from ...trees.branches import Side, category_text
from ...trees.tree import Tree, class_names
from ..arithmetic import ROUNDING, Line, candidate_lines, node_line
from ..narration import tell
from ..phrases import amount, class_mix, figure
from ..rules import rule_text, rules

MOST_ROWS = 150
MOST_COLUMNS = 12
MOST_SPLITS = 30


@dataclass(frozen=True)
class Working:
    """One candidate. Its name gives the threshold or the groups, which would take too long to find by hand."""

    name: str
    figures: list[str]
    lines: list[Line]
    is_chosen: bool


@dataclass(frozen=True)
class Exercise:
    where: str
    rows: str
    classes: str
    impurity: Line
    workings: list[Working]
    answer: str


@dataclass(frozen=True)
class Worksheet:
    title: str
    task: str
    header: list[str]
    rows: list[list[str]]
    impurity_name: str
    headings: list[str]
    exercises: list[Exercise]
    rules: list[str]
    rounding: str = ROUNDING


def check_size(tree: Tree) -> None:
    """Refuse what nobody would work through by hand."""
    for count, most, noun in (
        (int(tree.n_rows[0]), MOST_ROWS, "training rows"),
        (len(tree.schema.columns), MOST_COLUMNS, "columns"),
        (np.count_nonzero(~tree.leaves), MOST_SPLITS, "splits"),
    ):
        if count > most:
            raise InputError(f"A worksheet has room for {most} {noun}, and this tree has {count:,}.")
    if len(tree) == 1:
        raise InputError("This tree has no split, so a worksheet would have nothing to ask.")


def make_worksheet(explainer: Explainer, X: pd.DataFrame, title: str, target: str) -> Worksheet:
    """X is the table that the explainer was given."""
    tree = explainer.tree
    check_size(tree)
    criterion, names = tree.criterion, class_names(tree)
    sample = np.repeat(np.arange(len(X)), explainer.repeats)  # a row drawn twice is listed twice
    cells = tree.schema.select(X).iloc[sample].astype(object)
    rows = [
        [str(number), *(category_text(None if pd.isna(cell) else cell) for cell in row), names[label]]
        for number, (row, label) in enumerate(zip(cells.to_numpy(), explainer.labels[sample], strict=True), 1)
    ]
    table = rules(tree)
    return Worksheet(
        title=title,
        task=f"Grow a tree that predicts {target}. At each node below, {criterion.task}{_weights_note(tree)}",
        header=["Row", *tree.schema.names, target],
        rows=rows,
        impurity_name=criterion.impurity.name,
        headings=list(criterion.headings.values()),
        exercises=[_exercise(explainer, node, sample) for node in np.flatnonzero(~tree.leaves).tolist()],
        rules=[
            f"If {rule}, then {category_text(label)}."
            for rule, label in zip(table["rule"], table["prediction"], strict=True)
        ],
    )


def _weights_note(tree: Tree) -> str:
    if tree.growth.class_weights is None or tree.growth.seed is not None:
        return ""
    weights = zip(class_names(tree), tree.growth.class_weights, strict=True)
    return (
        f" Count each row by its class's weight ({'; '.join(f'{name}: {amount(weight)}' for name, weight in weights)})."
    )


def _exercise(explainer: Explainer, node: int, sample: np.ndarray) -> Exercise:
    tree, explanation = explainer.tree, explainer.explain(node)
    numbers = np.flatnonzero(np.isin(sample, explainer.rows_at(node))) + 1
    return Exercise(
        where=rule_text(tree, node) if node else "The root",
        rows=f"Rows {', '.join(map(str, numbers))}" if node else f"All {len(numbers)} rows",
        classes=", ".join(class_mix(explanation.class_weights, class_names(tree), len(tree.classes)).values()),
        impurity=node_line(explanation),
        workings=[_working(tree, explanation, candidate) for candidate in explanation.candidates],
        answer=tell(tree, explanation),
    )


def _working(tree: Tree, explanation: Explanation, candidate: Candidate) -> Working:
    first, name = candidate.branch(0), candidate.feature
    if isinstance(first, Side):
        name += f" {first.label}"
    elif tree.growth.categorical_split == "binary":
        name += f": {first.label} against the rest"
    figures = [figure(getattr(candidate, field)) for field in explanation.criterion.headings]
    return Working(name, figures, candidate_lines(explanation, candidate), candidate is explanation.chosen)
