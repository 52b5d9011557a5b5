"""The tree's leaves as segments: groups of rows, with the rate of the class of interest in each."""

import pandas as pd
import streamlit as st

from engine.rendering import score_sentences, segment_sentence, segment_table, top_segment
from engine.wording import category_text, counted, quoted

from .. import text
from ..components.tables import csv_button, fitted_height, pickable_table
from ..rare_class import only_ranks, ranking_note, score_on
from ..selected_model import SelectedModel
from ..state import Scope
from ..trees.size_table import PERCENT
from .tree_view import TreeView

MOST_LISTED = 1_000
LONGEST_HEADLINE = 260
LEAST_WIDTH, LETTER_WIDTH = 780, 6  # pixels; the table would otherwise cut sentences short


def headline(explored: TreeView) -> None:
    """The segment with the surest high rate. Only a lesson's is measured on the rows that the tree learned from."""
    selected = explored.single_tree
    if selected and explored.is_cross_validated:
        _cross_validated_score(selected)
        return
    if selected and explored.held_out and explored.only_ranks:
        ranking_note(selected, explored.held_out)
    _top_segment(explored)


def _cross_validated_score(selected: SelectedModel) -> None:
    with st.spinner("Cross-validating", show_time=True):
        rows = selected.fair_rows
    assert rows
    if only_ranks(selected, rows):
        ranking_note(selected, rows)
    else:
        subject = "Without your edits, the tree" if selected.workspace.edits.value else "The tree"
        st.markdown(f"**{text.markdown(score_sentences(score_on(selected, rows), subject)[0])}**")


def _top_segment(explored: TreeView) -> None:
    positive, rows, evaluation = explored.positive.value, explored.held_out, explored.evaluation
    segment = explored.workspace.memo(
        Scope.SHOWN_TREE,
        ("top segment", positive, rows),
        lambda: top_segment(explored.tree, explored.tree.target.index(positive), evaluation),
    )
    sentence = text.shortened(segment_sentence(segment, positive, rows), LONGEST_HEADLINE)
    if rows and not segment["n_positive"]:
        name = quoted(text.shortened(category_text(positive), LONGEST_HEADLINE))
        sentence = f"No {rows.name} row in any segment is {name}. Pick another class to rank the segments by."
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        st.markdown(f"**{text.markdown(sentence)}**")
        show: dict = {"on_click": explored.node.set, "args": (int(segment["node"]),), "size": "small", "wrap": False}
        st.button("Show it", icon=":material/my_location:", type="tertiary", **show)


def segments_panel(explored: TreeView) -> None:
    positive, rows, target = explored.positive.value, explored.held_out, explored.target
    table = explored.workspace.memo(
        Scope.SHOWN_TREE,
        ("segments", positive, rows, target),
        lambda: segment_table(explored.tree, explored.tree.target.index(positive), explored.evaluation, target),
    )
    listed = table.head(MOST_LISTED)
    display = pd.DataFrame(
        {
            "n_rows": listed["n_rows"],
            "rate": 100 * listed["rate"],
            "lift": listed["lift"],
            "prediction": listed["prediction"],
            "training_accuracy": 100 * listed["training_accuracy"],
            "sentence": [segment_sentence(segment, positive, rows, brief=True) for _, segment in listed.iterrows()],
        }
    )
    # The button stands on the left, since the table's own toolbar floats over its right-hand corner.
    with st.container(horizontal=True, vertical_alignment="center"):
        csv_button("All segments", table.reset_index, "segments.csv")
        some = f"; the first {MOST_LISTED:,} are listed" if len(table) > MOST_LISTED else ""
        st.caption(
            f"{counted(len(table), 'segment')}, one a leaf, the surest high rate first{some}. Pick one to see it."
        )
    node, nodes = explored.node, listed.index.tolist()
    width = max(LEAST_WIDTH, LETTER_WIDTH * int(display["sentence"].str.len().max()))
    number = st.column_config.NumberColumn
    pickable_table(
        display,
        explored.workspace.widget_key("segments", Scope.SHOWN_TREE),
        lambda index: node.set(nodes[index]),
        is_excerpt=len(listed) < len(table),
        hide_index=True,
        height=fitted_height(len(listed), 12),
        placeholder="–",
        column_config={
            "n_rows": number(f"{(rows.name if rows else 'training').capitalize()} rows", format="%,d"),
            "rate": number(f"Rate of {text.shortened(category_text(positive), 20)}", format=PERCENT),
            "lift": number("Lift", format="%.2f", help="The segment's rate, over the rate among all these rows."),
            "prediction": "Predicted",
            "training_accuracy": number("Training accuracy", format=PERCENT),
            "sentence": st.column_config.TextColumn("Segment", width=width),
        },
        alt="The tree's segments",
    )
