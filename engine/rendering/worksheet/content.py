"""What a worksheet says, as plain text and formulas. The HTML and the LaTeX are both written from this.

No question names a column that an earlier one asks for: a node is given by its rows, and its table lists every column.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...arrays import Array
from ...display import cell_text
from ...errors import InputError
from ...explaining import Explainer
from ...explaining.candidates import Candidate
from ...explaining.gain_tables import NodeGains
from ...trees.branches import Side
from ...trees.tree import Tree
from ...wording import counted
from ..arithmetic import ROUNDING, candidate_lines, node_lines
from ..formulas import Equation
from ..narration import node_sentence
from ..phrases import Figures, answer_text
from ..rules import rule_text, rules
from ..tree_words import tree_words
from ..words import WORDS

MOST_ROWS = 150
MOST_COLUMNS = 12
MOST_SPLITS = 30
NO_FIGURE = "–"
# The leaves that a student could not foresee from the stated limits.
GIVEN_LEAVES = {"by_hand": "by hand", "pruned": "by pruning", "max_leaf_nodes": "by the limit on leaves"}


@dataclass(frozen=True)
class TableRow:
    """One line of a gain table. Its name gives the threshold or the groups, which take too long to find by hand."""

    name: str
    figures: list[str]
    equations: list[Equation]
    verdict: str


@dataclass(frozen=True)
class NodeQuestion:
    rows: str
    given: str  # a split that was made by hand
    rule: str  # the rest is for the key alone
    contents: str
    impurity: list[Equation]
    workings: list[TableRow]
    answer: str


@dataclass(frozen=True)
class Worksheet:
    title: str
    task: str
    conditions: list[str]
    header: list[str]
    rows: list[list[str]]
    impurity_name: str
    headings: list[str]
    questions: list[NodeQuestion]
    rules: list[str]
    rounding: str = ROUNDING


def check_size(tree: Tree) -> None:
    """Refuse what nobody would work through by hand."""
    for count, most, noun in (
        (int(tree.n_rows[0]), MOST_ROWS, "training rows"),
        (len(tree.schema.features), MOST_COLUMNS, "columns"),
        (np.count_nonzero(~tree.leaves), MOST_SPLITS, "splits"),
    ):
        if count > most:
            raise InputError(f"A worksheet has room for {most} {noun}, and this tree has {count:,}.")
    if len(tree) == 1:
        raise InputError("This tree has no split, so a worksheet would have nothing to ask.")


def make_worksheet(
    explainer: Explainer, X: pd.DataFrame, title: str, target: str, numbers: Array | None = None
) -> Worksheet:
    """Return the sheet for the table X that the explainer was given. Its rows count from 1, or have these `numbers`."""
    tree = explainer.tree
    check_size(tree)
    criterion = tree.criterion
    numbers = np.arange(1, len(X) + 1) if numbers is None else numbers
    sample = np.repeat(np.arange(len(X)), explainer.repeats)  # a row drawn twice is listed twice
    cells = tree.schema.with_derived(tree.schema.select(X).iloc[sample]).astype(object)
    rows = [
        [str(number), *(cell_text(cell) for cell in row), tree.target.label_text(label)]
        for number, row, label in zip(numbers[sample], cells.to_numpy(), explainer.labels[sample], strict=True)
    ]
    table = rules(tree)
    return Worksheet(
        title=title,
        task=f"Grow a tree that predicts {target}. At each node below, {criterion.task}",
        conditions=[*_limits(tree), *_given_leaves(explainer, numbers)],
        header=["Row", *tree.schema.feature_names, target],
        rows=rows,
        impurity_name=criterion.impurity.name,
        headings=list(criterion.headings.values()),
        questions=[_question(explainer, node, numbers) for node in np.flatnonzero(~tree.leaves).tolist()],
        rules=[
            f"If {rule}, then {answer_text(tree, node)}."
            for rule, node in zip(table["rule"], table["node"], strict=True)
        ],
    )


def _limits(tree: Tree) -> Iterator[str]:
    """Yield a sentence for each setting that a student needs in order to reach the key's tree."""
    growth = tree.growth
    yield "A tie goes to the column listed first. Skip a column that cannot split a node's rows."
    if growth.min_samples_leaf > 1:
        yield f"A split is allowed only if every branch keeps at least {growth.min_samples_leaf:,} rows."
    # A split that is set by hand overrules the next three limits.
    unless = ", unless its split is set by hand" if any(each.column is not None for each in growth.overrides) else ""
    if growth.max_depth is not None:
        yield f"A node {counted(growth.max_depth, 'level')} or more below the root is a leaf{unless}."
    if growth.min_gain:
        yield f"A node is a leaf if its best split gains less than {growth.min_gain:g}{unless}."
    if growth.max_leaves:
        more = ", or more if the splits set by hand need them" if unless else ""
        yield f"The tree may have at most {counted(growth.max_leaves, 'leaf', 'leaves')}{more}."
    if growth.seed is not None:
        yield "This is a forest's tree: count a row as often as it is listed, and use only each node's listed columns."
    elif growth.class_weights is not None:
        weights = zip(tree.classes.names, growth.class_weights, strict=True)
        yield f"Count each row by its class's weight ({'; '.join(f'{name}: {each:.5g}' for name, each in weights)})."
    if growth.shuffled:
        yield f"The {WORDS[tree.target.kind].labels} have been shuffled among the rows."


