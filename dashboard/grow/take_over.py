"""Take over from ID3 at a node, and see how the tree that results compares with its own."""

import streamlit as st

from engine.encoding import DateColumn
from engine.explaining import NodeGains
from engine.models import Edit
from engine.rendering import WORDS, View, tree_words
from engine.trees import Tree
from engine.wording import counted

from .. import text
from ..background import GROWING_TREE
from ..components.tree_viewer import tree_viewer
from ..components.value_input import value_input
from ..failures import failures_shown
from ..state import Scope, Workspace
from ..trees.explainers import evaluation_of, held_out
from ..trees.position import show_node
from ..trees.size_table import size_table

MOST_DRAWN = 30
PICTURE_HEIGHT = 380


def controls(workspace: Workspace, tree: Tree, gains: NodeGains) -> None:
    """Draw Take over. Only the single tree can be edited."""
    if not workspace.shows_single_tree:
        return
    # A new key closes the popover once an edit is made.
    with (
        st.popover("Take over", icon=":material/pan_tool_alt:", key=workspace.widget_key("take-over", Scope.TREE)),
        failures_shown(),
    ):
        if edit := _ask(workspace, tree, gains):
            path = tree.branch_path(edit.node)
            with st.spinner(GROWING_TREE, show_time=True):
                workspace.edit(edit)
            show_node(workspace, workspace.tree.tree.follow(path))
            st.rerun()


def _undo(workspace: Workspace) -> None:
    *earlier, last = workspace.edits.value
    workspace.edits.set(tuple(earlier))
    show_node(workspace, last.node)


def _ask(workspace: Workspace, tree: Tree, gains: NodeGains) -> Edit | None:
    node, features = gains.node, [candidate.feature for candidate in gains.candidates]
    st.caption("Decide this node yourself, and ID3 grows the rest.")
    feature = st.selectbox(
        "Split on", features, key=workspace.widget_key(f"forced-{node}", Scope.TREE), placeholder="No column can split"
    )
    threshold = None
    if feature is not None and (column := gains.candidate(feature).column).numeric:
        key = workspace.widget_key(f"threshold-{node}-{features.index(feature)}", Scope.TREE)
        label = "Split before (empty for the best date)" if isinstance(column, DateColumn) else "Threshold"
        typed = value_input(column, label, "The best one", key)
        threshold = None if typed is None else column.threshold_of(typed)
    with st.container(horizontal=True):
        if st.button("Split here", type="primary", disabled=feature is None):
            return Edit(node, feature, threshold)
        return Edit(node) if st.button("Make it a leaf", disabled=tree.is_leaf(node)) else None


def summary(workspace: Workspace) -> None:
    """Say in a line how the edited tree compares with ID3's, beside Undo."""
    if not workspace.edits.value or not workspace.shows_single_tree:
        return
    rows = held_out(workspace) or workspace.dataset.training
    yours, own = (evaluation_of(workspace, tree, rows) for tree in _both(workspace).values())
    figures = [f"{counted(len(each.tree), 'node')}, {each.tree.target.score_text(each.score)}" for each in (yours, own)]
    first, second, beside = map(text.markdown, [*figures, tree_words(yours.tree).baseline_note(yours)])
    measure = WORDS[yours.tree.target.kind].score_name
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        st.caption(f"**Your tree:** {first} {measure} on {rows.name} rows. **ID3's:** {second}. {beside}")
        st.button("Undo", icon=":material/undo:", on_click=_undo, args=(workspace,), wrap=False)


def _both(workspace: Workspace) -> dict[str, Tree]:
    return {"Your tree": workspace.tree.tree, "ID3's tree": workspace.single_tree.unedited.tree}


def comparison(workspace: Workspace) -> None:
    trees = _both(workspace)
    size_table(workspace, trees)
    for index, (column, (name, tree)) in enumerate(zip(st.columns(2), trees.items(), strict=True)):
        with column:
            st.markdown(f"**{name}**")
            tree_viewer(tree, View(most=MOST_DRAWN), f"compared-{index}", height=PICTURE_HEIGHT, alt=name)
    edits = counted(len(workspace.edits.value), "edit")
    st.caption(f"Your tree has {edits}. It is the one that the other pages score and export.")
