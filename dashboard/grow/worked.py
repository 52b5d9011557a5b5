"""The worked arithmetic of one split at the current node and, if it is numeric, the gain at its other thresholds."""

import streamlit as st

from engine.explaining import Candidate, NodeGains
from engine.trees import Tree, class_names, number_text
from engine.wording import counted, listed

from ..components.stepper import slot
from ..figures.style import CONFIG
from ..figures.thresholds import threshold_figure
from ..state import Workspace
from ..trees.evidence import explainer_of
from . import guessing


def worked_split(ws: Workspace, gains: NodeGains) -> Candidate | None:
    """Return the split to work through: the learner's pick, else the featured one unless that would give it away."""
    if gains.stop_reason == "pure" or gains.featured is None:
        return None
    usual = gains.candidates[0] if guessing.is_waiting(ws, gains) else gains.featured
    by_place = {str(place): split for place, split in enumerate(gains.splits)}
    return by_place.get(ws.grow.worked.value.get(gains.node, ""), usual)


def worked_arithmetic(ws: Workspace, tree: Tree, gains: NodeGains) -> None:
    formulas, counts = st.columns([11, 9])
    with formulas:
        slot("arithmetic")
    with counts:
        slot("counts")
        split = worked_split(ws, gains)
        with st.container(key="follows-step-thresholds"):
            if split and split.column.numeric and gains.has_rivals and not guessing.is_waiting(ws, gains):
                _thresholds(ws, tree, gains, split)


def _thresholds(ws: Workspace, tree: Tree, gains: NodeGains, split: Candidate) -> None:
    curve = explainer_of(ws, tree).threshold_curve(gains.node, split)
    figure = threshold_figure(curve, split.feature, class_names(tree), gains.criterion)
    alt = f"Gain against the threshold of {split.feature}, over the classes' rows"
    st.plotly_chart(figure, config=CONFIG, alt=alt, key="thresholds")
    notes = [f"{counted(curve.n_thresholds, 'threshold')} tried"]
    if len(curve.thresholds) < curve.n_thresholds:
        notes.append(f"{len(curve.thresholds)} are plotted")
    if len(curve.ties) and split in gains.candidates:
        notes.append(f"the gain is the same at {listed(map(number_text, curve.ties))}, and the lowest wins")
    if curve.n_missing:
        notes.append(f"the side that gains more takes the {counted(curve.n_missing, 'row')} with no number")
    st.caption("; ".join(notes) + ".")