def _given_leaves(explainer: Explainer, numbers: Array) -> Iterator[str]:
    for node, reason in enumerate(explainer.tree.stop_reasons):
        if reason in GIVEN_LEAVES:
            yield f"The node with {_rows_at(explainer, node, numbers)} is made a leaf {GIVEN_LEAVES[reason]}."


def _rows_at(explainer: Explainer, node: int, numbers: Array) -> str:
    own = numbers[explainer.rows_at(node)]
    return f"{'row' if len(own) == 1 else 'rows'} {', '.join(map(str, own))}"


def _question(explainer: Explainer, node: int, numbers: Array) -> NodeQuestion:
    tree, gains, given = explainer.tree, explainer.explain(node), ""
    if gains.by_hand and gains.chosen:
        given = f"This split is set by hand: mark the best as usual, but split on {_name(tree, gains.chosen)}."
    return NodeQuestion(
        rows=f"The node with {_rows_at(explainer, node, numbers)}" if node else "The root, with every row",
        given=given,
        rule=rule_text(tree, node) if node else "The root",
        contents=tree_words(tree).contents(node),
        impurity=node_lines(gains),
        workings=[row for name in gains.drawn for row in _table_rows(tree, gains, name)],
        answer=node_sentence(tree, gains),
    )


def _table_rows(tree: Tree, gains: NodeGains, feature: str) -> Iterator[TableRow]:
    """Yield a column's lines of the gain table: one, or two if a threshold was set by hand."""
    headings = gains.criterion.headings
    splits = [each for each in gains.splits if each.feature == feature]
    if not splits:
        verdict = "a branch too small" if feature in gains.too_small else "cannot split"
        yield TableRow(feature, [NO_FIGURE] * len(headings), [], verdict)
    for split in splits:
        figures = [Figures.at(tree, gains.node)(getattr(split, field), in_column=True) for field in headings]
        yield TableRow(_name(tree, split), figures, candidate_lines(gains, split), _verdict(gains, split))


def _verdict(gains: NodeGains, split: Candidate) -> str:
    verdicts = []
    if split in gains.best:
        verdicts.append("best" if split is gains.winner else "tied, listed later")
    elif split in gains.candidates and split not in gains.eligible:
        verdicts.append("below the mean gain")
    if gains.by_hand and split is gains.chosen:
        verdicts.append("set by hand")
    return ", ".join(verdicts)


def _name(tree: Tree, split: Candidate) -> str:
    first = split.branch(0)
    if split.missing_side:
        sign = "≤" if split.missing_side == "left" else ">"
        side = split.column.side_text(split.threshold, above=False)
        return f"{split.feature} {side} (missing values go {split.missing_side}, with {sign})"
    if isinstance(first, Side):
        return f"{split.feature} {first.label}"
    if tree.growth.categorical_split == "binary":
        return f"{split.feature}: {first.label} against the rest"
    return split.feature
