"""What the engine has worked out about a tree, remembered so that a step costs the same on any table."""

import streamlit as st

from engine.evaluation import Trial
from engine.explaining import Explainer, NodeGains, recorded_gains
from engine.metrics import Baseline, baseline_of
from engine.preparation import Rows
from engine.scoring import trees_of
from engine.trees import Cutoff, Tree

from ..state import Workspace


def explainer_of(workspace: Workspace, tree: Tree) -> Explainer:
    """Return the explainer of any tree that grew on the workspace's training rows."""

    def build() -> Explainer:
        with st.spinner("Working out the gains", show_time=True):
            explainer = Explainer(tree, workspace.dataset.training.X, workspace.dataset.training.y)
            explainer.explain_large_nodes()
        return explainer

    return workspace.memo("data", ("explainer", tree), build)


def is_opened(workspace: Workspace, tree: Tree) -> bool:
    """Return whether the tree came from a model file, which holds no training rows."""
    model = workspace.opened_model
    return model is not None and any(tree is each for each in trees_of(model))


def gains_at(workspace: Workspace, tree: Tree, node: int) -> NodeGains:
    return recorded_gains(tree, node) if is_opened(workspace, tree) else explainer_of(workspace, tree).explain(node)


def held_out(workspace: Workspace) -> Rows | None:
    """Return the rows to judge a choice of tree by. The test rows are spared unless there are no others."""
    return workspace.dataset.validation or workspace.dataset.test


def baseline_on(workspace: Workspace, rows: Rows) -> Baseline:
    return workspace.memo("data", ("baseline", rows), lambda: baseline_of(rows.y))


def trial_of(workspace: Workspace, tree: Tree, rows: Rows, cutoff: Cutoff | None = None) -> Trial:
    return workspace.memo("data", ("trial", tree, rows, cutoff), lambda: Trial(tree, rows.X, rows.y, cutoff))


def trials_of(workspace: Workspace, tree: Tree) -> dict[str, Trial]:
    """Return the tree's trials on the training rows and any held-out ones, by their names."""
    return {
        rows.name: trial_of(workspace, tree, rows) for rows in (workspace.dataset.training, held_out(workspace)) if rows
    }
