"""A tree's picture, with zoom, pan, clickable nodes and downloads; and a plain way to pick a node."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from zlib import crc32

import streamlit as st

from engine.rendering import View, fold, to_dot, way_to
from engine.trees import Tree

from ..state import Choice, widget_state

CONDITIONS_IN_PICKER = 2


@cache
def _source(ending: str) -> str:
    return Path(__file__).with_suffix(ending).read_text(encoding="utf-8")


def tree_viewer(
    tree: Tree,
    view: View,
    key: str,
    on_node: Callable[[int], None] | None = None,
    height: int = 400,
    alt: str = "The decision tree",
) -> None:
    """Streamlit's chart lays the tree out. The component hides that chart, and shows a copy that it can move."""

    def clicked() -> None:
        node = widget_state(f"{key}-viewer").get("node")
        if on_node and type(node) is int and 0 <= node < len(tree):
            on_node(node)

    dot = to_dot(tree, view)
    viewer = st.components.v2.component("tree_viewer", html=_source(".html"), css=_source(".css"), js=_source(".js"))
    data = {
        "layout": f"st-key-{key}-layout",
        "dot": dot,
        "height": height,
        "alt": alt,
        "clickable": on_node is not None,
        "scene": f"{id(tree)} {view.root} {view.depth}",  # the visitor's zoom lasts until this changes
    }
    with st.container(gap=None, key=key):
        viewer(key=f"{key}-viewer", data=data, on_node_change=clicked, height=height)
        # A new key makes a new chart. An old one would first spend seconds working out how to morph into the next.
        with st.container(key=f"{key}-layout"), st.container(key=f"{key}-{crc32(dot.encode())}"):
            # Streamlit finds a chart by a digest of its text, so two alike on one page must differ.
            st.graphviz_chart(f"{dot}// {key}\n", alt=alt)


def node_picker(tree: Tree, view: View, selected: Choice[int], label: str = "Node") -> None:
    """The nodes in the picture. A selected node's children are always drawn, so every node can be reached."""
    nodes = sorted({*fold(tree, view).children, *tree.path(selected.value)[-2:], 0})
    names = {node: f"{node}: {way_to(tree, node, CONDITIONS_IN_PICKER)}" for node in nodes}
    st.selectbox(label, nodes, format_func=names.__getitem__, **selected.bind())
