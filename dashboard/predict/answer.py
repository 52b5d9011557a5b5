"""What a model makes of one row: its answer, the ballots, and the path through a tree."""

import pandas as pd
import streamlit as st

from engine import ForestClassifier, ID3Classifier
from engine.forests import row_ballots
from engine.rendering import View, way_to
from engine.trees import class_names
from engine.wording import counted, quoted

from .. import text
from ..chosen import Chosen
from ..components.tree_viewer import tree_viewer
from ..forest.ballots import ballot_chart, ballot_totals, tree_picker
from ..state import Choice

LONGEST_CLASS = 60
MOST_DRAWN_WHOLE = 15  # nodes; of a larger tree, only the path and its siblings are drawn


def row_answer(chosen: Chosen, row: pd.DataFrame) -> None:
    model = chosen.model
    if isinstance(model, ID3Classifier):
        _tree_answer(model, row, "Prediction", height=480)
        return
    trees = range(len(model.estimators_))
    picked = chosen.workspace.predict.ballot.among(trees)
    _forest_answer(model, row, picked)


def _forest_answer(forest: ForestClassifier, row: pd.DataFrame, picked: Choice[int | None]) -> None:
    ballots, rule = row_ballots(forest, row), forest.voting
    winner, totals = ballots.winner(rule), ballots.totals.loc[rule]
    tie = "; a tie goes to the first class" * ballots.is_tied(rule)
    name = class_names(forest.estimators_[0].tree_)[winner]
    _headline("Prediction", name, f"{totals.iloc[winner] / totals.sum():.0%} of the vote{tie}")
    ballot_chart(ballots, rule, "row ballots", picked)
    tree_picker(ballots, picked)
    if picked.value is not None:
        _tree_answer(forest.estimators_[picked.value], row, f"Tree {picked.value + 1} says", height=340)
    ballot_totals(ballots)


def _tree_answer(model: ID3Classifier, row: pd.DataFrame, title: str, height: int) -> None:
    tree, node = model.tree_, int(model.apply(row)[0])
    weights, place = tree.class_weights(node), int(tree.flat.predictions[node])
    tie = "; a tie goes to the first class" * bool((weights == weights[place]).sum() > 1)
    rows = counted(int(tree.flat.n_rows[node]), "training row")
    _headline(title, class_names(tree)[place], f"{weights[place] / weights.sum():.0%} of {rows} at node {node}{tie}")
    way = f"{way_to(tree, node)}." if node else ""
    if not tree.is_leaf(node):
        way += f" No branch of {quoted(tree.column(node).name)} takes this row, so it stops at that split."
    st.caption(text.markdown(way or "The tree is a single leaf."))
    view = View(path_to=node, current=node, depth=None if len(tree) <= MOST_DRAWN_WHOLE else 0)
    tree_viewer(tree, view, "row-path", height=height, alt=f"The tree, with this row's path to node {node}")


def _headline(title: str, name: str, support: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(f"{title}: {text.markdown(text.shortened(name, LONGEST_CLASS))}", anchor=False, width="content")
        st.caption(support, width="content")
