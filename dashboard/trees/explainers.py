"""What the engine has worked out about a tree, remembered so that a step costs the same on any table."""

import streamlit as st

from engine.evaluation import RoutedRows
from engine.explaining import Explainer, NodeGains, recorded_gains
from engine.preparation import Rows
from engine.targets import Target
from engine.trees import Tree

from ..state import Scope, Workspace


def explainer_of(workspace: Workspace, tree: Tree) -> Explainer:
    """Return the explainer of any tree that grew on the workspace's rows."""

    def build() -> Explainer:
        with st.spinner("Working out the gains", show_time=True):
            rows = workspace.rows_behind(tree)
            explainer = Explainer(tree, rows.X, rows.y, splitter=rows.splitter)
            explainer.explain_large_nodes()
        return explainer

    return workspace.memo(Scope.DATA, ("explainer", tree), build)


def gains_at(workspace: Workspace, tree: Tree, node: int) -> NodeGains:
    """Return a node's gains. Without the training rows, only the split that was made is known."""
    return explainer_of(workspace, tree).explain(node) if workspace.training_rows else recorded_gains(tree, node)


def held_out(workspace: Workspace) -> Rows | None:
    """Return the rows to judge a choice of tree by. The test rows are spared unless there are no others."""
    return workspace.dataset.validation or workspace.dataset.test


def evaluation_of(workspace: Workspace, tree: Tree, rows: Rows, target: Target | None = None) -> RoutedRows:
    return workspace.memo(Scope.DATA, ("routed", tree, rows, target), lambda: RoutedRows(tree, rows.X, rows.y, target))


def evaluations_of(workspace: Workspace, tree: Tree) -> dict[str, RoutedRows]:
    """Return the tree's results on the training rows and any held-out ones, by their names."""
    return {
        rows.name: evaluation_of(workspace, tree, rows)
        for rows in (workspace.dataset.training, held_out(workspace))
        if rows
    }
