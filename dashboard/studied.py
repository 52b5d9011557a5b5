"""The row under study, which Explain and Predict share, and the file to score that it may come from."""

from collections.abc import Mapping
from dataclasses import dataclass
from io import BytesIO
from typing import Any

import pandas as pd
import streamlit as st

from engine import InputError
from engine.preparation import Rows
from engine.reading import Table
from engine.scoring import Batch, Cell, cells_of, read_for, typed_row, typical_cells

from .chosen import Chosen
from .state import Choice, Upload, Workspace


@dataclass(frozen=True, eq=False)
class StudiedRow:
    """One row, as a form's `cells` and as a table `X`. Without a number, it is made of typical values."""

    cells: Mapping[str, Cell]
    X: pd.DataFrame
    number: int | None = None
    identifier: str | None = None
    file_name: str | None = None  # of the file to score, if it is a row of that
    part: str = ""  # "training", "validation", "test" or "labelled", if its class is known
    actual: Any = None

    @property
    def in_file(self) -> bool:
        return self.file_name is not None

    @property
    def title(self) -> str:
        if self.number is None:
            return "A typical row"
        title = f"Row {self.number:,} of {self.file_name}" if self.in_file else f"Row {self.number:,}"
        return f"{title} ({self.identifier})" if self.identifier else title


def study(workspace: Workspace, typed_row: Choice[dict[str, Cell]], number: int | None, in_file: bool = False) -> None:
    """Turn to a row of the model's own table, or of the file to score, with nothing typed over it."""
    workspace.shared.row_number.set(None if in_file else number)
    workspace.predict.row_in_file.set(number if in_file else None)
    typed_row.set({})


def studied_row(chosen: Chosen) -> StudiedRow:
    """The chosen row. Until there is one, it is the first that the model is measured on."""
    workspace = chosen.workspace
    number, in_file = workspace.shared.row_number.value, workspace.predict.row_in_file.value
    upload = workspace.predict.file_to_score.value
    if number is None and in_file and upload and (row := _row_of_file(chosen, upload, in_file)):
        return row
    if (scored := chosen.rows) is None:
        cells = typical_cells(chosen.model)
        return StudiedRow(cells, typed_row(chosen.model, cells).frame)
    if number is not None and number - 1 not in scored.y.index and not chosen.is_opened:
        return _row_of_table(chosen, number) or _labelled_row(chosen, scored, int(scored.numbers[0]))
    return _labelled_row(chosen, scored, number if number and number - 1 in scored.y.index else int(scored.numbers[0]))


def changes_to(chosen: Chosen, row: StudiedRow) -> dict[str, Cell]:
    """The typed cells that differ from the row's and that this model can take."""
    numeric = {name for name, column in row.X.items() if column.dtype.kind in "iuf"}
    return {
        name: cell
        for name, cell in chosen.typed_row.value.items()
        if name in row.cells and cell != row.cells[name] and not (name in numeric and isinstance(cell, str))
    }


def changed_row(chosen: Chosen, row: StudiedRow) -> pd.DataFrame:
    """The row with the typed cells in it, which are read as they would be in a file."""
    if not (changes := changes_to(chosen, row)):
        return row.X
    X = row.X.copy()
    for name, column in typed_row(chosen.model, changes).frame.items():
        X[name] = column.array
    return X


def table_to_score(chosen: Chosen, upload: Upload) -> Table:
    def read() -> Table:
        options = {"odd_rows": "keep"} | {name: value for name, value in upload.options.items() if value is not None}
        with st.spinner("Reading the file", show_time=True):
            return read_for(chosen.model, BytesIO(upload.content), name=upload.name, **options)

    return chosen.workspace.memo("opened" if chosen.is_opened else "data", ("table to score", upload), read)


def file_batch(chosen: Chosen, upload: Upload) -> Batch:
    return chosen.memo(("batch", upload), lambda: Batch.of(chosen.model, table_to_score(chosen, upload)))


def _row_of_file(chosen: Chosen, upload: Upload, number: int) -> StudiedRow | None:
    try:
        batch = file_batch(chosen, upload)
    except InputError:  # the model's columns have changed, and the file lacks one
        return None
    if not 1 <= number <= batch.n_rows:
        return None
    X = batch.X.iloc[[number - 1]]
    return StudiedRow(cells_of(chosen.model, X), X, number, _identifier(batch.identifiers, number), upload.name)


def _row_of_table(chosen: Chosen, number: int) -> StudiedRow | None:
    dataset, table = chosen.workspace.dataset, chosen.workspace.data.table
    if chosen.workspace.data.test_file:
        return None  # numbers count the test file's rows
    for rows in filter(None, (dataset.training, dataset.validation)):
        if number - 1 in rows.y.index:
            return _labelled_row(chosen, rows, number)
    if not 1 <= number <= len(table.frame):
        return None
    X = table.frame.iloc[[number - 1]][list(dataset.features)]
    return StudiedRow(cells_of(chosen.model, X), X, number, _identifier(table.identifiers, number))


def _labelled_row(chosen: Chosen, rows: Rows, number: int) -> StudiedRow:
    X, [actual] = rows.X.loc[[number - 1]], rows.y.loc[[number - 1]].tolist()
    identifier = _identifier(rows.identifiers, number)
    return StudiedRow(cells_of(chosen.model, X), X, number, identifier, part=rows.name, actual=actual)


def _identifier(identifiers: pd.Series | None, number: int) -> str | None:
    return None if identifiers is None else str(identifiers.loc[number - 1])
