"""One node's gain table, with bars. It is HTML, so that the bars and the winner's mark can sit in its rows."""

from typing import NamedTuple

import streamlit as st

from engine.explaining import Candidate, NodeGains
from engine.rendering import (
    Figures,
    answer_text,
    class_colours,
    class_counts,
    node_sentence,
    path_text,
    spread_text,
    table_notes,
)
from engine.targets import Target
from engine.trees import Side, Tree
from engine.wording import counted

from .. import text
from ..components.assets import TEMPLATES
from ..figures.style import ACCENT, MUTED
from ..state import Workspace
from .explainers import gains_at

MOST_IN_TABLE_ORDER = 7
MOST_LISTED = 100
MOST_CLASSES = 6


class GainRow(NamedTuple):
    feature: str
    split: str
    figures: list[str]
    bar: float  # per cent
    mark: str
    is_winner: bool


def gain_panel(workspace: Workspace, tree: Tree, node: int, height: int = 300, target: Target | None = None) -> None:
    """Show what happened at a node of any tree, and its gain table."""
    gains = gains_at(workspace, tree, node)
    sentence, answer = node_sentence(tree, gains), answer_text(tree, node, target)
    if tree.is_leaf(node) and answer != answer_text(tree, node):
        sentence += f" The cut-off turns that to {answer}."
    st.markdown(text.markdown(sentence))
    st.html(gain_table_html(tree, gains, height))


def gain_table_html(tree: Tree, gains: NodeGains, height: int, hidden: bool = False) -> str:
    """Return the node's rule, contents and gains. With `hidden`, nothing gives the winner away."""
    criterion, impurity = gains.criterion, gains.criterion.impurity
    splits = [] if gains.stop_reason == "pure" else list(gains.splits)
    is_long, notes = len(splits) > MOST_IN_TABLE_ORDER, []
    if is_long and not hidden:
        splits.sort(key=lambda each: (each is not gains.featured, -round(each.score(criterion) / (gains.tie or 1))))
        which = f"The best {MOST_LISTED} of " if len(splits) > MOST_LISTED else ""
        notes.append(f"{which}{len(gains.candidates):,} columns, ranked. The table scrolls.")
    return TEMPLATES.get_template("trees/gain_panel.html").render(
        rule=path_text(tree, gains.node),
        n_rows=counted(gains.n_rows, "row"),
        impurity=f"{impurity.word} {Figures.at(tree, gains.node)(gains.impurity)}{impurity.unit}",
        contents=CONTENTS[tree.target.kind](tree, gains.node),
        headings=gains.headings.values(),
        rows=_rows(gains, splits[:MOST_LISTED], hidden),
        notes=[] if hidden else notes + table_notes(tree, gains),
        height=height if is_long else None,
        accent=ACCENT,
        muted=MUTED,
    )


def _mean_and_spread(tree: Tree, node: int) -> list[tuple[str, str]]:
    return [("", f"Mean {answer_text(tree, node)}, standard deviation {spread_text(tree, node)}")]


def _commonest_classes(tree: Tree, node: int) -> list[tuple[str, str]]:
    colours = class_colours(len(tree.target))
    counts = class_counts(tree.class_weights(node), tree.classes.names, MOST_CLASSES)
    return [("" if index is None else colours[index], count) for index, count in counts.items()]


# By the kind of target: what a node holds, as pairs of a colour, if any, and a text.
CONTENTS = {"classes": _commonest_classes, "number": _mean_and_spread}


def _rows(gains: NodeGains, candidates: list[Candidate], hidden: bool) -> list[GainRow]:
    criterion, headings, figure = gains.criterion, gains.headings, Figures.at(gains.tree, gains.node)
    if hidden:
        return [GainRow(each.feature, "", ["?"] * len(headings), 0, "", False) for each in candidates]
    top = max((each.score(criterion) for each in candidates if each.score(criterion) > 0), default=1)
    return [
        GainRow(
            each.feature,
            side.label if isinstance(side := each.branch(0), Side) else "",
            [figure(getattr(each, name), in_column=True) for name in headings],
            round(100 * max(each.score(criterion), 0) / top, 1),
            _mark(gains, each),
            each is gains.chosen,
        )
        for each in candidates
    ]


def _mark(gains: NodeGains, candidate: Candidate) -> str:
    if candidate is gains.chosen:
        return "✓ yours" if gains.by_hand else "✓ chosen"
    if candidate in gains.best:
        return "tied" if gains.chosen in gains.best else "best"
    return "" if candidate in gains.eligible else "barred"
