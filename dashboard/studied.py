"""The row under study, which Explain and Predict share, and the file to score that it may come from."""

from collections.abc import Mapping
from dataclasses import dataclass
from io import BytesIO
from typing import Any, Final, Literal

import pandas as pd
import streamlit as st

from engine import InputError
from engine.preparation import Rows
from engine.reading import Table
from engine.scoring import Batch, Cell, cells_of, positive_of, read_for, typed_row, typical_cells

from . import text
from .chosen import Chosen
from .state import Choice, Upload, Workspace
from .state.choices.predict import FILE_ROWS

# Each numbers its rows from 1: the table that the model is measured on, the file to score, and the training table
# where a test file is the first.
RowOrigin = Literal["own", "to score", "training file"]
OWN: Final = "own"
TO_SCORE: Final = "to score"
TRAINING_FILE: Final = "training file"
ORIGINS: tuple[RowOrigin, ...] = (OWN, TRAINING_FILE, TO_SCORE)
LONGEST_IDENTIFIER = 20


@dataclass(frozen=True, eq=False)
class StudiedRow:
    """One row, as a form's `cells` and as a table `X`. Without a number, it is made of typical values."""

    cells: Mapping[str, Cell]
    X: pd.DataFrame
    number: int | None = None
    identifier: str | None = None
    origin: RowOrigin = OWN
    file_name: str | None = None  # unless it is one of the model's own rows
    part: str = ""  # "training", "validation", "test" or "labelled", if its class is known
    actual: Any = None

    @property
    def title(self) -> str:
        return "A typical row" if self.number is None else row_title(self.number, self.identifier, self.file_name)


def row_title(number: int, identifier: object = None, file_name: str | None = None) -> str:
    """`Row 1187 of new.csv (C-4)`: a row's number, as on every page, and its identifier if that adds anything."""
    title = f"Row {number} of {file_name}" if file_name else f"Row {number}"
    if pd.isna(identifier) or str(identifier) in ("", str(number)):
        return title
    return f"{title} ({text.shortened(identifier, LONGEST_IDENTIFIER)})"


def study(
    workspace: Workspace, typed_row: Choice[dict[str, Cell]], number: int | None, origin: RowOrigin = OWN
) -> None:
    """Turn to a row, with nothing typed over it. Without a number, turn to the one that comes first."""
    before, was_typed = workspace.project, bool(typed_row.value)
    workspace.shared.row_number.set(None if origin == TO_SCORE else number)
    workspace.shared.row_in_training_file.set(origin == TRAINING_FILE)
    workspace.predict.row_in_file.set(number if origin == TO_SCORE else None)
    typed_row.set({})
    if was_typed and not typed_row.value:
        workspace.set_aside("the typed row", before)


def studied_row(chosen: Chosen) -> StudiedRow:
    """The chosen row. Until there is one, it is the top of Predict's list, and stays chosen if the list changes."""
    if row := _chosen_row(chosen):
        return row
    lists_file = chosen.workspace.predict.source.value == FILE_ROWS and table_of(chosen, TO_SCORE)
    origin: RowOrigin = TO_SCORE if lists_file else OWN
    if _is_ranked(chosen, origin) and not chosen.typed_row.value and (number := first_number(chosen, origin)):
        study(chosen.workspace, chosen.typed_row, number, origin)
    return _chosen_row(chosen) or _usual_row(chosen)


def first_number(chosen: Chosen, origin: RowOrigin) -> int | None:
    """The row to start on: the top-ranked one or, in a table to learn on, the first. None if there are no rows."""
    if (batch := _batch(chosen, origin)) is None:
        return None
    if not _is_ranked(chosen, origin):
        return int(batch.numbers[0])
    with st.spinner("Finding the row that comes first", show_time=True):
        return int(batch.numbers[batch.ranking(positive_of(chosen.model)).order[0]])


def table_of(chosen: Chosen, origin: RowOrigin) -> Table | None:
    """The table whose rows are numbered under this origin, if there is one that the model can take."""
    if origin == TO_SCORE:
        return batch.table if (batch := _batch(chosen, origin)) else None
    if origin == TRAINING_FILE:
        data = chosen.workspace.data
        return data.table if data.test_file and not chosen.is_opened else None
    return chosen.table


