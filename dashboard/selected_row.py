"""The selected row, which Explain and Predict share, and the tables that it may come from."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from engine import InputError
from engine.models import Cell, cells_of, typed_row, typical_cells
from engine.preparation import Role, Rows
from engine.reading import Table
from engine.scoring import Batch

from . import text
from .batches import file_batch, has_others, lists_scored_rows, others_batch, ranked_by, rows_batch
from .selected_model import SelectedModel
from .state import Upload, Workspace
from .state.page_choices import RankedRows, RowOrigin

LONGEST_IDENTIFIER = 20


@dataclass(frozen=True, eq=False)
class SelectedRow:
    """One row, as a form's `cells` and as a table `X`. Without a number, it is made of typical values."""

    cells: Mapping[str, Cell]
    X: pd.DataFrame
    number: int | None = None
    identifier: str | None = None
    origin: RowOrigin = RowOrigin.OWN
    file_name: str | None = None  # unless it is one of the model's own rows
    part: Role | None = None  # if its class is known
    actual: Any = None
    trees: np.ndarray | None = None  # a mask of those that left it out, if the forest learned from it

    @property
    def title(self) -> str:
        return "A typical row" if self.number is None else row_title(self.number, self.identifier, self.file_name)


def row_title(number: int, identifier: object = None, file_name: str | None = None) -> str:
    """`Row 1187 of new.csv (C-4)`: a row's number, as on every page, and its identifier if that adds anything."""
    title = f"Row {number} of {file_name}" if file_name else f"Row {number}"
    if pd.isna(identifier) or str(identifier) in ("", str(number)):
        return title
    return f"{title} ({text.shortened(identifier, LONGEST_IDENTIFIER)})"


def row_name(rows: Rows, position: int) -> str:
    return row_title(rows.numbers[position], None if rows.identifiers is None else rows.identifiers.iloc[position])


def select_row(workspace: Workspace, number: int | None, origin: RowOrigin = RowOrigin.OWN) -> None:
    """Select a row, and clear the cells typed over the last one. With no number, select the default row."""
    before, was_typed = workspace.project, _is_typed_over(workspace)
    workspace.shared.row_number.set(None if origin == RowOrigin.TO_SCORE else number)
    workspace.shared.row_in_training_file.set(origin == RowOrigin.TRAINING_FILE)
    workspace.predict.row_in_file.set(number if origin == RowOrigin.TO_SCORE else None)
    for typed in workspace.typed_rows:
        typed.set({})
    if was_typed and not _is_typed_over(workspace):
        workspace.history.set_aside("the typed row", before)


def score_file(workspace: Workspace, upload: Upload) -> None:
    """Make this the file to score. Typed cells stay with their row, and so go if it was in the last file."""
    before, last = workspace.project, workspace.predict.file_to_score.value
    was_typed = _is_typed_over(workspace)
    workspace.predict.file_to_score.set(upload)
    if not was_typed:
        select_row(workspace, None)
    elif last and last != upload and workspace.predict.row_in_file.value:
        select_row(workspace, None)
        workspace.history.set_aside(f"the typed row and {last.name}", before)


def selected_row(selected: SelectedModel) -> SelectedRow:
    """The selected row. Until there is one, it is the top of Predict's list, and stays chosen if the list changes."""
    if row := _stored_row(selected):
        return row
    lists_file = selected.workspace.predict.source.value == RankedRows.FILE and table_of(selected, RowOrigin.TO_SCORE)
    origin: RowOrigin = RowOrigin.TO_SCORE if lists_file else RowOrigin.OWN
    if _is_ranked(selected, origin) and not _is_typed_over(selected.workspace):
        if not lists_file and selected.training and _lists_others(selected):
            origin, number = origin_of(selected, selected.training), _top_number(selected, others_batch(selected))
            select_row(selected.workspace, number, origin)
        elif first := first_number(selected, origin):
            select_row(selected.workspace, first, origin)
    return _stored_row(selected) or _usual_row(selected)


def first_number(selected: SelectedModel, origin: RowOrigin) -> int | None:
    """The row to start on: the top-ranked one or, in a table to learn on, the first. None if there are no rows."""
    if (batch := _batch(selected, origin)) is None:
        return None
    return _top_number(selected, batch) if _is_ranked(selected, origin) else int(batch.numbers[0])


def _top_number(selected: SelectedModel, batch: Batch) -> int:
    with st.spinner("Finding the row that comes first", show_time=True):
        return int(batch.numbers[batch.ranking(ranked_by(selected, batch)).order[0]])


def table_of(selected: SelectedModel, origin: RowOrigin) -> Table | None:
    """The table whose rows are numbered under this origin, if there is one that the model can take."""
    if origin == RowOrigin.TO_SCORE:
        return batch.table if (batch := _batch(selected, origin)) else None
    if origin == RowOrigin.TRAINING_FILE:
        return selected.data.table if selected.data and selected.data.test_file else None
    return selected.table


