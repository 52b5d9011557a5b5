"""Accuracy against depth, and what pruning takes away."""

import numpy as np
import pandas as pd
import streamlit as st

from engine.explaining import pruned_away
from engine.rendering import View, way_to
from engine.trees import Tree, prune
from engine.wording import counted

from ..components.tables import fitted_height, pickable_table
from ..components.tree_viewer import tree_viewer
from ..figures.depth import depth_figure
from ..figures.style import CONFIG
from ..state import Workspace
from ..trees.evidence import explainer_of, held_out, trials_of
from ..trees.settings import USUAL_CONFIDENCE, pruning_controls
from ..trees.sizes import size_table

MOST_LISTED = 100
MOST_DRAWN = 30
PICTURE_HEIGHT = 400


def overfitting_and_pruning(ws: Workspace, tree: Tree) -> None:
    full = ws.memo("shown", "unpruned", explainer_of(ws, tree).unpruned)
    chart, pruning = st.columns(2, gap="medium")
    with chart:
        _by_depth(ws, full)
    if ws.shown_index.value is not None:
        pruning.caption("A forest's trees are not pruned: their vote evens out what each has overfitted.")
        return
    confidence = ws.tree_settings.prune_confidence or USUAL_CONFIDENCE
    pruned, removed = ws.memo("shown", "pruned", lambda: (prune(full, confidence), pruned_away(full, confidence)))
    with pruning:
        pruning_controls(ws, "overfitting")
        verb = "removed" if ws.tree_settings.prune_confidence else "would remove"
        what = (
            f"{counted(len(full) - len(pruned), 'node')}, in {counted(len(removed), 'place')}"
            if len(removed)
            else "nothing"
        )
        st.markdown(f"Pruning at a confidence of {confidence:g} {verb} {what}.")
        size_table(ws, {"Full": full, "Pruned": pruned})
    if len(removed):
        _removed(ws, full, removed)


def _by_depth(ws: Workspace, full: Tree) -> None:
    accuracies = {rows: trial.accuracy_by_depth() for rows, trial in trials_of(ws, full).items()}
    if others := held_out(ws):
        accuracy = accuracies[others.name]
        best = int(np.argmax(accuracy))
        deeper = (
            f"It falls to {accuracy[-1]:.1%} in the full tree"
            if accuracy[-1] < accuracy[best]
            else "Depth does no harm here"
        )
        st.markdown(f"{others.name.capitalize()} accuracy peaks at depth {best}, with {accuracy[best]:.1%}. {deeper}.")
    else:
        st.markdown("Overfitting shows only on held-out rows, and this table has none. Try the penguins.")
    st.plotly_chart(depth_figure(accuracies), config=CONFIG, alt="Accuracy against the depth of the unpruned tree")


def _removed(ws: Workspace, full: Tree, removed: pd.DataFrame) -> None:
    listed = removed.head(MOST_LISTED)
    nodes = listed["node"].tolist()
    picked = ws.explore.cut.starting_at(nodes[0]).among(nodes)
    picture, table = st.columns(2, gap="medium")
    with picture:
        st.caption("The full tree at one cut. What pruning removes is dotted.")
        view = View(picked.value, 2, picked.value, cut=frozenset(removed["node"].tolist()), most=MOST_DRAWN)
        tree_viewer(full, view, "pruned-away", height=PICTURE_HEIGHT, alt="A subtree that pruning removes")
    with table:
        st.caption(f"The {f'{MOST_LISTED} largest ' * (len(removed) > MOST_LISTED)}cuts. Pick one to see it.")
        mistakes = "The mistakes that C4.5 expects on new rows"
        pickable_table(
            listed.drop(columns="node").assign(where=[way_to(full, node) for node in nodes]),
            ws.key("cuts", "shown"),
            lambda place: picked.set(nodes[place]),
            hide_index=True,
            height=fitted_height(len(listed), 12),
            column_config={
                "n_removed": "Nodes",
                "n_rows": "Rows",
                "as_subtree": st.column_config.NumberColumn(
                    "As subtree", format="%.2f", help=f"{mistakes}, if it stays."
                ),
                "as_leaf": st.column_config.NumberColumn("As leaf", format="%.2f", help=f"{mistakes}, from a leaf."),
                "where": "Where",
            },
            alt="The subtrees that pruning replaces with leaves",
        )
