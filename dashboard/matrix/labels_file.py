"""A matrix from a file of actual and predicted labels."""

from dataclasses import replace
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from engine.metrics import label_columns, label_pairs, starts_with_labels
from engine.preparation import Role, Rows
from engine.reading import Table
from engine.wording import counted

from .. import text
from ..components.uploader import table_uploader
from ..failures import failures_shown
from ..frame import set_context_line
from ..state import Choice, Scope, Upload, Workspace
from .source import MatrixSource

PICKERS = ("Actual labels", "Predicted labels")


def file_source(workspace: Workspace, bar: DeltaGenerator) -> MatrixSource | None:
    """Asks for a file. Once there is one, the uploader and the ways to read it fold into a popover in `bar`."""
    file = workspace.matrix.labels_file.value
    set_context_line("A file of labels · No model")
    with bar.popover("File and columns") if file else st.container():
        table_uploader(
            "A table with a column of actual labels and a column of predicted ones", partial(_take, workspace)
        )
        if file is None:
            return None
        table = _table(workspace, file)
        if table.layout.header_row is not None:
            _header_switch(workspace, table.layout.header_row > 0)
        guesses = workspace.memo(Scope.NONE, ("label columns", table), lambda: label_columns(table))
        actual, predicted = (
            st.selectbox(label, table.frame.columns, **workspace.matrix.label_columns.at(label, guess).bind())
            for label, guess in zip(PICKERS, guesses, strict=True)
        )
        for note in table.notes:
            st.caption(text.markdown(note))
    pairs = workspace.memo(Scope.NONE, (table, actual, predicted), lambda: label_pairs(table, actual, predicted))
    unlabelled = len(table.frame) - len(pairs.rows)
    set_context_line(
        f"File: **{text.markdown(table.name)}** · Actual: **{text.markdown(actual)}** · "
        f"Predicted: **{text.markdown(predicted)}** · Measured on **{counted(len(pairs.rows), 'row')}**"
        + (f", leaving out {unlabelled:,} without both labels" if unlabelled else "")
    )
    others = pairs.rows.drop(columns=[actual, predicted])
    rows = Rows.of(Role.LABELLED, others, pairs.rows[actual], table.identifiers)
    return MatrixSource("Labels file", pairs.answers.matrix, pairs.answers, rows, notes=pairs.notes)


def _table(workspace: Workspace, file: Upload) -> Table:
    return workspace.memo(Scope.NONE, file, file.read)


def _take(workspace: Workspace, file: Upload) -> None:
    headless = replace(file, options={"header_row": 0})
    is_headless = _table(workspace, file).layout.header_row == 1 and starts_with_labels(_table(workspace, headless))
    _keep(workspace, headless if is_headless else file)


def _keep(workspace: Workspace, file: Upload) -> None:
    """A file that is refused does not displace the last."""
    label_columns(_table(workspace, file))
    workspace.matrix.labels_file.set(file)
    workspace.matrix.label_columns.set({})


def _header_switch(workspace: Workspace, has_header: bool) -> None:
    def switch(is_on: bool) -> None:
        if file := workspace.matrix.labels_file.value:
            with failures_shown():
                _keep(workspace, replace(file, options={"header_row": int(is_on)}))

    st.toggle("The first line names the columns", **Choice("labels header", lambda: has_header, switch).bind())