def origin_of(selected: SelectedModel, rows: Rows) -> RowOrigin:
    """The table in which these rows have their numbers."""
    return (
        RowOrigin.TRAINING_FILE
        if table_of(selected, RowOrigin.TRAINING_FILE) and rows is not selected.rows
        else RowOrigin.OWN
    )


def row_at(selected: SelectedModel, number: int, origin: RowOrigin) -> SelectedRow | None:
    table = table_of(selected, origin)
    if table is None or not 1 <= number <= len(table.frame):
        return None
    index, file_name = number - 1, None if origin == RowOrigin.OWN else table.name
    identifier = None if table.identifiers is None else str(table.identifiers.loc[index])
    for rows in _parts(selected, origin):
        if index in rows.y.index:
            X, [actual] = rows.X.loc[[index]], rows.y.loc[[index]].tolist()
            identifier = None if rows.identifiers is None else identifier
            trees = Batch.of_rows(selected.predictor, table, Rows(rows.name, X, rows.y.loc[[index]])).trees_at(0)
            cells = cells_of(selected.model, X)
            return SelectedRow(cells, X, number, identifier, origin, file_name, rows.name, actual, trees)
    batch = _batch(selected, origin) if origin == RowOrigin.TO_SCORE else None
    batch = batch or selected.memo(("whole table", origin), lambda: Batch.of(selected.predictor, table))
    if index not in batch.X.index:  # it cannot be read
        return None
    X, trees = batch.X.loc[[index]], batch.trees_at(batch.X.index.get_loc(index))
    return SelectedRow(cells_of(selected.model, X), X, number, identifier, origin, file_name, trees=trees)


def changes_to(selected: SelectedModel, row: SelectedRow, typed: Mapping[str, Cell] | None = None) -> dict[str, Cell]:
    """The typed cells that differ from the row's and that this model can take. `typed` stands in for the form's."""
    columns = {column.name: column for column in selected.model.schema.columns}
    return {
        name: cell
        for name, cell in (selected.choices.typed_row.value if typed is None else typed).items()
        if name in row.cells and cell != row.cells[name] and (cell is None or columns[name].takes(cell))
    }


def changed_row(selected: SelectedModel, row: SelectedRow, typed: Mapping[str, Cell] | None = None) -> pd.DataFrame:
    """The row with the typed cells in it, which are read as they would be in a file."""
    if not (changes := changes_to(selected, row, typed)):
        return row.X
    X = row.X.copy()
    for name, column in typed_row(selected.model, changes).frame.items():
        X[name] = column.array
    return X


def _lists_others(selected: SelectedModel) -> bool:
    is_chosen = selected.workspace.predict.source.value == RankedRows.OTHERS
    return has_others(selected) and (is_chosen or not lists_scored_rows(selected))


def _is_typed_over(workspace: Workspace) -> bool:
    return any(typed.value for typed in workspace.typed_rows)


def _is_ranked(selected: SelectedModel, origin: RowOrigin) -> bool:
    return origin == RowOrigin.TO_SCORE or selected.is_for_analysis


def _batch(selected: SelectedModel, origin: RowOrigin) -> Batch | None:
    if origin != RowOrigin.TO_SCORE:
        table = table_of(selected, origin)
        return None if table is None else rows_batch(selected, table, _parts(selected, origin)[0])
    upload = selected.workspace.predict.file_to_score.value
    try:
        return file_batch(selected, upload) if upload else None
    except InputError:  # the model's columns have changed, and the file lacks one
        return None


def _parts(selected: SelectedModel, origin: RowOrigin) -> list[Rows]:
    """The rows of this origin whose classes are known, with those to measure on first."""
    return [rows for rows in selected.parts if origin_of(selected, rows) == origin]


def _stored_row(selected: SelectedModel) -> SelectedRow | None:
    shared = selected.workspace.shared
    if (number := shared.row_number.value) is not None:
        in_training_file = shared.row_in_training_file.value and table_of(selected, RowOrigin.TRAINING_FILE) is not None
        return row_at(selected, number, RowOrigin.TRAINING_FILE if in_training_file else RowOrigin.OWN)
    number = selected.workspace.predict.row_in_file.value
    return row_at(selected, number, RowOrigin.TO_SCORE) if number else None


def _usual_row(selected: SelectedModel) -> SelectedRow:
    """The first row that the model is measured on or, failing that, one of typical values."""
    if selected.rows and (row := row_at(selected, int(selected.rows.numbers[0]), RowOrigin.OWN)):
        return row
    cells = typical_cells(selected.model)
    return SelectedRow(cells, typed_row(selected.model, cells).frame)
