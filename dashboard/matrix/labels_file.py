"""Any model's output, from a file of actual and predicted values: labels, labels with scores, or numbers."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from engine.metrics import (
    RANGE,
    holds_numbers,
    label_columns,
    label_pairs,
    number_pairs,
    score_column,
    starts_with_labels,
)
from engine.preparation import Role, Rows
from engine.reading import Table, affixes_of, kind_of
from engine.rendering import WORDS
from engine.targets import Quantity
from engine.wording import category_text, counted

from .. import text
from ..components.uploader import table_uploader
from ..failures import failures_shown
from ..frame import set_context_line
from ..selected_model import CUTOFF_FLATTERY
from ..state import Choice, Scope, Upload, Workspace
from .scored_rows import FileScores
from .source import ErrorSource, MatrixSource, Source

PROMPT = "A table with a column of actual labels or numbers and a column of predicted ones, or of scores"
# The keys of `label_columns`.
ACTUAL, PREDICTED, SCORES, SCORED_CLASS, KIND = "Actual labels", "Predicted labels", "Scores", "Scored class", "Kind"
KINDS = {"classes": "Labels", "number": "Numbers"}


def file_source(workspace: Workspace, bar: DeltaGenerator) -> Source | None:
    """Asks for a file. Once there is one, the uploader and the ways to read it fold into a popover in `bar`."""
    file = workspace.matrix.labels_file.value
    set_context_line("A file of actual and predicted values · No model")
    with bar.popover("File and columns") if file else st.container():
        table_uploader(PROMPT, partial(_take, workspace))
        if file is None:
            return None
        table = _table(workspace, file)
        if table.layout.header_row is not None:
            _header_switch(workspace, table.layout.header_row > 0)
        columns = list(table.frame)
        guesses = workspace.memo(Scope.NONE, ("label columns", table), lambda: label_columns(table))
        actual, predicted = (
            st.selectbox(label, columns, **_picked(workspace, key, guess, columns).bind())
            for label, key, guess in zip(("Actual", "Predicted"), (ACTUAL, PREDICTED), guesses, strict=True)
        )
        kind = "classes"
        if kind_of(table.frame[actual]) == kind_of(table.frame[predicted]) == "numeric":
            guess = workspace.memo(
                Scope.NONE, (KIND, table, actual, predicted), partial(holds_numbers, table, actual, predicted)
            )
            choice = _picked(workspace, KIND, "number" if guess else "classes", list(KINDS))
            st.segmented_control("They are", KINDS, required=True, format_func=KINDS.__getitem__, **choice.bind())
            kind = choice.value
        controls = st.container()
        for note in table.notes:
            st.caption(text.markdown(note))
    source = SOURCES[kind](workspace, table, actual, predicted, controls)
    assert source.rows
    n_left_out = len(table.frame) - len(source.rows.y)
    set_context_line(
        f"File: **{text.markdown(table.name)}** · Actual: **{text.markdown(actual)}** · "
        f"Predicted: **{text.markdown(predicted)}** · Measured on **{counted(len(source.rows.y), 'row')}**"
        + (f", leaving out {n_left_out:,} with a gap in these columns" if n_left_out else "")
    )
    return source


def _matrix_source(workspace: Workspace, table: Table, actual: str, predicted: str, menu: DeltaGenerator) -> Source:
    guess = workspace.memo(
        Scope.NONE, (SCORES, table, actual, predicted), lambda: score_column(table, actual, predicted)
    )
    names = ["", *(name for name in table.frame.select_dtypes("number") if name != actual)]
    score = _picked(workspace, SCORES, guess or "", names)
    if names[1:]:
        menu.selectbox("Scores", names, format_func=lambda name: name or "None", **score.bind())
    key = table, actual, predicted, score.value or None, workspace.matrix.label_columns.value.get(SCORED_CLASS)
    pairs = workspace.memo(Scope.NONE, key, lambda: label_pairs(*key))
    classes = [category_text(label) for label in pairs.answers.classes.tolist()]
    interest = _picked(workspace, SCORED_CLASS, classes[pairs.positive], classes)
    menu.selectbox("The scores are for" if score.value else "Class of interest", classes, **interest.bind())

    def rows_of() -> Rows:
        others = pairs.rows.drop(columns=[actual, predicted, score.value], errors="ignore")
        y = pd.Series(pairs.answers.classes[pairs.answers.actual], others.index, name=actual)
        return Rows.of(Role.LABELLED, others, y, table.identifiers)

    rows = workspace.memo(Scope.NONE, ("rows", pairs), rows_of)
    scored = None if pairs.shares is None else FileScores.of(workspace, rows, pairs)
    answers = scored.answers if scored else pairs.answers
    return MatrixSource(
        workspace=workspace,
        title="Labels file",
        words=WORDS["classes"],
        rows=rows,
        table=table,
        notes=[*pairs.notes, *([CUTOFF_FLATTERY] if scored and scored.target.cutoff is not None else [])],
        matrix=answers.matrix,
        positive=classes.index(interest.value),
        answers=answers,
        scored=scored,
    )


def _error_source(workspace: Workspace, table: Table, actual: str, predicted: str, _: DeltaGenerator) -> Source:
    def read() -> dict:
        frame, residuals = number_pairs(table, actual, predicted)
        others = frame.drop(columns=[actual, predicted, *(RANGE if residuals.has_ranges else ())], errors="ignore")
        rows = Rows.of(Role.LABELLED, others, frame[actual], table.identifiers)
        prefix, suffix = affixes_of(table.units.get(actual))
        quantity = replace(Quantity.of(residuals.actual), prefix=prefix, suffix=suffix)
        return {"rows": rows, "residuals": residuals, "quantity": quantity}

    measured = workspace.memo(Scope.NONE, ("numbers", table, actual, predicted), read)
    return ErrorSource(workspace=workspace, title="File of estimates", words=WORDS["number"], table=table, **measured)


SOURCES = {"classes": _matrix_source, "number": _error_source}


def _picked(workspace: Workspace, key: str, guess: str, options: Sequence[str]) -> Choice[str]:
    """A cut-off belongs to one class's scores, so it goes when any of these choices changes."""
    kept = workspace.matrix.label_columns.at(key, guess)

    def change(value: str) -> None:
        kept.set(value)
        workspace.matrix.labels_cutoff.set(None)

    return Choice(kept.name, lambda: kept.value if kept.value in options else guess, change)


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
    workspace.matrix.labels_cutoff.set(None)


def _header_switch(workspace: Workspace, has_header: bool) -> None:
    def switch(is_on: bool) -> None:
        if file := workspace.matrix.labels_file.value:
            with failures_shown():
                _keep(workspace, replace(file, options={"header_row": int(is_on)}))

    st.toggle("The first line names the columns", **Choice("labels header", lambda: has_header, switch).bind())
