"""The tree's leaves as segments: groups of rows, with a class's rate or a number's median in each."""

from typing import Any

import pandas as pd
import streamlit as st

from engine.evaluation import RoutedRows
from engine.explaining import FEWEST_FOR_RANGE
from engine.rendering import (
    score_sentences,
    segment_sentence,
    segment_table,
    top_segment,
    value_segment_sentence,
    value_segments,
)
from engine.wording import category_text, counted, quoted

from .. import text
from ..components.tables import csv_button, pickable_table
from ..panels.ranking_note import ranking_note
from ..selected_model import SelectedModel
from ..state import Scope
from ..trees.explainers import evaluation_of
from .tree_view import TreeView

PERCENT = "%.1f%%"
MOST_LISTED = 1_000
LONGEST_HEADLINE = 260
LEAST_WIDTH, LETTER_WIDTH = 780, 6  # pixels; the table would otherwise cut sentences short


def headline(explored: TreeView) -> None:
    """The first of the segments. Only a lesson's is measured on the rows that the tree learned from."""
    selected = explored.single_tree
    if selected and explored.is_cross_validated:
        _cross_validated_score(selected)
        return
    if selected and explored.held_out and explored.only_ranks:
        ranking_note(selected, explored.held_out)
    sentence, node = TOP_SEGMENTS[explored.tree.target.kind](explored)
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        st.markdown(f"**{text.markdown(sentence)}**")
        show: dict = {"on_click": explored.node.set, "args": (node,), "size": "small", "wrap": False}
        st.button("Show it", icon=":material/my_location:", type="tertiary", **show)


def _cross_validated_score(selected: SelectedModel) -> None:
    with st.spinner("Cross-validating", show_time=True):
        rows = selected.fair_rows
    assert rows
    if selected.only_ranks(rows):
        ranking_note(selected, rows)
    else:
        subject = "Without your edits, the tree" if selected.workspace.edits.value else "The tree"
        st.markdown(f"**{text.markdown(score_sentences(selected.score_on(rows), subject, selected.words)[0])}**")


def _surest_rate(explored: TreeView) -> tuple[str, int]:
    positive, rows, evaluation = explored.positive.value, explored.held_out, explored.evaluation
    segment = explored.workspace.memo(
        Scope.SHOWN_TREE,
        ("top segment", positive, rows),
        lambda: top_segment(explored.tree, explored.tree.classes.index(positive), evaluation),
    )
    sentence = text.shortened(
        segment_sentence(segment, positive, rows, words=explored.workspace.words), LONGEST_HEADLINE
    )
    if rows and not segment["n_positive"]:
        name = quoted(text.shortened(category_text(positive), LONGEST_HEADLINE))
        sentence = f"No {rows.name} row in any segment is {name}. Pick another class to rank the segments by."
    return sentence, int(segment["node"])


def _measured(explored: TreeView) -> RoutedRows | None:
    """Return the held-out rows in the tree, or else its training rows. An opened model may have neither."""
    training = explored.workspace.training_rows
    return explored.evaluation or (evaluation_of(explored.workspace, explored.tree, training) if training else None)


def _highest_median(explored: TreeView) -> tuple[str, int]:
    tree, rows = explored.tree, explored.held_out
    top = explored.workspace.memo(
        Scope.SHOWN_TREE, ("top segment", rows), lambda: value_segments(tree, _measured(explored), most=1)
    )
    segment, workspace = top.iloc[0].copy(), explored.workspace
    is_lesson = workspace.training_rows and not workspace.project.is_for_analysis
    if segment["n_rows"] < FEWEST_FOR_RANGE and not is_lesson:
        enough = workspace.words.count(FEWEST_FOR_RANGE, rows.name if rows else "training")
        return f"No segment has {enough}, so even the highest may be chance.", int(top.index[0])
    segment["rule"] = text.shortened(segment["rule"], LONGEST_HEADLINE - 100)  # the figures come last, and must stay
    return value_segment_sentence(segment, tree.quantity, rows, explored.workspace.words), int(top.index[0])


