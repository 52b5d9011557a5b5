"""What a model makes of one row: its answer and top reasons, the ballots, and the path through a tree."""

import pandas as pd
import streamlit as st

from engine.display import readable
from engine.models import Predictor, row_ballots, typed_row
from engine.rendering import View, path_text, policy_text
from engine.scoring import drift_warnings
from engine.wording import listed, quoted

from .. import text
from ..components.tree_viewer import tree_viewer
from ..model_in_use import for_row
from ..panels.answer_line import answer_line, answer_words
from ..panels.ballots import ballot_chart, ballot_judge, ballot_totals, tree_picker
from ..panels.reasons import explained_class, reasons_line
from ..panels.row_finder import row_finder
from ..selected_model import SelectedModel
from ..selected_row import SelectedRow, changed_row, changes_to

MOST_DRAWN_WHOLE = 15  # nodes; of a larger tree, only the path and its siblings are drawn


def row_heading(selected: SelectedModel) -> SelectedRow:
    """The controls that choose the row, and beside them the answer. Returns the row."""
    with st.container(horizontal=True, vertical_alignment="center"):
        row = row_finder(selected)
        X, answering = changed_row(selected, row), for_row(selected, row)
        answer_line(answering.predictor, X, explained_class(answering, X), row)
    return row


def row_details(selected: SelectedModel, row: SelectedRow) -> None:
    selected = for_row(selected, row)
    model, X = selected.model, changed_row(selected, row)
    if policy := policy_text(model.target, selected.policy):
        st.caption(text.markdown(f"The model answers {policy}."))
    if changes_to(selected, row):
        _before_and_after(selected, row, X)
    reasons_line(selected, X)
    if not model.is_forest:
        _path(selected.predictor, X, height=370)
        return
    is_lesson = not selected.is_for_analysis
    with st.expander("How the trees voted", expanded=is_lesson, key="ballots of the row"):
        _ballots(selected, X)


def _before_and_after(selected: SelectedModel, row: SelectedRow, X: pd.DataFrame) -> None:
    model, changes, label = selected.model, changes_to(selected, row), explained_class(selected, row.X)

    def outcome(cells: pd.DataFrame) -> str:
        words = answer_words(selected.predictor, cells, label)
        return f"**{text.markdown(words.answer)}**" + (f" ({text.markdown(words.aside)})" if words.aside else "")

    shown = model.schema.cell_text
    made = text.markdown(
        listed(
            f"{name}: {shown(name, readable(row.cells[name]))} → {shown(name, new)}" for name, new in changes.items()
        )
    )
    st.info(f"Before: {outcome(row.X)}. After: {outcome(X)}.  \n{made}", icon=":material/swap_horiz:")
    present = {name for name in changes if X[name].notna().all()}
    said = [note for note in typed_row(model, changes).notes if note.kind == "missing"]
    said += [note for note in drift_warnings(model, X) if present.issuperset(note.columns)]
    if said:
        st.warning(text.markdown(" ".join(said)), icon=":material/warning:")


def _ballots(selected: SelectedModel, X: pd.DataFrame) -> None:
    forest = selected.predictor
    ballots = row_ballots(forest, X, selected.trees, ballot_judge(selected).targets)
    picked = selected.workspace.predict.ballot.among(ballots.weights.index)
    ballot_chart(ballots, forest.model.options.voting, "row ballots", picked)
    tree_picker(ballots, picked, forest.model.options.voting)
    if picked.value is not None:
        tree = Predictor.of(forest.model.member(picked.value))
        with st.container(horizontal=True, vertical_alignment="center"):
            answer_line(tree, X, tree.predict(X).tolist()[0], None, f"Tree {picked.value + 1} says")
        _path(tree, X, height=340)
    ballot_totals(ballots)


def _path(predictor: Predictor, X: pd.DataFrame, height: int) -> None:
    model, node = predictor.model, int(predictor.stops(X)[0])
    tree = model.tree
    path = f"Node {node}: {path_text(tree, node)}." if node else ""
    if not tree.is_leaf(node):
        path += f" No branch of {quoted(tree.column(node).name)} takes this row, so it stops at that split."
    st.caption(text.markdown(path or "The tree is a single leaf."))
    view = View(path_to=node, current=node, depth=None if len(tree) <= MOST_DRAWN_WHOLE else 0, target=model.target)
    tree_viewer(tree, view, "row-path", height=height, alt=f"The tree, with this row's path to node {node}")
