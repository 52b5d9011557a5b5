"""Where a visitor is in the whole tree: the selected node, the subtree, the depth and the row being followed."""

from dataclasses import dataclass

import pandas as pd
import streamlit as st

from engine.rendering import MOST_DRAWN, View, depth_with_room
from engine.trees import Tree, category_text, find_stops
from engine.wording import counted

from .. import text
from ..components.tree_viewer import node_picker
from ..grow.stepper import show_node
from ..navigation import go_to
from ..state import Choice, Workspace

READABLE_NODES = 20


@dataclass(frozen=True)
class Walk:
    ws: Workspace
    tree: Tree
    node: Choice[int]
    root: Choice[int]
    levels: Choice[int]
    row: Choice[int | None]  # counted from 1, as tables show them

    @classmethod
    def of(cls, ws: Workspace, tree: Tree) -> "Walk":
        nodes = range(len(tree))
        node, root = ws.explore.node.among(nodes), ws.explore.root.among(nodes)
        if root.value not in tree.path(node.value):
            root.set(node.value if node.value in tree.path(root.value) else 0)
        readable = depth_with_room(tree, root.value, READABLE_NODES)
        levels = ws.explore.levels.starting_at(readable).among(range(1, _most_levels(tree) + 1))
        row = ws.explore.row.among(range(1, len(ws.data.table.frame) + 1))
        return cls(ws, tree, node, root, levels, row)

    @property
    def stop(self) -> int | None:
        """The node at which the followed row stops."""
        row = self.row.value
        return None if row is None else int(find_stops(self.tree, self.ws.data.table.frame.iloc[[row - 1]])[0])

    @property
    def view(self) -> View:
        return View(self.root.value, self.levels.value, self.node.value, self.stop)

    def follow(self, row: int | None) -> None:
        self.row.set(row)
        if (stop := self.stop) is not None:
            self.node.set(stop)


def _most_levels(tree: Tree) -> int:
    return max(int(tree.depths[-1]), 1)


def size(tree: Tree) -> str:
    leaves = counted(int(tree.leaves.sum()), "leaf", "leaves")
    return f"{counted(len(tree), 'node')}, {leaves}, depth {tree.depths[-1]:,}"


def controls(walk: Walk) -> None:
    tree, node, root = walk.tree, walk.node.value, walk.root.value
    node_picker(tree, walk.view, walk.node)
    cannot_open = node == root or tree.is_leaf(node)
    st.button(
        "Open as subtree", icon=":material/zoom_in_map:", on_click=walk.root.set, args=(node,), disabled=cannot_open
    )
    st.button("Whole tree", icon=":material/zoom_out_map:", on_click=walk.root.set, args=(0,), disabled=root == 0)
    tip = f"Deeper nodes fold away, as do all past the {MOST_DRAWN} with the most rows. Click a node to unfold it."
    st.number_input("Levels shown", 1, _most_levels(tree), width=140, help=tip, **walk.levels.bind())
    followed = Choice(walk.row.name, walk.row.get, walk.follow).bind()
    n_rows = len(walk.ws.data.table.frame)
    st.number_input("Follow a row", 1, n_rows, value=None, placeholder="Its number", width=160, **followed)


def caption(walk: Walk) -> None:
    tree, row, stop = walk.tree, walk.row.value, walk.stop
    if row is None or stop is None:
        st.caption(f"{size(tree)}. Click a node, drag to move, or zoom.")
        return
    end = "reaches" if tree.is_leaf(stop) else f"has no branch for its {tree.column(stop).name} and stops at"
    says, target = category_text(tree.prediction(stop)), walk.ws.dataset.target
    actual = walk.ws.data.table.frame[target].iloc[row - 1]
    actual = category_text(None if pd.isna(actual) else actual)
    st.caption(text.markdown(f"Row {row:,} {end} node {stop}, which says {says}. Its {target} is {actual}."))


def link_to_step(walk: Walk) -> None:
    if st.button("Work through this node", icon=":material/function:", type="tertiary"):
        show_node(walk.ws, walk.node.value)
        go_to("grow")
