"""A candidate's branch-by-class counts, its formulas with the numbers put in and, if numeric, its thresholds."""

import streamlit as st

from engine.explaining import Candidate, Explanation
from engine.rendering import ROUNDING, Line, branch_counts, candidate_lines, node_line
from engine.trees import Tree, class_names, number_text
from engine.wording import counted, listed

from .. import text
from ..figures.style import CONFIG
from ..figures.thresholds import threshold_figure
from ..state import Choice, Workspace
from ..trees.evidence import explainer_of

MOST_BUTTONS = 8
LONGEST_LABEL = 60
LONGEST_BRANCH = 36
STRUT = r"\rule[-1em]{0pt}{2.6em}"  # keeps apart the fractions of a formula that wraps


def worked_arithmetic(ws: Workspace, tree: Tree, explanation: Explanation, hidden: bool) -> None:
    """With `hidden`, only the counts are shown, for the learner to work from."""
    if explanation.stop_reason == "pure" or explanation.featured is None:
        _formulas([node_line(explanation)])
        return
    candidate = _pick(ws, explanation, explanation.candidates[0] if hidden else explanation.featured, hidden)
    formulas, counts = st.columns([11, 9])
    with formulas:
        _formulas([node_line(explanation), *([] if hidden else candidate_lines(explanation, candidate))])
        st.caption("The rest appears once you have guessed." if hidden else ROUNDING)
    with counts:
        _counts(tree, explanation, candidate)
        if candidate.column.numeric and not hidden:
            _thresholds(ws, tree, explanation, candidate)


def _pick(ws: Workspace, explanation: Explanation, usual: Candidate, hidden: bool) -> Candidate:
    """A pick lasts for as long as the node is shown."""
    features = [candidate.feature for candidate in explanation.candidates]
    kept = ws.grow.worked
    here = explanation.node, hidden
    picked = Choice("worked", lambda: kept.value.get(here, usual.feature), lambda feature: kept.set({here: feature}))
    if len(features) <= MOST_BUTTONS:
        st.pills(
            "Column", features, format_func=text.markdown, required=True, label_visibility="collapsed", **picked.bind()
        )
    else:
        st.selectbox("Column", features, width=320, label_visibility="collapsed", **picked.bind())
    return explanation.candidate(picked.value)


def _formulas(lines: list[Line]) -> None:
    for line in lines:
        with st.container(horizontal=True, wrap=False, vertical_alignment="center", gap="xsmall"):
            st.caption(text.markdown(text.shortened(line.label, LONGEST_LABEL)), width=115)
            st.markdown(f"${STRUT.join(piece.latex for piece in line.pieces)}$", width="stretch")


def _counts(tree: Tree, explanation: Explanation, candidate: Candidate) -> None:
    counts = branch_counts(explanation, candidate, class_names(tree))
    # An index is sized by its cells alone, which would clip a longer heading.
    longest = min(max(map(len, [candidate.feature, *counts.index])), LONGEST_BRANCH)
    config = {"_index": st.column_config.TextColumn(candidate.feature, width=24 + 7 * longest)}
    st.dataframe(
        counts, column_config=config, width="content", alt=f"Rows of each class down each branch of {candidate.feature}"
    )
    if len(counts) < candidate.n_branches:
        st.caption(f"The first {len(counts)} of {candidate.n_branches:,} branches. The figures count them all.")
    if not float(explanation.class_weights.max()).is_integer():
        st.caption("The classes are balanced, so these are weights and not numbers of rows.")


def _thresholds(ws: Workspace, tree: Tree, explanation: Explanation, candidate: Candidate) -> None:
    curve = explainer_of(ws, tree).threshold_curve(explanation.node, candidate)
    figure = threshold_figure(curve, candidate.feature, class_names(tree), explanation.criterion)
    st.plotly_chart(
        figure, config=CONFIG, alt=f"Gain against the threshold of {candidate.feature}, over the classes' rows"
    )
    notes = [f"{counted(curve.n_thresholds, 'threshold')} tried"]
    if len(curve.thresholds) < curve.n_thresholds:
        notes.append(f"{len(curve.thresholds)} are plotted")
    if len(curve.ties) and not (explanation.by_hand and candidate is explanation.chosen):
        notes.append(f"the gain is the same at {listed(map(number_text, curve.ties))}, and the lowest wins")
    if curve.n_missing:
        notes.append(f"the side that gains more takes the {counted(curve.n_missing, 'row')} with no number")
    st.caption("; ".join(notes) + ".")
