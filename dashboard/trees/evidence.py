"""What the engine has worked out about a tree, remembered so that a step costs the same on any table."""

import streamlit as st

from engine.evaluation import Trial
from engine.explaining import Explainer, Explanation
from engine.preparation import Rows
from engine.trees import Tree

from ..state import Workspace


def explainer_of(ws: Workspace, tree: Tree) -> Explainer:
    """`tree` is any that grew on the workspace's training rows."""

    def build() -> Explainer:
        with st.spinner("Working out the gains", show_time=True):
            explainer = Explainer(tree, ws.dataset.training.X, ws.dataset.training.y)
            explainer.explain_large_nodes()
        return explainer

    return ws.memo("data", ("explainer", tree), build)


def explanation_of(ws: Workspace, tree: Tree, node: int) -> Explanation:
    return explainer_of(ws, tree).explain(node)


def held_out(ws: Workspace) -> Rows | None:
    """The rows to judge a choice of tree by. The test rows are spared unless there are no others."""
    return ws.dataset.validation or ws.dataset.test


def trial_of(ws: Workspace, tree: Tree, rows: Rows) -> Trial:
    return ws.memo("data", ("trial", tree, rows.name), lambda: Trial(tree, rows.X, rows.y))


def trials_of(ws: Workspace, tree: Tree) -> dict[str, Trial]:
    """On the training rows and any held-out ones, by their names."""
    return {rows.name: trial_of(ws, tree, rows) for rows in (ws.dataset.training, held_out(ws)) if rows}
