"""One node's gain table, with bars. It is HTML, so that the bars and the winner's mark can sit in its rows."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import streamlit as st
from jinja2 import Environment, FileSystemLoader, Template

from engine.explaining import Candidate, Explanation
from engine.rendering import class_colours, class_mix, figure, tell, way_to
from engine.trees import Side, Tree, class_names
from engine.wording import counted, listed

from .. import text
from ..figures.style import ACCENT, MUTED
from ..state import Workspace
from .evidence import explanation_of

MOST_IN_TABLE_ORDER = 7
MOST_LISTED = 100
MOST_CLASSES = 6


class Row(NamedTuple):
    feature: str
    split: str
    figures: list[str]
    bar: float  # per cent
    mark: str
    is_winner: bool


@cache
def _template() -> Template:
    return Environment(loader=FileSystemLoader(Path(__file__).parent), autoescape=True).get_template("gain_panel.html")


def gain_panel(ws: Workspace, tree: Tree, node: int, height: int = 300) -> None:
    """For a node of any tree that grew on the workspace's training rows: what happened there, and the gain table."""
    explanation = explanation_of(ws, tree, node)
    st.markdown(text.markdown(tell(tree, explanation)))
    gain_table(tree, explanation, height)


def gain_table(tree: Tree, explanation: Explanation, height: int, hidden: bool = False) -> None:
    """With `hidden`, nothing gives the winner away."""
    candidates = [] if explanation.stop_reason == "pure" else list(explanation.candidates)
    is_long = len(candidates) > MOST_IN_TABLE_ORDER
    if is_long and not hidden:
        candidates.sort(
            key=lambda each: (each is not explanation.featured, -round(each.score(explanation.criterion), 12))
        )
    impurity = explanation.criterion.impurity
    st.html(
        _template().render(
            rule=way_to(tree, explanation.node),
            n_rows=counted(explanation.n_rows, "row"),
            impurity=f"{impurity.word} {figure(explanation.impurity)}{impurity.unit}",
            classes=_classes(tree, explanation),
            headings=explanation.criterion.headings.values(),
            rows=_rows(explanation, candidates[:MOST_LISTED], hidden),
            notes=[] if hidden or not candidates else _notes(tree, explanation),
            height=height if is_long else None,
            accent=ACCENT,
            muted=MUTED,
        )
    )


def _classes(tree: Tree, explanation: Explanation) -> list[tuple[str, str]]:
    """A colour and a count for each of the commonest classes."""
    colours = class_colours(len(tree.classes))
    mix = class_mix(explanation.class_weights, class_names(tree), MOST_CLASSES)
    return [("" if place is None else colours[place], count) for place, count in mix.items()]


def _rows(explanation: Explanation, candidates: list[Candidate], hidden: bool) -> list[Row]:
    criterion, headings = explanation.criterion, explanation.criterion.headings
    if hidden:
        return [Row(each.feature, "", ["?"] * len(headings), 0, "", False) for each in candidates]
    top = max((each.score(criterion) for each in candidates), default=0) or 1
    return [
        Row(
            each.feature,
            side.label if isinstance(side := each.branch(0), Side) else "",
            [figure(getattr(each, name)) for name in headings],
            round(100 * each.score(criterion) / top, 1),
            _mark(explanation, each),
            each is explanation.chosen,
        )
        for each in candidates
    ]


def _mark(explanation: Explanation, candidate: Candidate) -> str:
    if candidate is explanation.chosen:
        return "✓ yours" if explanation.by_hand else "✓ chosen"
    if candidate in explanation.best:
        return "tied" if explanation.chosen in explanation.best else "best"
    return "" if candidate in explanation.eligible else "barred"


def _notes(tree: Tree, explanation: Explanation) -> list[str]:
    notes, drawn = [], explanation.drawn
    if tree.growth.n_drawn:
        names = ", ".join(drawn[:MOST_LISTED])
        notes.append(f"Drawn at this node, {len(drawn):,} of {counted(len(tree.schema.columns), 'column')}: {names}.")
    usable = {each.feature for each in explanation.candidates}
    if unusable := [name for name in drawn if name not in usable]:
        notes.append(f"Cannot split these rows: {listed(unusable)}.")
    if len(explanation.eligible) < len(explanation.candidates):
        notes.append(f"A column is barred if it gains less than the mean, {figure(explanation.mean_gain)} bits.")
    if len(usable) > MOST_IN_TABLE_ORDER:
        which = f"The best {MOST_LISTED} of " * (len(usable) > MOST_LISTED)
        notes.insert(0, f"{which}{len(usable):,} columns, ranked. The table scrolls.")
    return notes
