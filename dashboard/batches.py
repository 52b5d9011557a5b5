"""The lists of rows that the selected model scores: those of a file, or some of the table's own."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from io import BytesIO

import streamlit as st

from engine.models import Predictor, read_for
from engine.preparation import Rows
from engine.reading import Table
from engine.scoring import Batch, RankBy

from .selected_model import SelectedModel
from .state import Choice, Scope, Upload


def table_to_score(selected: SelectedModel, upload: Upload) -> Table:
    """Read a file to score, keeping every row.

    If it is also the training, test or labelled file, lines such as totals are skipped as they were there, so that
    each row has the same number in both.
    """
    workspace = selected.workspace
    is_in_use = any(file.content == upload.content for file in selected.files)

    def read() -> Table:
        options = {name: value for name, value in upload.options.items() if value is not None}
        options.setdefault("odd_rows", None if is_in_use else "keep")
        with st.spinner("Reading the file", show_time=True):
            return read_for(selected.model, BytesIO(upload.content), name=upload.name, **options)

    return workspace.memo(Scope.DATA if selected.data else Scope.OPENED, ("table to score", upload, is_in_use), read)


def file_batch(selected: SelectedModel, upload: Upload) -> Batch:
    return _kept_batch(selected, upload, lambda model: Batch.of(model, table_to_score(selected, upload)))


def rows_batch(selected: SelectedModel, table: Table, rows: Rows) -> Batch:
    return _kept_batch(selected, rows.name, lambda model: Batch.of_rows(model, table, rows))


def has_others(selected: SelectedModel) -> bool:
    """Whether there is an `others_batch`: a number has no class of interest."""
    return bool(selected.data and selected.is_for_analysis and selected.target.kind == "classes")


def others_batch(selected: SelectedModel) -> Batch:
    """The table's labelled rows that are not of the class of interest."""
    data, positive = selected.data, selected.predictor.classes.label(selected.model.positive)
    assert data
    return _kept_batch(
        selected, ("others", positive), lambda model: Batch.of_others(model, data.table, data.dataset, positive)
    )


def _kept_batch(selected: SelectedModel, key: Hashable, make: Callable[[Predictor], Batch]) -> Batch:
    """A batch whose rows are read and scored once, whatever the cut-off."""
    uncut = selected.with_cutoff(None)
    batch = uncut.memo(("batch", key), lambda: make(uncut.predictor))
    return selected.memo(("batch", key), lambda: replace(batch, predictor=selected.predictor))


def lists_scored_rows(selected: SelectedModel) -> bool:
    """Whether Predict can list the rows that the model is measured on. Not if it went on to learn from them."""
    return bool(selected.rows and (selected.held_out is None or selected.workspace.data.test_file))


def rank_choice(selected: SelectedModel, batch: Batch) -> Choice[RankBy]:
    return selected.workspace.predict.order.among(batch.orders)


def ranked_by(selected: SelectedModel, batch: Batch) -> int | RankBy:
    """What a list of these rows is in the order of."""
    return rank_choice(selected, batch).value if selected.target.kind == "number" else selected.model.positive
