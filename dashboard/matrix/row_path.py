"""One row's path through one tree, beside the gain table of any node."""

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from engine.models import FittedModel
from engine.rendering import View, answer_text, leaf_share, short_label, small_leaf_note, spread_text
from engine.trees import SHARES, find_stops
from engine.wording import quoted

from .. import text
from ..components.tables import pickable_table
from ..components.tree_viewer import tree_viewer
from ..components.widgets import menu
from ..state import Choice, Workspace
from ..trees.gain_panel import gain_panel


def row_path(
    workspace: Workspace,
    model: FittedModel,
    row: pd.DataFrame,
    node: Choice[int | None],
    left: DeltaGenerator,
    right: DeltaGenerator,
) -> None:
    tree = model.tree
    end = int(find_stops(tree, row)[0])
    path = tree.path(end)
    with left:
        # No level is opened but those on the way to the row's end and to the selected node.
        view = View(depth=0, current=node.value, path_to=end, target=model.target)
        tree_viewer(tree, view, "trail-tree", node.set, height=440, alt="The tree, with this row's path highlighted")
    with right:
        menu(
            "Node",
            path if node.value is None or node.value in path else [*path, node.value],
            node,
            lambda each: f"Node {each}: {'a leaf' if tree.is_leaf(each) else tree.column(each).name}",
            index=None,
            placeholder="Click a node, or pick one, for its gain table",
        )
        if node.value is None:
            _steps(model, path, row, node)
        else:
            gain_panel(workspace, tree, node.value, height=380, target=model.target)


def _shares(model: FittedModel, node: int) -> str:
    """A sentence on the share that decides a node's answer: that of the cut-off's class, or else the greatest."""
    tree = model.tree
    index = int(tree.predictions[node]) if model.classes.cutoff is None else model.positive
    share, n_rows = float(tree.values(SHARES, [node])[0, index]), int(tree.n_rows[node])
    has = leaf_share(share, n_rows, tree.is_weighted)
    return text.markdown(f"{quoted(tree.classes.labels[index])} has {has} there. {small_leaf_note(share, n_rows)}")


def _spread(model: FittedModel, node: int) -> str:
    tree = model.tree
    if (n_rows := int(tree.n_rows[node])) == 1:
        return "That is the value of its one training row."
    spread = text.markdown(spread_text(tree, node))
    return f"That is the mean of its {n_rows:,} training rows, whose standard deviation is {spread}."


GROUNDS = {"classes": _shares, "number": _spread}  # of a node's answer


def _steps(model: FittedModel, path: list[int], row: pd.DataFrame, node: Choice[int | None]) -> None:
    tree, end = model.tree, path[-1]
    answer = f"**{text.markdown(answer_text(tree, end, model.target))}**. {GROUNDS[model.target.kind](model, end)}"
    if tree.is_leaf(end):
        st.markdown(f"The row ends in leaf {end}, which says {answer}")
    else:
        column = text.markdown(tree.column(end).name)
        st.markdown(f"The row stops at node {end}, which has no branch for its {column}, and says {answer}")
    if len(path) == 1:
        return
    columns, cells = [tree.column(each) for each in path[:-1]], tree.schema.with_derived(tree.schema.select(row))
    steps = pd.DataFrame(
        {
            "Node": path[:-1],
            "Column": [column.name for column in columns],
            "The row has": [column.cell_text(cells[column.name].iloc[0]) for column in columns],
            "So it follows": [short_label(tree.branch_into(each)) for each in path[1:]],
        }
    )
    options: dict = {"most_rows": 10, "alt": "The tests on this row's path"}
    pickable_table(steps, "trail-steps", lambda step: node.set(path[step]), hide_index=True, **options)