def origin_of(chosen: Chosen, rows: Rows) -> RowOrigin:
    """Where some of the rows that the model can be measured on are numbered."""
    return TRAINING_FILE if table_of(chosen, TRAINING_FILE) and rows is not chosen.rows else OWN


def row_at(chosen: Chosen, number: int, origin: RowOrigin) -> StudiedRow | None:
    table = table_of(chosen, origin)
    if table is None or not 1 <= number <= len(table.frame):
        return None
    place, file_name = number - 1, None if origin == OWN else table.name
    identifier = None if table.identifiers is None else str(table.identifiers.loc[place])
    for rows in _parts(chosen, origin):
        if place in rows.y.index:
            X, [actual] = rows.X.loc[[place]], rows.y.loc[[place]].tolist()
            identifier = None if rows.identifiers is None else identifier
            return StudiedRow(cells_of(chosen.model, X), X, number, identifier, origin, file_name, rows.name, actual)
    if origin == TO_SCORE and (batch := _batch(chosen, origin)):
        X = batch.X.iloc[[place]]
    else:
        X = chosen.memo(("whole table", origin), lambda: Batch.of(chosen.model, table)).X.iloc[[place]]
    return StudiedRow(cells_of(chosen.model, X), X, number, identifier, origin, file_name)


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
    """Every row of a file is scored. But one that is already in use loses the same odd rows, to keep its numbers."""
    workspace = chosen.workspace
    in_use = (
        [workspace.shared.labelled_file.value]
        if chosen.is_opened
        else [workspace.data.source, workspace.data.test_file]
    )
    is_in_use = any(isinstance(file, Upload) and file.content == upload.content for file in in_use)

    def read() -> Table:
        options = {name: value for name, value in upload.options.items() if value is not None}
        options.setdefault("odd_rows", None if is_in_use else "keep")
        with st.spinner("Reading the file", show_time=True):
            return read_for(chosen.model, BytesIO(upload.content), name=upload.name, **options)

    return workspace.memo("opened" if chosen.is_opened else "data", ("table to score", upload, is_in_use), read)


def file_batch(chosen: Chosen, upload: Upload) -> Batch:
    return chosen.memo(("batch", upload), lambda: Batch.of(chosen.model, table_to_score(chosen, upload)))


def rows_batch(chosen: Chosen, table: Table, rows: Rows) -> Batch:
    return chosen.memo(("batch", rows.name), lambda: Batch.of_rows(chosen.model, table, rows))


def _is_ranked(chosen: Chosen, origin: RowOrigin) -> bool:
    return origin == TO_SCORE or chosen.is_opened or chosen.workspace.project.is_for_analysis


def _batch(chosen: Chosen, origin: RowOrigin) -> Batch | None:
    if origin != TO_SCORE:
        table = table_of(chosen, origin)
        return None if table is None else rows_batch(chosen, table, _parts(chosen, origin)[0])
    upload = chosen.workspace.predict.file_to_score.value
    try:
        return file_batch(chosen, upload) if upload else None
    except InputError:  # the model's columns have changed, and the file lacks one
        return None


def _parts(chosen: Chosen, origin: RowOrigin) -> list[Rows]:
    """The rows of this origin whose classes are known, with those to measure on first."""
    if origin == TO_SCORE:
        return []
    if origin == OWN and (chosen.is_opened or chosen.workspace.data.test_file):
        return [chosen.rows] if chosen.rows else []
    dataset = chosen.workspace.dataset
    return [rows for rows in (dataset.scored if origin == OWN else None, dataset.validation, dataset.training) if rows]


def _chosen_row(chosen: Chosen) -> StudiedRow | None:
    shared = chosen.workspace.shared
    if (number := shared.row_number.value) is not None:
        in_training_file = shared.row_in_training_file.value and table_of(chosen, TRAINING_FILE) is not None
        return row_at(chosen, number, TRAINING_FILE if in_training_file else OWN)
    number = chosen.workspace.predict.row_in_file.value
    return row_at(chosen, number, TO_SCORE) if number else None


def _usual_row(chosen: Chosen) -> StudiedRow:
    """The first row that the model is measured on or, failing that, one of typical values."""
    if chosen.rows and (row := row_at(chosen, int(chosen.rows.numbers[0]), OWN)):
        return row
    cells = typical_cells(chosen.model)
    return StudiedRow(cells, typed_row(chosen.model, cells).frame)
