"""What a model makes of one row: its answer and top reasons, the ballots, and the path through a tree."""

import pandas as pd
import streamlit as st

from engine import ForestClassifier, ID3Classifier
from engine.forests import row_ballots
from engine.rendering import View, cell_text, cutoff_text, fine_share, way_to
from engine.scoring import Answer, answer_to, drift_warnings, typed_row
from engine.trees import cutoff_of
from engine.wording import listed, quoted

from .. import text
from ..chosen import Chosen
from ..components.answer_line import LONGEST_CLASS, answer_line
from ..components.reasons import explained_class, reasons_line
from ..components.row_finder import row_finder
from ..components.tree_viewer import tree_viewer
from ..forest.ballots import ballot_chart, ballot_totals, tree_picker
from ..state import Choice
from ..studied import StudiedRow, changed_row, changes_to

MOST_DRAWN_WHOLE = 15  # nodes; of a larger tree, only the path and its siblings are drawn


def row_heading(chosen: Chosen) -> StudiedRow:
    """The controls that choose the row, and beside them the answer. Returns the row."""
    with st.container(horizontal=True, vertical_alignment="center"):
        row = row_finder(chosen)
        X = changed_row(chosen, row)
        answer_line(chosen.model, X, explained_class(chosen, X), row)
    return row


def row_details(chosen: Chosen, row: StudiedRow) -> None:
    model, X = chosen.model, changed_row(chosen, row)
    answer = answer_to(model, X)
    if model.cutoff:
        st.caption(text.markdown(f"The model answers {cutoff_text(model.cutoff)}."))
    if changes_to(chosen, row):
        _before_and_after(chosen, row, X, answer)
    reasons_line(chosen, X)
    if isinstance(model, ID3Classifier):
        _path(model, answer, height=370)
        return
    is_lesson = not (chosen.is_opened or chosen.workspace.project.is_for_analysis)
    with st.expander("How the trees voted", expanded=is_lesson, key="ballots of the row"):
        _ballots(model, X, chosen.workspace.predict.ballot.among(range(len(model.estimators_))))


def _before_and_after(chosen: Chosen, row: StudiedRow, X: pd.DataFrame, after: Answer) -> None:
    model, changes = chosen.model, changes_to(chosen, row)
    before, positive = answer_to(model, row.X), model.classes_.tolist().index(explained_class(chosen, row.X))

    def outcome(answer: Answer) -> str:
        share = f"{fine_share(answer.shares[positive])} for {quoted(answer.names[positive])}"
        return f"**{text.markdown(text.shortened(answer.name, LONGEST_CLASS))}** ({text.markdown(share)})"

    made = text.markdown(
        listed(f"{name}: {cell_text(row.cells[name])} → {cell_text(new)}" for name, new in changes.items())
    )
    st.info(f"Before: {outcome(before)}. After: {outcome(after)}.  \n{made}", icon=":material/swap_horiz:")
    present = {name for name in changes if X[name].notna().all()}
    said = [note for note in typed_row(model, changes).notes if note.kind == "missing"]
    said += [note for note in drift_warnings(model, X) if present.issuperset(note.columns)]
    if said:
        st.warning(text.markdown(" ".join(said)), icon=":material/warning:")


def _ballots(forest: ForestClassifier, X: pd.DataFrame, picked: Choice[int | None]) -> None:
    ballots = row_ballots(forest, X)
    ballot_chart(ballots, forest.voting, "row ballots", picked)
    tree_picker(ballots, picked)
    if picked.value is not None:
        tree = forest.estimators_[picked.value]
        answer = answer_to(tree, X)
        with st.container(horizontal=True, vertical_alignment="center"):
            answer_line(tree, X, tree.classes_.tolist()[answer.place], None, f"Tree {picked.value + 1} says")
        _path(tree, answer, height=340)
    ballot_totals(ballots)


def _path(model: ID3Classifier, answer: Answer, height: int) -> None:
    tree, node = model.tree_, answer.node or 0
    way = f"Node {node}: {way_to(tree, node)}." if node else ""
    if not tree.is_leaf(node):
        way += f" No branch of {quoted(tree.column(node).name)} takes this row, so it stops at that split."
    st.caption(text.markdown(way or "The tree is a single leaf."))
    view = View(path_to=node, current=node, depth=None if len(tree) <= MOST_DRAWN_WHOLE else 0, cutoff=cutoff_of(model))
    tree_viewer(tree, view, "row-path", height=height, alt=f"The tree, with this row's path to node {node}")
