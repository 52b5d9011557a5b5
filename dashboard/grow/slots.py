"""One step as HTML: its sentence, its gain table and its arithmetic, ready for the browser to show at once."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup

from engine.explaining import Candidate, NodeGains
from engine.rendering import (
    ROUNDING,
    branch_lines,
    branch_table,
    gain_lines,
    judge_guess,
    node_lines,
    node_sentence,
)
from engine.trees import Tree
from engine.wording import category_text, counted

from ..components.assets import TEMPLATES
from ..components.stepper import Step
from ..state import Scope, Workspace
from ..trees.explainers import explainer_of, gains_at
from ..trees.gain_panel import gain_table_html
from ..trees.node_rows import actual_text, training_listing
from . import guessing
from .dots import dot_chart
from .thresholds import threshold_chart

GAIN_TABLE_HEIGHT = 180
MOST_ROWS_SHOWN = 6
MOST_COLUMNS_SHOWN = 12
SMALL_TABLE = 16, 5  # rows and columns
MOST_BRANCHES, FIRST_BRANCHES = 4, 2
MACROS: Any = TEMPLATES.get_template("grow/slots.html").module
BRANCH_NOTES = {
    "classes": "Rows of each class down each branch.",
    "number": "A variance is the sum of the squared deviations from the mean, divided by the rows.",
}


def step_at(workspace: Workspace, tree: Tree, node: int) -> Step:
    """Return a node's step, as the learner's guess and choice of column leave it."""
    grow = workspace.grow
    picks = grow.is_guessing.value, grow.guesses.value.get(node), grow.worked.value.get(node)
    return workspace.memo(
        Scope.SHOWN_TREE, ("step", node, picks), lambda: _step(workspace, tree, gains_at(workspace, tree, node))
    )


def _step(workspace: Workspace, tree: Tree, gains: NodeGains) -> Step:
    is_hidden, rows = guessing.is_waiting(workspace, gains), counted(gains.n_rows, "row")
    sentence = f"Which column splits these {rows} best? Pick one to see the gains."
    table = Markup(gain_table_html(tree, gains, GAIN_TABLE_HEIGHT, is_hidden))
    split = _worked_split(workspace, gains)
    slots = {
        "sentence": MACROS.sentence(sentence if is_hidden else node_sentence(tree, gains)),
        "gains": _guess(workspace, gains) + table + _pure_rows(workspace, tree, gains),
        "arithmetic": _arithmetic(gains, split, is_hidden),
        "rows": _rows(workspace, tree, gains) if lists_rows(workspace) else "",
        "counts": _counts(tree, gains, split) if split else "",
        "dots": "",
    }
    slots |= {name: draw(workspace, gains, split, is_hidden) for name, draw in PLOTS[tree.target.kind].items()}
    if split and len(gains.splits) > 1:
        # While a guess is awaited, the choice of column changes only the counts and the dots.
        for beside in ("counts", "dots") if is_hidden else ("arithmetic",):
            slots[beside] = _column_picker(gains, split, is_hidden) + slots[beside]
    if split and split.column.numeric and gains.has_rivals and not is_hidden:
        slots["counts"] += _thresholds(workspace, tree, gains, split)
    return Step(gains.node, not is_hidden, {name: str(html) for name, html in slots.items()})


def _guess(workspace: Workspace, gains: NodeGains) -> Markup:
    """Return the columns to pick from or, afterwards, how the pick did."""
    if guess := guessing.guess_at(workspace, gains):
        return Markup(MACROS.verdict(judge_guess(gains, guess), guess in gains.best))
    if not guessing.is_waiting(workspace, gains):
        return Markup()
    options = {each.feature: each.feature for each in gains.candidates}
    return Markup(MACROS.picker("guess", "Your guess", gains.node, options, None))


def _pure_rows(workspace: Workspace, tree: Tree, gains: NodeGains) -> Markup:
    """Return a few of a pure leaf's rows, which take the place of its gain table."""
    if gains.stop_reason != "pure" or not gains.has_rivals or lists_rows(workspace):
        return Markup()
    cells, caption = _listing(workspace, tree, gains, MOST_ROWS_SHOWN)
    return Markup(MACROS.table(cells, "Row", category_text, caption))


