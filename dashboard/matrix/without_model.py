"""Matrices that need no model: counts typed in, and a file of labels."""

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from engine.metrics import LARGEST_COUNT, ConfusionMatrix, label_columns, labelled_rows
from engine.wording import counted

from .. import text
from ..components.uploader import uploader
from ..failures import failures_shown
from ..frame import set_context_line
from ..state import Choice, Upload, Workspace
from ..state.choices.matrix import DOG_BREEDS, Trail, TypedCounts
from .subject import Subject
from .trail import trail_of

MOST_TYPED_CLASSES = 12
NAME = "name"
LABEL_PICKERS = ("Actual labels", "Predicted labels")


def typed_matrix(workspace: Workspace) -> Choice[ConfusionMatrix]:
    kept = workspace.matrix.typed_counts

    def keep(matrix: ConfusionMatrix) -> None:
        kept.set(TypedCounts(tuple(matrix.counts.index), tuple(map(tuple, matrix.counts.to_numpy().tolist()))))

    return Choice(kept.name, lambda: _matrix_of(kept.value), keep)


def _matrix_of(typed: TypedCounts) -> ConfusionMatrix:
    return ConfusionMatrix.from_counts(typed.counts, typed.classes)


def typed_subject(workspace: Workspace) -> Subject:
    matrix = typed_matrix(workspace).value
    source = (
        "three dog breeds, after Banso D. Wisdom (2019)"
        if workspace.matrix.typed_counts.value == DOG_BREEDS
        else "your own"
    )
    set_context_line(f"Typed counts: **{source}** · No model")
    return Subject("Typed counts", matrix)


def counts_editor(workspace: Workspace) -> None:
    """An edit that makes no matrix is explained, and the last good counts stay on screen."""
    typed = typed_matrix(workspace)
    resets = workspace.matrix.typed_resets
    counts = typed.value.counts
    names = list(counts.index)
    grid = pd.DataFrame(counts.to_numpy()).rename(columns=str)
    columns = {
        str(i): st.column_config.NumberColumn(name, min_value=0, max_value=LARGEST_COUNT, step=1)
        for i, name in enumerate(names)
    }
    grid.insert(0, NAME, names)
    edited = st.data_editor(
        grid,
        key=f"counts-{resets.value}",
        hide_index=True,
        column_config={NAME: st.column_config.TextColumn("Actual ↓  Predicted →", pinned=True), **columns},
        alt="The counts and the classes' names, to edit",
    )
    if not edited.equals(grid):
        with failures_shown():
            cells = edited.drop(columns=NAME).fillna(0)
            matrix = ConfusionMatrix.from_counts(cells, edited[NAME].str.strip().replace("", None))
            if not matrix.counts.equals(counts):
                typed.set(matrix)
                st.rerun()

    def start_from(matrix: ConfusionMatrix) -> None:
        typed.set(matrix)
        resets.set(resets.value + 1)

    def resize(classes: list[str]) -> None:
        start_from(ConfusionMatrix.from_counts(counts.reindex(index=classes, columns=classes, fill_value=0), classes))

    unused = next(name for i in range(len(names), 99) if (name := f"Class {i + 1}") not in names)
    with st.container(horizontal=True):
        st.button("Add a class", on_click=resize, args=([*names, unused],), disabled=len(names) >= MOST_TYPED_CLASSES)
        st.button("Remove the last", on_click=resize, args=(names[:-1],), disabled=len(names) <= 2)
        st.button("Dog breeds", icon=":material/undo:", on_click=start_from, args=(_matrix_of(DOG_BREEDS),))


def file_subject(workspace: Workspace, bar: DeltaGenerator) -> Subject | None:
    """Asks for a file. Once there is one, the uploader and the column pickers fold into a popover in `bar`."""
    file = workspace.matrix.labels_file.value
    set_context_line("A file of labels · No model")
    with bar.popover("File and columns") if file else st.container():
        _take_upload(workspace)
        if file is None:
            return None
        table = workspace.memo("visit", file, file.read)
        guesses = workspace.memo("visit", ("label columns", table), lambda: label_columns(table))
        actual, predicted = (
            st.selectbox(label, table.frame.columns, **workspace.matrix.label_columns.at(label, guess).bind())
            for label, guess in zip(LABEL_PICKERS, guesses, strict=True)
        )
        for note in table.notes:
            st.caption(text.markdown(note))
    rows, answers = workspace.memo("visit", (table, actual, predicted), lambda: labelled_rows(table, actual, predicted))
    unlabelled = len(table.frame) - len(rows)
    set_context_line(
        f"File: **{text.markdown(table.name)}** · Actual: **{text.markdown(actual)}** · "
        f"Predicted: **{text.markdown(predicted)}** · Measured on **{counted(len(rows), 'row')}**"
        + (f", leaving out {unlabelled:,} without both labels" if unlabelled else "")
    )
    return Subject("Labels file", answers.matrix, answers, rows)


def _take_upload(workspace: Workspace) -> None:
    def take(file: Upload) -> None:
        label_columns(workspace.memo("visit", file, file.read))
        workspace.matrix.labels_file.set(file)
        workspace.matrix.label_columns.set({})
        trail_of(workspace, None).set(Trail())

    uploader("A table with a column of actual labels and a column of predicted ones", take)
