"""The controls above the matrix, and the one or two subjects that they ask for."""

from dataclasses import replace
from typing import cast

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from engine.forests import ForestClassifier
from engine.metrics import Normalisation
from engine.preparation import Rows
from engine.scoring import voting_by
from engine.voting import VOTING_RULES
from engine.wording import Note, counted

from .. import text
from ..chosen import KINDS, Chosen, chosen_model, labelled_file_picker, rule_menu
from ..frame import LONGEST_NAME, measured_on, set_context_line
from ..state import FOREST, OPENED, TREE, Choice, Workspace
from ..state.choices.matrix import COUNTS, LABELS
from .chart import NORMALISATIONS
from .labels_file import file_subject
from .subject import Subject, model_subject
from .typed_counts import typed_subject

SOURCES = KINDS | {COUNTS: "Typed counts", LABELS: "Labels file"}
NOTHING = "nothing"
RIVALS = {NOTHING: "No comparison", TREE: "vs the single tree"} | {rule: f"vs {rule} voting" for rule in VOTING_RULES}


def toolbar(workspace: Workspace, bar: DeltaGenerator) -> tuple[list[Subject], Normalisation]:
    """No subject until a file that is needed is given; two when models are compared."""
    source, by = _source(workspace), workspace.matrix.cells.among(NORMALISATIONS)
    kinds = [*workspace.model_kinds, COUNTS, LABELS]
    options: dict = {"required": True, "label_visibility": "collapsed"}
    bar.segmented_control("Matrix of", kinds, format_func=SOURCES.__getitem__, **options, **source.bind())
    with bar:
        _menu("Cells show", NORMALISATIONS, by, 140)

    if source.value == COUNTS:
        subjects = [typed_subject(workspace)]
    elif source.value == LABELS:
        subjects = list(filter(None, [file_subject(workspace, bar)]))
    elif source.value == OPENED:
        subjects = _opened_subjects(workspace, bar)
    else:
        subjects = _own_subjects(workspace, bar)
    return subjects, cast(Normalisation, by.value)


def _source(workspace: Workspace) -> Choice[str]:
    """Choosing a model here chooses it for every page."""

    def choose(source: str) -> None:
        if source in (COUNTS, LABELS):
            workspace.matrix.source.set(source)
        else:
            workspace.matrix.source.set(None)
            workspace.model_kind.set(source)

    return Choice("matrix", lambda: workspace.matrix.source.value or workspace.model_kind.value, choose)


def _own_subjects(workspace: Workspace, bar: DeltaGenerator) -> list[Subject]:
    dataset = workspace.dataset
    parts = {rows.name: rows for rows in reversed(dataset.parts)}
    part = workspace.matrix.rows.starting_at(dataset.scored.name).among(parts)
    with bar:
        own = rule_menu(workspace.voting) if workspace.model_kind.value == FOREST else TREE
        rival = _rival(workspace, [name for name in RIVALS if name != own])
        if len(parts) > 1:
            _menu("Measured on", {name: f"{name.capitalize()} rows" for name in parts}, part, 150)
    measured_on(parts[part.value])
    models = [chosen_model(workspace)]
    if rival == TREE:
        models.append(chosen_model(workspace, TREE))
    elif rival != NOTHING:
        models.append(_under_rule(chosen_model(workspace, FOREST), rival))
    return _scored(models, parts[part.value], bar)


def _opened_subjects(workspace: Workspace, bar: DeltaGenerator) -> list[Subject]:
    """An opened model is measured on a labelled file, and can be compared only with itself under another rule."""
    chosen = chosen_model(workspace)
    models = [chosen]
    if isinstance(chosen.model, ForestClassifier):
        with bar:
            own = rule_menu(chosen.voting)
            if (rival := _rival(workspace, [name for name in RIVALS if name not in (own, TREE)])) != NOTHING:
                models.append(_under_rule(chosen, rival))
    file = workspace.shared.labelled_file.value
    if file is None:
        st.markdown("A model file holds no rows. Give it some, to see its mistakes and to set its cut-off.")
    with bar.popover("Labelled file") if file else st.container():
        notes = labelled_file_picker(workspace)
        for note in notes:
            st.caption(text.markdown(note))
    rows: Rows | None = chosen.rows
    if file is None or rows is None:
        return []
    model_name, file_name = (text.markdown(text.shortened(v, LONGEST_NAME)) for v in (chosen.source_name, file.name))
    set_context_line(f"Opened model: **{model_name}** · Measured on **{counted(len(rows.y), 'row')}** of {file_name}")
    for note in notes:
        if isinstance(note, Note) and note.kind == "drift":
            st.warning(text.markdown(note), icon=":material/warning:")
    return _scored(models, rows, bar)


def _scored(models: list[Chosen], rows: Rows, bar: DeltaGenerator) -> list[Subject]:
    with bar, st.spinner("Scoring the rows", show_time=True):
        return [model_subject(chosen, rows) for chosen in models]


def _under_rule(chosen: Chosen, rule: str) -> Chosen:
    return replace(chosen, model=voting_by(chosen.model, rule))


def _rival(workspace: Workspace, names: list[str]) -> str:
    return _menu("Compare with", {name: RIVALS[name] for name in names}, workspace.matrix.versus.among(names), 195)


def _menu(label: str, titles: dict[str, str], choice: Choice[str], width: int) -> str:
    options: dict = {"format_func": titles.__getitem__, "label_visibility": "collapsed", "width": width}
    st.selectbox(label, titles, **options, **choice.bind())
    return choice.value
