"""The labelled file: a table with the target's true values, on which an opened model is measured."""

from functools import partial
from io import BytesIO

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from engine.models import FittedModel, matched_for, matching_for, read_for
from engine.preparation import Rows
from engine.reading import AbsentColumns, Matching, Table
from engine.scoring import is_training_table, labelled_rows
from engine.wording import Note

from . import text
from .components.column_matcher import matching_menu, matching_offer
from .components.uploader import table_uploader
from .state import ModelKind, Scope, Upload, Workspace

TRAINING_TABLE = "The labelled file is the table that the model was trained on, so every score on it flatters."


def rows(workspace: Workspace) -> Rows | None:
    file = workspace.shared.labelled_file.value
    return _rows_and_notes(workspace, file, workspace.shared.labelled_target.value)[0] if file else None


def table(workspace: Workspace) -> Table | None:
    file = workspace.shared.labelled_file.value
    return _read(workspace, file) if file else None


def is_its_training_table(workspace: Workspace) -> bool:
    labelled, model = rows(workspace), workspace.opened_model
    key = "is its table", labelled
    return labelled is not None and workspace.memo(Scope.OPENED, key, lambda: is_training_table(model, labelled))


def labelled_file_picker(workspace: Workspace) -> list[str]:
    """The controls that take the file. Returns the notes on reading it."""
    shared, model = workspace.shared, workspace.opened_model
    actuals = workspace.controls_of(ModelKind.OPENED).words.actuals

    def take(file: Upload) -> None:
        try:  # a file that is refused does not displace the last
            if model.target.name:
                _rows_and_notes(workspace, file, None)
            elif model.schema.named:
                matched_for(model, _read(workspace, file))
        except AbsentColumns as error:
            shared.unmatched_file.set((file, error.lack))
            return
        shared.unmatched_file.set(None)
        shared.labelled_file.set(file)
        shared.labelled_target.set(None)

    def matching(file: Upload) -> Matching:
        propose = partial(matching_for, model, _read(workspace, file), needs_target=True)
        return workspace.memo(Scope.OPENED, ("matching", file), propose)

    table_uploader(f"A table with this model's columns and the {actuals}", take, "labelled file")
    if unmatched := shared.unmatched_file.value:
        with matching_offer(*unmatched, matching(unmatched[0]), take):
            st.button("Dismiss", on_click=shared.unmatched_file.set, args=(None,), type="tertiary")
    if (file := shared.labelled_file.value) is None:
        if (scored := workspace.predict.file_to_score.value) and st.button(text.markdown(f"Use {scored.name}")):
            take(scored)
            st.rerun()
        return []
    matching_menu(file, partial(matching, file), take)
    if not model.target.name:
        columns = _possible_targets(model, _read(workspace, file))
        column = shared.labelled_target.starting_at(columns[-1]).among(columns)
        st.selectbox(actuals.capitalize(), columns, **column.bind())
    return _rows_and_notes(workspace, file, shared.labelled_target.value)[1]


def labelled_file_menu(workspace: Workspace, container: DeltaGenerator) -> None:
    """Draw the picker and its notes in `container`, and here any warning that the rows are unlike training's."""
    with container:
        notes = labelled_file_picker(workspace)
        for note in notes:
            st.caption(text.markdown(note))
    for note in notes:
        if isinstance(note, Note) and note.kind == "drift":
            st.warning(text.markdown(note), icon=":material/warning:")


def _rows_and_notes(workspace: Workspace, file: Upload, target: str | None) -> tuple[Rows, list[str]]:
    def read() -> tuple[Rows, list[str]]:
        model, table = workspace.opened_model, _read(workspace, file)
        return labelled_rows(model, table, target or model.target.name or _possible_targets(model, table)[-1])

    return workspace.memo(Scope.OPENED, ("labelled rows", file, target), read)


def _possible_targets(model: FittedModel, table: Table) -> list[str]:
    """Return the columns that the model does not predict from or, failing any, all of them."""
    used = set(table.present(model.schema.names if model.schema.named else ()).values())
    return [name for name in table.frame if name not in used] or list(table.frame)


def _read(workspace: Workspace, file: Upload) -> Table:
    def read() -> Table:
        return read_for(workspace.opened_model, BytesIO(file.content), name=file.name, **file.options)

    return workspace.memo(Scope.OPENED, ("labelled table", file), read)
