"""Which tree is shown: the single tree, or one of a forest's or an opened model's."""

from collections.abc import Iterable

import streamlit as st

from engine.trees import Tree

from ..state import Choice, ModelKind, Workspace
from .explainers import explainer_of


def shown_tree_picker(shown: Choice, options: Iterable[int | None]) -> None:
    names = {_tree_name(index): index for index in options}
    st.selectbox("Tree shown", list(names), **shown.shown_as(_tree_name, names.__getitem__).bind())


def _tree_name(index: int | None) -> str:
    return "The single tree" if index is None else f"Tree {index + 1} of the forest"


def forest_tree_notice(workspace: Workspace, tree: Tree) -> None:
    """Say which tree is shown, with a way back, unless it is the visitor's single tree."""
    if not workspace.training_rows:
        which = (
            f"Tree {(workspace.shown_index.value or 0) + 1} of the"
            if len(workspace.opened_model.members) > 1
            else "The"
        )
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            st.caption(f"**{which} opened model.**")
            st.button(
                "Your own tree",
                icon=":material/undo:",
                on_click=workspace.model_kind.set,
                args=(ModelKind.TREE,),
                wrap=False,
            )
        return
    index = workspace.shown_index.value
    if index is None:
        return
    n_draws, n_distinct = int(tree.n_rows[0]), explainer_of(workspace, tree).n_distinct(0)
    n_left_out = len(workspace.dataset.training.y) - n_distinct
    shuffled = " It learned from **shuffled labels**." if tree.growth.shuffled else ""
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        st.caption(
            f"**{_tree_name(index)}.** Its {n_draws:,} rows are {n_distinct:,} different ones and "
            f"{n_draws - n_distinct:,} repeats; {n_left_out:,} are out of its bag.{shuffled}"
        )
        st.button("Single tree", icon=":material/undo:", on_click=workspace.shown_index.set, args=(None,), wrap=False)
