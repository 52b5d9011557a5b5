"""The controls above the matrix, and the one or two matrices that they ask for."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from engine.evaluation import fair_role
from engine.preparation import Role, Rows
from engine.wording import counted

from .. import text
from ..components.widgets import menu, switch
from ..frame import LONGEST_NAME, measured_on, set_context_line
from ..labelled_file import labelled_file_menu
from ..panels.model_menus import KINDS, rule_menu
from ..panels.rivals import NOTHING, rival_model, rival_rows, rival_titles
from ..selected_model import SelectedModel, is_forest, selected_model
from ..state import Choice, ModelKind, Workspace
from ..state.page_choices import MatrixOf
from .chart import NORMALISATIONS
from .labels_file import file_source
from .model_source import model_source
from .source import Source
from .typed_counts import typed_source

# By the kind of target: the label of the choice of source, and the sources that need no model.
SOURCES: dict[str, tuple[str, dict[MatrixOf, str]]] = {
    "classes": ("Matrix of", {MatrixOf.COUNTS: "Worked example", MatrixOf.LABELS: "Labels file"}),
    "number": ("Errors of", {MatrixOf.LABELS: "File of estimates"}),
}


def toolbar(workspace: Workspace, bar: DeltaGenerator) -> list[Source]:
    """Return no source until a file that is needed is given, and two when models are compared."""
    kind, (label, others) = _source_kind(workspace), SOURCES[workspace.target_kind]
    titles: dict[Any, str] = {**{each: KINDS[each] for each in workspace.model_kinds}, **others}
    titles.setdefault(kind.value, "Worked example")  # a link can open it beside any table
    with bar:
        switch(label, titles, kind, titles.__getitem__)
    if kind.value == MatrixOf.LABELS:
        sources = list(filter(None, [file_source(workspace, bar)]))
        for source in sources:
            VIEW_MENUS[source.kind](workspace, bar)
        return sources
    if kind.value == MatrixOf.COUNTS:
        _cells_menu(workspace, bar)
        return [typed_source(workspace)]
    VIEW_MENUS[workspace.target_kind](workspace, bar)
    return _model_sources(workspace, bar)


def _cells_menu(workspace: Workspace, bar: DeltaGenerator) -> None:
    cells = workspace.matrix.cells.among(NORMALISATIONS)
    with bar:
        menu("Cells show", NORMALISATIONS, cells, NORMALISATIONS.__getitem__, width=140)


VIEW_MENUS: dict[str, Callable[[Workspace, DeltaGenerator], None]] = {"classes": _cells_menu, "number": lambda *_: None}


def _source_kind(workspace: Workspace) -> Choice[ModelKind | MatrixOf]:
    """Choosing a model here chooses it for every page."""
    source, model = workspace.matrix.source, workspace.model_kind

    def choose(kind: ModelKind | MatrixOf) -> None:
        if kind in workspace.model_kinds:
            source.set(MatrixOf.MODEL)
            model.set(ModelKind(kind))
        else:
            source.set(MatrixOf(kind))

    return Choice(source.name, lambda: model.value if source.value == MatrixOf.MODEL else source.value, choose)


def _model_sources(workspace: Workspace, bar: DeltaGenerator) -> list[Source]:
    kind, has_training = workspace.model_kind.value, workspace.training_rows is not None
    rival = NOTHING
    with bar:
        if is_forest(workspace, kind):
            rule_menu(workspace.controls_of(kind))
        if len(names := rival_titles(workspace)) > 1:
            versus = workspace.matrix.versus.among(names)
            menu("Compare with", names, versus, names.__getitem__, width=195)
            rival = versus.value
    models = [selected_model(workspace)]
    if rival != NOTHING:
        models.append(rival_model(models[0], rival))
    own = [each for each in models if each.data]
    rows = _own_rows(own, bar) if has_training else _labelled_rows(models[0], bar)
    if rows is None:
        return []
    if not has_training:
        names_shown = (models[0].source_name, models[0].files[0].name)
        model, file = (text.markdown(text.shortened(name, LONGEST_NAME)) for name in names_shown)
        set_context_line(f"Opened model: **{model}** · Measured on **{counted(len(rows.y), 'row')}** of {file}")
    with bar, st.spinner("Scoring the rows", show_time=True):
        first = model_source(models[0], rows)
    with st.spinner("Scoring the rows", show_time=True):
        return [first, *(_rival_source(first, rival) for rival in models[1:])]


def _rival_source(first: Source, rival: SelectedModel) -> Source:
    selected, rows = first.selected, first.rows
    assert selected and rows
    if rival.data is selected.data:
        return model_source(rival, rows)
    own, caution = rival_rows(selected, rival, rows)
    return replace(model_source(rival, own, [caution] if caution else []), table=first.table)


def _own_rows(models: list[SelectedModel], bar: DeltaGenerator) -> Rows:
    """Only a lesson starts on the rows that the models learned from."""
    workspace, dataset = models[0].workspace, models[0].workspace.dataset
    parts = {rows.name: rows for rows in reversed(dataset.parts)}
    roles = list(parts)
    if len(parts) == 1 and models[0].is_for_analysis:
        fair = {fair_role(selected.model, dataset.training) for selected in models}
        roles.insert(0, fair.pop() if len(fair) == 1 else Role.CROSS_VALIDATED)
    titles = {str(role): f"{role.capitalize()} rows" for role in roles}
    first = roles[0] if models[0].is_for_analysis else dataset.scored.name
    part = workspace.matrix.rows.starting_at(str(first)).among(titles)
    with bar:
        if len(titles) > 1:
            menu("Measured on", titles, part, titles.__getitem__, width=150 if len(parts) > 1 else 185)
        with st.spinner("Scoring the rows", show_time=True):
            rows = parts.get(Role(part.value)) or models[0].unseen(Role(part.value))[0]
    measured_on(rows)
    return rows


def _labelled_rows(selected: SelectedModel, bar: DeltaGenerator) -> Rows | None:
    if not selected.files:
        st.markdown("A model file holds no rows. Give it some, to see where it goes wrong.")
    labelled_file_menu(selected.workspace, bar.popover("Labelled file") if selected.files else st.container())
    return selected.rows