def _column_picker(gains: NodeGains, split: Candidate, is_hidden: bool) -> Markup:
    names = {
        str(index): each.feature if each in gains.candidates else f"{each.feature} (yours)"
        for index, each in enumerate(gains.splits)
    }
    label, picked = "Look at" if is_hidden else "Column", str(gains.splits.index(split))
    return Markup(MACROS.picker("worked", label, gains.node, names, picked, is_hidden))


def _arithmetic(gains: NodeGains, split: Candidate | None, is_hidden: bool) -> Markup:
    """While the gains are hidden, only the node's own impurity is worked out."""
    if split is None or is_hidden:
        return Markup(MACROS.equations([node_lines(gains)], "The rest appears once you have guessed." * is_hidden))
    branches = branch_lines(gains, split)
    groups = [node_lines(gains), *branches, *([line] for line in gain_lines(gains, split))]
    # Many branches are folded away after the first few, so that the result stays in view.
    folded = range(1 + FIRST_BRANCHES, 1 + len(branches)) if len(branches) > MOST_BRANCHES else range(0)
    return Markup(MACROS.equations(groups, ROUNDING, folded))


def _dots(workspace: Workspace, gains: NodeGains, split: Candidate | None, is_hidden: bool) -> Markup:
    numbers = workspace.dataset.training.numbers[gains.sample.rows] if gains.sample else np.empty(0)
    return Markup(MACROS.dots(dot_chart(gains, split, numbers, is_hidden)))


# By the kind of target: the slots that plot a node's rows.
PLOTS: dict[str, dict[str, Callable[..., Markup]]] = {"classes": {}, "number": {"dots": _dots}}


def _thresholds(workspace: Workspace, tree: Tree, gains: NodeGains, split: Candidate) -> Markup:
    curve = explainer_of(workspace, tree).threshold_curve(gains.node, split)
    chart = threshold_chart(curve, gains, split in gains.candidates)
    return Markup(MACROS.thresholds(chart, split.feature, gains.criterion.impurity.gain_label))


def _counts(tree: Tree, gains: NodeGains, split: Candidate) -> Markup:
    counts, notes = branch_table(gains, split), [BRANCH_NOTES[tree.target.kind]]
    if len(counts) < split.n_branches:
        notes.append(f"These are the first {len(counts)} of {split.n_branches:,} branches; the figures count them all.")
    if tree.is_weighted:
        notes.append("The classes are weighted, so these are weights and not numbers of rows.")
    return Markup(MACROS.table(counts, split.feature, str, " ".join(notes)))


def _worked_split(workspace: Workspace, gains: NodeGains) -> Candidate | None:
    """Return the split to work through: the learner's pick, else the featured one unless that would give it away."""
    if gains.stop_reason == "pure" or gains.featured is None:
        return None
    usual = gains.candidates[0] if guessing.is_waiting(workspace, gains) else gains.featured
    by_index = {str(index): split for index, split in enumerate(gains.splits)}
    return by_index.get(workspace.grow.worked.value.get(gains.node, ""), usual)


def lists_rows(workspace: Workspace) -> bool:
    """Whether the training table is small enough to stand under the picture."""
    rows = workspace.training_rows
    return rows is not None and len(rows.y) <= SMALL_TABLE[0] and rows.X.shape[1] <= SMALL_TABLE[1]


def _rows(workspace: Workspace, tree: Tree, gains: NodeGains) -> Markup:
    """Return the node's rows, in two halves side by side if they are many."""
    cells, _ = _listing(workspace, tree, gains, SMALL_TABLE[0])
    half = len(cells) if len(cells) <= SMALL_TABLE[0] // 2 else (len(cells) + 1) // 2
    halves = [part for part in (cells.iloc[:half], cells.iloc[half:]) if len(part)]
    return Markup(MACROS.halves(halves, category_text))


def _listing(workspace: Workspace, tree: Tree, gains: NodeGains, most: int) -> tuple[pd.DataFrame, str]:
    table, caption = training_listing(workspace, tree, gains.node, most)
    cells = table.iloc[:, :MOST_COLUMNS_SHOWN].astype(object)
    if (name := workspace.dataset.target) in cells:
        cells[name] = [actual_text(tree.target, value) for value in cells[name]]
    return cells.where(cells.notna(), None), caption
