"""The controls above the matrix, and the one or two subjects that they ask for."""

from typing import cast

import streamlit as st

from engine.metrics import Normalisation
from engine.preparation import Rows

from ..frame import measured_on
from ..state import FOREST, Choice, Workspace
from ..state.settings import VOTING_RULES
from .chart import NORMALISATIONS
from .subject import TREE, Subject, model_subject
from .without_model import file_subject, typed_subject

SOURCES = {TREE: "Tree", "forest": "Forest", "counts": "Typed counts", "labels": "Labels file"}
NOTHING = "nothing"
RIVALS = {TREE: "vs the single tree"} | {rule: f"vs {rule} voting" for rule in VOTING_RULES}


def toolbar(workspace: Workspace) -> tuple[list[Subject], Normalisation]:
    """No subject until a file of labels is given; two when models are compared."""
    source = _source(workspace)
    by = workspace.matrix.cells.among(NORMALISATIONS)
    bar = st.container(horizontal=True, vertical_alignment="center")
    for label, names, choice in (("Matrix of", SOURCES, source), ("Cells show", NORMALISATIONS, by)):
        bar.segmented_control(
            label, names, format_func=names.__getitem__, required=True, label_visibility="collapsed", **choice.bind()
        )

    if source.value == "counts":
        subjects = [typed_subject(workspace)]
    elif source.value == "labels":
        subjects = list(filter(None, [file_subject(workspace, bar)]))
    else:
        with bar:
            names_of_models = _models(workspace, source.value)
            rows = _rows(workspace)
        measured_on(rows)
        subjects = [model_subject(workspace, name, rows) for name in names_of_models]
    return subjects, cast(Normalisation, by.value)


def _source(workspace: Workspace) -> Choice[str]:
    """The chosen model, unless typed counts or a labels file are shown in its place."""
    other, kind = workspace.matrix.source, workspace.model_kind

    def pick(source: str) -> None:
        other.set(None if source in workspace.model_kinds else source)
        if source in workspace.model_kinds:
            kind.set(source)

    return Choice("matrix", lambda: other.value or (FOREST if kind.value == FOREST else TREE), pick)


def _models(workspace: Workspace, source: str) -> list[str]:
    first = TREE
    if source != TREE:
        first = st.selectbox(
            "Voting rule",
            VOTING_RULES,
            format_func=lambda rule: f"{rule.capitalize()} voting",
            label_visibility="collapsed",
            width=172,
            **workspace.voting.bind(),
        )
    others = {NOTHING: "No comparison"} | {name: label for name, label in RIVALS.items() if name != first}
    second = st.selectbox(
        "Compare with",
        others,
        format_func=others.__getitem__,
        label_visibility="collapsed",
        width=190,
        **workspace.matrix.versus.among(others).bind(),
    )
    return [first] if second == NOTHING else [first, second]


def _rows(workspace: Workspace) -> Rows:
    dataset = workspace.dataset
    parts = {rows.name: rows for rows in (dataset.test, dataset.validation, dataset.training) if rows}
    chosen = workspace.matrix.rows.starting_at(dataset.scored.name).among(parts)
    if len(parts) > 1:
        st.selectbox(
            "Measured on",
            parts,
            format_func=lambda name: f"{name.capitalize()} rows",
            label_visibility="collapsed",
            width=140,
            **chosen.bind(),
        )
    return parts[chosen.value]
