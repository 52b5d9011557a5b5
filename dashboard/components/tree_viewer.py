"""A tree's picture, with zoom, pan, clickable nodes and downloads; and a plain way to pick a node."""

from collections.abc import Callable, Mapping
from typing import Any
from zlib import crc32

import streamlit as st

from engine.rendering import PICTURE_COLOURS, View, fold, path_texts, to_dot
from engine.trees import Tree

from ..state import Choice, widget_state
from .assets import component_named

CONDITIONS_IN_PICKER = 2


def tree_viewer(
    tree: Tree,
    view: View,
    key: str,
    on_node: Callable[[int], None] | None = None,
    height: int = 400,
    alt: str = "The decision tree",
) -> None:
    """Draw one view of a tree. `on_node` is told of each click on a node."""
    n_nodes = len(tree)

    def clicked() -> None:
        node = widget_state(f"{key}-viewer").get("node")
        if on_node and type(node) is int and 0 <= node < n_nodes:
            on_node(node)

    data = {"height": f"{height}px", "clickable": on_node is not None, "scene": f"{id(tree)} {view.root} {view.depth}"}
    _mount({view: to_dot(tree, view)}, key, alt, data, on_node_change=clicked, height=height)


def growing_tree_viewer(pictures: Mapping[View, str], key: str, scene: str, height: str) -> None:
    """Draw whichever step the stepper is at, from the DOT of some `stepping_view`s. `height` is in CSS."""
    data = {"height": height, "clickable": True, "scene": scene, "grows": True}
    _mount(pictures, key, "The tree, as far as it has grown", data)


def _mount(pictures: Mapping[View, str], key: str, alt: str, data: dict[str, Any], **options: Any) -> None:
    """Streamlit's charts lay the pictures out. The component hides them, and shows a copy that it can move.

    The visitor's zoom lasts until the data's `scene` changes.
    """
    charts = {view: f"{key}-{crc32(dot.encode())}" for view, dot in pictures.items()}
    layouts = [
        {"chart": f"st-key-{charts[view]}", "dot": dot, "first": view.steps.start, "stop": view.steps.stop}
        for view, dot in pictures.items()
    ]
    data = data | {"holder": f"st-key-{key}", "layouts": layouts, "alt": alt, "colours": PICTURE_COLOURS}
    with st.container(gap=None, key=key):
        component_named("tree_viewer")(key=f"{key}-viewer", data=data, **options)
        with st.container(key=f"{key}-layout"):
            for view, dot in pictures.items():
                # A new key makes a new chart. An old one would spend seconds working out how to morph into the next.
                # Streamlit finds a chart by a digest of its text, so two alike on one page must differ.
                st.container(key=charts[view]).graphviz_chart(f"{dot}// {key}\n", alt=alt)


def node_picker(tree: Tree, view: View, selected: Choice[int], label: str = "Node") -> None:
    """List the nodes in the picture. A selected node's children are always drawn, so every node can be reached."""
    nodes = sorted({*fold(tree, view).children, *tree.path(selected.value)[-2:], 0})
    names = {node: f"{node}: {path}" for node, path in path_texts(tree, nodes, CONDITIONS_IN_PICKER).items()}
    st.selectbox(label, nodes, format_func=names.__getitem__, **selected.bind(names.get))
