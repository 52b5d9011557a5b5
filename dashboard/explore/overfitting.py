"""Accuracy or error against depth, and what pruning takes away."""

from functools import partial

import pandas as pd
import streamlit as st
from msgspec import structs
from streamlit.delta_generator import DeltaGenerator

from engine.rendering import WORDS, View, depth_sentence, path_text
from engine.trees import Tree, prune, pruned_away
from engine.wording import counted

from .. import text
from ..background import GROWING_TREE
from ..components.charts import chart
from ..components.tables import pickable_table
from ..components.tree_viewer import tree_viewer
from ..figures.depth import depth_figure
from ..state import Scope, TreeSettings, Workspace
from ..trees.explainers import evaluation_of, evaluations_of, explainer_of, held_out
from ..trees.settings import USUAL_CONFIDENCE, pruning_controls
from ..trees.size_table import size_table

MOST_LISTED = 100
MOST_DRAWN = 30
PICTURE_HEIGHT = 400


def overfitting_and_pruning(workspace: Workspace, tree: Tree) -> None:
    left, beside = st.columns(2, gap="medium")
    with left:
        _by_depth(workspace, tree)
    if workspace.shown_index.value is not None:
        beside.caption("A forest's trees are not pruned: together they even out what each has overfitted.")
    else:
        REMEDIES[tree.target.kind](workspace, tree, beside)


def _unlimited(workspace: Workspace, tree: Tree) -> TreeSettings:
    now = workspace.tree_settings
    return TreeSettings(now.criterion, tree.growth.categorical_split, class_weight=now.class_weight)


def _sizing(workspace: Workspace, tree: Tree, beside: DeltaGenerator) -> None:
    """Set the tree beside the full one, and beside the size that cross-validation chooses."""
    full = _unlimited(workspace, tree)
    sizes = {"Full": full, "Right size": structs.replace(full, max_leaf_nodes="auto", categorical_split="auto")}
    with beside:
        with st.spinner(GROWING_TREE, show_time=True):
            trees = {name: workspace.single_tree.under(settings).tree for name, settings in sizes.items()}
        st.markdown("A full tree learns its rows' noise too. Cross-validation finds how many leaves are worth having.")
        size_table(workspace, trees if tree in trees.values() else trees | {"Yours": tree})


def _pruning(workspace: Workspace, tree: Tree, beside: DeltaGenerator) -> None:
    full = workspace.memo(Scope.SHOWN_TREE, "unpruned", explainer_of(workspace, tree).unpruned)
    confidence = workspace.tree_settings.prune_confidence or USUAL_CONFIDENCE
    pruned, removed = workspace.memo(
        Scope.SHOWN_TREE, "pruned", lambda: (prune(full, confidence), pruned_away(full, confidence))
    )
    with beside:
        pruning_controls(workspace, "overfitting")
        verb = "removed" if workspace.tree_settings.prune_confidence else "would remove"
        what = (
            f"{counted(len(full) - len(pruned), 'node')}, in {counted(len(removed), 'place')}"
            if len(removed)
            else "nothing"
        )
        st.markdown(f"Pruning at a confidence of {confidence:g} {verb} {what}.")
        size_table(workspace, {"Unpruned": full, "Pruned": pruned})
    if len(removed):
        _removed(workspace, full, removed)


# By the kind of target. C4.5's pruning counts wrong classes, so a number has a leaf limit instead.
REMEDIES = {"classes": _pruning, "number": _sizing}


def _by_depth(workspace: Workspace, tree: Tree) -> None:
    """The single tree is charted as it would grow with no limit, since a limit hides what it guards against."""
    unlimited, rows = tree, held_out(workspace)
    now, settings = workspace.tree_settings, _unlimited(workspace, tree)
    if workspace.shows_single_tree:
        with st.spinner(GROWING_TREE, show_time=True):
            unlimited = workspace.single_tree.under(settings).tree
    evaluations = evaluations_of(workspace, unlimited)
    if rows is None:
        st.markdown("Overfitting shows only on held-out rows, and this table has none. Try a larger one.")
    else:
        sentence = depth_sentence(evaluations[rows.name], evaluation_of(workspace, tree, rows), rows.name)
        st.markdown(text.markdown(sentence))
        if workspace.shows_single_tree and (depth := evaluations[rows.name].best_depth()):
            best = structs.replace(settings, max_depth=depth)
            use = partial(workspace.tree_controls.settings.set, best)
            st.button(f"Use depth {depth}", icon=":material/content_cut:", on_click=use, disabled=now == best)
    scores = {name: evaluation.scores_by_depth for name, evaluation in evaluations.items()}
    alt = f"The {WORDS[tree.target.kind].score_name} against the depth of the unlimited tree"
    chart(depth_figure(scores, tree.target), alt)


def _removed(workspace: Workspace, full: Tree, removed: pd.DataFrame) -> None:
    listed = removed.head(MOST_LISTED)
    nodes = listed["node"].tolist()
    picked = workspace.explore.cut.starting_at(nodes[0]).among(nodes)
    picture, table = st.columns(2, gap="medium")
    with picture:
        st.caption("The full tree at one cut. What pruning removes is dotted.")
        view = View(picked.value, 2, picked.value, cut=frozenset(removed["node"].tolist()), most=MOST_DRAWN)
        tree_viewer(full, view, "pruned-away", height=PICTURE_HEIGHT, alt="A subtree that pruning removes")
    with table:
        which = f"The {MOST_LISTED} largest cuts" if len(removed) > MOST_LISTED else "The cuts"
        st.caption(f"{which}. Pick one to see it.")
        mistakes = "The mistakes that C4.5 expects on new rows"
        pickable_table(
            listed.drop(columns="node").assign(where=[path_text(full, node) for node in nodes]),
            workspace.widget_key("cuts", Scope.SHOWN_TREE),
            lambda index: picked.set(nodes[index]),
            most_rows=12,
            is_excerpt=len(listed) < len(removed),
            hide_index=True,
            column_config={
                "n_removed": "Nodes",
                "n_rows": st.column_config.NumberColumn("Rows", format="%,d"),
                "as_subtree": st.column_config.NumberColumn(
                    "As subtree", format="%.2f", help=f"{mistakes}, if it stays."
                ),
                "as_leaf": st.column_config.NumberColumn("As leaf", format="%.2f", help=f"{mistakes}, from a leaf."),
                "where": "Where",
            },
            alt="The subtrees that pruning replaces with leaves",
        )
