"""The decision map of one tree beside the forest's, with where majority and performance voting disagree."""

from collections.abc import Hashable

import streamlit as st

from engine.explaining import DecisionMap, decision_map, map_columns
from engine.models import Predictor
from engine.preparation import Rows
from engine.rendering import map_note
from engine.voting import MAJORITY, PERFORMANCE

from .. import text
from ..components.charts import chart
from ..components.widgets import MapAxes
from ..figures.decision_map import map_figure
from ..selected_model import SelectedModel
from .results import RuleResults

HEIGHT = 290


def map_panel(selected: SelectedModel, results: RuleResults) -> None:
    forest, page, rule = selected.model, selected.workspace.forest_page, selected.choices.voting.value
    columns = selected.memo_for_every_rule("map columns", lambda: map_columns(forest))
    if len(columns) < 2:
        st.info("A map needs two columns that hold numbers or a few categories.")
        return
    axes = MapAxes.of(page.map_across, page.map_up, columns, forest.schema.names)
    index = page.voted_tree.starting_at(0).among(range(len(forest.members))).keyed("mapped")

    controls, left, right = st.columns([2, 4, 4], gap="small")
    with controls.container(gap="xsmall"):
        axes.pickers()
        st.selectbox("Tree", range(len(forest.members)), format_func=lambda n: f"Tree {n + 1}", **index.bind())
    rows = selected.training or results.rows
    number = index.value or 0

    def under(name: str) -> DecisionMap:
        target = results.judge.targets[name]
        return _plane(selected, Predictor.of(forest.with_target(target), name), (name, target), rows, axes.names)

    disputed, dispute = None, ""
    if MAJORITY.name in selected.target.rules:  # two estimates differ everywhere
        disputed = under(MAJORITY.name).predicted != under(PERFORMANCE.name).predicted
        where = "disagree in the outlined places" if disputed.any() else "agree all over this map"
        dispute = f"Majority and performance voting {where}. "
    with left.container(gap=None):
        st.markdown(f"**Tree {number + 1}** alone")
        figure = map_figure(
            _plane(selected, Predictor.of(forest.member(number)), number, rows, axes.names), height=HEIGHT
        )
        chart(figure, "One tree's answer over the two columns", "tree-map")
    with right.container(gap=None):
        st.markdown(f"**The forest**, by {rule} voting")
        figure = map_figure(under(rule), disputed, HEIGHT)
        chart(figure, "The forest's answer over the two columns", "forest-map")
    note = text.markdown(map_note(under(rule)))
    st.caption(f"{dispute}The points are {rows.name} rows. {note}")


def _plane(
    selected: SelectedModel, predictor: Predictor, name: Hashable, rows: Rows, axes: tuple[str, str]
) -> DecisionMap:
    """`name` is the forest's rule with its target, or the tree's index."""
    return selected.memo_for_every_rule(("map", name, axes), lambda: decision_map(predictor, rows.X, rows.y, axes))