def segments_panel(explored: TreeView) -> None:
    PANELS[explored.tree.target.kind](explored)


def _by_median(explored: TreeView) -> None:
    tree, rows = explored.tree, explored.held_out
    table = explored.workspace.memo(
        Scope.SHOWN_TREE, ("segments", rows), lambda: value_segments(tree, _measured(explored))
    )
    listed = table.head(MOST_LISTED)

    def written(name: str) -> pd.Series:
        return listed[name].map(lambda value: tree.quantity.answer_text(value), na_action="ignore")

    if "median" in table:
        middle = (written("low").astype("str") + " to " + written("high").astype("str")).where(listed["n_rows"] > 1)
        figures = {"Median": written("median"), "Middle 80%": middle, "Estimate": written("prediction")}
    else:
        figures = {"Mean": written("mean"), "Standard deviation": written("std")}
    display = pd.DataFrame({"n_rows": listed["n_rows"], **figures, "sentence": listed["rule"]})
    columns = {name: st.column_config.TextColumn(alignment="right") for name in figures}
    _show(explored, table, display, columns, f"the highest first, and those of under {FEWEST_FOR_RANGE} rows last")


def _by_rate(explored: TreeView) -> None:
    positive, rows, target = explored.positive.value, explored.held_out, explored.target
    table = explored.workspace.memo(
        Scope.SHOWN_TREE,
        ("segments", positive, rows, target),
        lambda: segment_table(explored.tree, explored.tree.classes.index(positive), explored.evaluation, target),
    )
    listed = table.head(MOST_LISTED)
    display = pd.DataFrame(
        {
            "n_rows": listed["n_rows"],
            "rate": 100 * listed["rate"],
            "lift": listed["lift"],
            "prediction": listed["prediction"],
            "training_accuracy": 100 * listed["training_accuracy"],
            "sentence": [
                segment_sentence(segment, positive, rows, True, explored.workspace.words)
                for _, segment in listed.iterrows()
            ],
        }
    )
    number = st.column_config.NumberColumn
    columns = {
        "rate": number(f"Rate of {text.shortened(category_text(positive), 20)}", format=PERCENT),
        "lift": number("Lift", format="%.2f", help="The segment's rate, over the rate among all these rows."),
        "prediction": "Predicted",
        "training_accuracy": number("Training accuracy", format=PERCENT),
    }
    _show(explored, table, display, columns, "the surest high rate first")


def _show(explored: TreeView, table: pd.DataFrame, display: pd.DataFrame, columns: dict[str, Any], order: str) -> None:
    """`display` is what is listed of the table, with each segment's `n_rows` and `sentence`."""
    rows = explored.held_out
    # The button stands on the left, since the table's own toolbar floats over its right-hand corner.
    with st.container(horizontal=True, vertical_alignment="center"):
        csv_button("All segments", table.reset_index, "segments.csv")
        some = f"; the first {MOST_LISTED:,} are listed" if len(table) > MOST_LISTED else ""
        st.caption(f"{counted(len(table), 'segment')}, one a leaf, {order}{some}. Pick one to see it.")
    node, nodes = explored.node, display.index.tolist()
    width = max(LEAST_WIDTH, LETTER_WIDTH * int(display["sentence"].str.len().max()))
    number = st.column_config.NumberColumn
    pickable_table(
        display,
        explored.workspace.widget_key("segments", Scope.SHOWN_TREE),
        lambda index: node.set(nodes[index]),
        most_rows=12,
        is_excerpt=len(display) < len(table),
        hide_index=True,
        placeholder="–",
        column_config={
            "n_rows": number(f"{(rows.name if rows else 'training').capitalize()} rows", format="%,d"),
            **columns,
            "sentence": st.column_config.TextColumn("Segment", width=width),
        },
        alt="The tree's segments",
    )


# By the kind of target.
TOP_SEGMENTS = {"classes": _surest_rate, "number": _highest_median}
PANELS = {"classes": _by_rate, "number": _by_median}
