"""The decision map beside the growing tree: each step cuts the plane, and the current node's region is marked."""

import streamlit as st

from engine.explaining import NodeGains, decision_map, map_columns
from engine.models import FittedModel, Predictor
from engine.rendering import map_note

from .. import text
from ..components.charts import chart
from ..components.widgets import MapAxes
from ..figures.decision_map import map_figure
from ..state import Choice, Scope, Workspace
from . import guessing

LONGEST_NOTE = 400
PICKERS_HEIGHT = 80


def _columns(workspace: Workspace, model: FittedModel) -> list[str]:
    return workspace.memo(Scope.SHOWN_TREE, "map columns", lambda: map_columns(model))


def _choice(workspace: Workspace, model: FittedModel) -> Choice[bool]:
    """The map starts switched on where it shows the whole table: two columns of numbers."""
    are_numeric = [column.numeric for column in model.tree.schema.columns]
    return workspace.grow.shows_map.starting_at(are_numeric == [True, True])


def is_shown(workspace: Workspace, model: FittedModel) -> bool:
    return (
        workspace.training_rows is not None and _choice(workspace, model).value and len(_columns(workspace, model)) > 1
    )


def toggle(workspace: Workspace, model: FittedModel) -> None:
    if len(_columns(workspace, model)) > 1:
        tip = "The decision map: what the tree answers over two columns."
        st.toggle("Map", help=tip, **_choice(workspace, model).bind())


def _axes(workspace: Workspace, model: FittedModel) -> MapAxes:
    return MapAxes.of(
        workspace.grow.map_across, workspace.grow.map_up, _columns(workspace, model), model.tree.schema.names
    )


def map_panel(workspace: Workspace, model: FittedModel, gains: NodeGains, height: int) -> str:
    """Draw the map under the choice of its axes, and return its caption."""
    if len(_columns(workspace, model)) > 2:
        with st.container(horizontal=True, wrap=False, gap="xsmall"):
            _axes(workspace, model).pickers()
        height -= PICKERS_HEIGHT
    return growing_map(workspace, model, gains, height)


def growing_map(workspace: Workspace, model: FittedModel, gains: NodeGains, height: int) -> str:
    """Draw the map, and return a caption for it as Markdown."""
    node, rows, is_hidden = gains.node, workspace.dataset.training, guessing.is_waiting(workspace, gains)
    columns = _axes(workspace, model).names
    plane = decision_map(
        Predictor.of(model), rows.X, rows.y, columns, node=node, n_opened=node if is_hidden else node + 1
    )
    with st.container(key="follows-step-map"):
        alt = f"The tree's answers so far over {columns[0]} and {columns[1]}, with the training rows"
        chart(map_figure(plane, height=height), alt, "decision-map")
    note = map_note(plane)
    if gains.chosen and not is_hidden and gains.chosen.feature in plane.held:
        note = f"This step splits on {gains.chosen.feature}, which is not on the map. {note}"
    return text.markdown(text.shortened(note, LONGEST_NOTE))
