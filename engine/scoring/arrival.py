"""How new rows reach a model: a file, a typed row and a DataFrame all pass through its saved reading settings."""

import os
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..errors import InputError
from ..forests import ForestClassifier, Model
from ..metrics import ConfusionMatrix
from ..preparation import Rows, class_labels, unlabelled_notes
from ..reading import (
    AbsentColumns,
    Known,
    Matching,
    PathOrFile,
    Table,
    match_table,
    match_typed,
    propose_matching,
    read_like,
)
from ..trees import cutoff_of, winners
from ..wording import counted, named, quoted
from .drift import drift_warnings
from .task import task_of, trees_of

Cell = float | str | None


def read_for(model: Model, source: PathOrFile, **options: Any) -> Table:
    """A file, read as the model's training table was. `options` are the keywords of `read_like`."""
    return read_like(source, task_of(model).reading, _learned_columns(model), **options)


def matched_for(model: Model, table: Table) -> Table:
    """A table's rows with just the model's columns, read as the kinds and categories that it learned."""
    return match_table(table, _known_columns(model, table))


def rows_of_file(model: Model, source: PathOrFile, **options: Any) -> pd.DataFrame:
    """Every row of a file, with just the model's columns."""
    try:
        return matched_for(model, read_for(model, source, **{"odd_rows": "keep"} | options)).frame
    except AbsentColumns as error:
        raise InputError(f"{error} If only the names differ, use the model's read_rows with match=.") from None


def matching_for(model: Model, table: Table, needs_target: bool = False) -> Matching:
    """A proposal for those of the model's columns, and its target, that a table does not have under their names."""
    schema, task = trees_of(model)[0].schema, task_of(model)
    known, ranges = dict(_learned_columns(model)), {}
    for place, name in enumerate(schema.names):
        if schema.profiles and len(values := schema.profiles.of(place)[0]):
            ranges[name] = values[0], values[-1]
    if task.target is None:
        return propose_matching(table, known, ranges)
    known[task.target] = None if task.cuts else model.classes_.tolist()
    return propose_matching(table, known, ranges, optional=() if needs_target else [task.target])


def typed_row(model: Model, cells: Mapping[str, Cell]) -> Table:
    """One row with cells for some or all of the model's columns, read as it would be in a file."""
    known = {name: categories for name, categories in _learned_columns(model).items() if name in cells}
    return match_typed(cells, task_of(model).reading, known)


def cells_of(model: Model, row: pd.DataFrame) -> dict[str, Cell]:
    """A table of one row, which has the model's columns in its order, as the cells of a form."""
    values = zip(trees_of(model)[0].schema.columns, row.to_numpy(object)[0], strict=True)
    return {column.name: None if pd.isna(v) else float(v) if column.numeric else str(v) for column, v in values}


def typical_cells(model: Model) -> dict[str, Cell]:
    """A row to start from where there is no data: each column's median, where that is known, or its first category."""
    schema, cells = trees_of(model)[0].schema, dict[str, Cell]()
    for place, column in enumerate(schema.columns):
        cells[column.name] = str(column.categories[0]) if column.categories else None
        if schema.profiles and schema.profiles.counts[place]:
            values, ranks = schema.profiles.of(place)
            cells[column.name] = float(values[np.argmin(np.abs(ranks - 0.5))])
    return cells


def as_trained(model: Model, X: Any) -> Any:
    """What was passed to an estimator's method, under its reading settings. A path stands for its file's rows."""
    if isinstance(X, str | os.PathLike):
        return rows_of_file(model, X)
    task = task_of(model)
    if not task.marks_missing or not isinstance(X, pd.DataFrame) or X.columns.has_duplicates:
        return X
    numbers, cleared = task.missing_numbers, {}
    is_text = dict(zip(X.columns, (dtype.kind not in "iufb" for dtype in X.dtypes), strict=True))
    for column in trees_of(model)[0].schema.columns:
        if column.name not in is_text or not (numbers or is_text[column.name]):
            continue
        markers = [*task.missing_words(column.categories or ()), *(() if column.categories else numbers)]
        if (is_marker := X[column.name].isin(markers)).any():
            cleared[column.name] = X[column.name].mask(is_marker)
    if cleared:
        X = X.copy(deep=False)
        for name, values in cleared.items():
            X[name] = values
    return X


def labelled_rows(model: Model, table: Table, target: str) -> tuple[Rows, list[str]]:
    """The rows that have a class, read as the model's columns and classes, with warnings and then notes."""
    known, cuts = _known_columns(model, table, target), task_of(model).cuts
    if target in known:
        raise InputError(f"The model predicts from {quoted(target)}, so that column cannot be its target.")
    classes = pd.Series(model.classes_).tolist()
    matched = match_table(table, {**known, target: None if cuts else classes})
    y = class_labels(matched.frame[target], np.array(cuts) if cuts else None)
    if y.empty:
        raise InputError(f"No row has a value for {quoted(target)}, so there is nothing to score.")
    if not y.isin(classes).any():
        raise InputError(f"{quoted(target)} holds {named(y.unique())}, but the model's classes are {named(classes)}.")
    is_identifier = table.identifier == table.present([target])[target]
    rows = Rows.of("labelled", matched.frame[list(known)], y, None if is_identifier else table.identifiers)
    return rows, [*drift_warnings(model, rows.X), *matched.notes, *unlabelled_notes(len(matched.frame) - len(y))]


def matrix_of(model: Model, rows: Rows) -> ConfusionMatrix:
    """The model's confusion matrix on these rows. Classes that it never saw come last."""
    classes = dict.fromkeys([*pd.Series(model.classes_).tolist(), *rows.y.unique().tolist()])
    return ConfusionMatrix.from_labels(rows.y, model.predict(rows.X), classes)


def out_of_bag_matrix(forest: ForestClassifier, training: Rows) -> ConfusionMatrix:
    """A newly fitted forest's matrix on its training rows, each answered by the trees that left it out."""
    shares = forest.oob_decision_function_
    scored = ~np.isnan(shares[:, 0])
    predicted = forest.classes_[winners(shares[scored], cutoff_of(forest))]
    return ConfusionMatrix.from_labels(training.y[scored], predicted, pd.Series(forest.classes_).tolist())


def _learned_columns(model: Model) -> Known:
    return {column.name: column.categories for column in trees_of(model)[0].schema.columns}


def _known_columns(model: Model, table: Table, target: str | None = None) -> Known:
    schema = trees_of(model)[0].schema
    columns = schema.columns
    if not schema.named and not table.match and not set(schema.names) <= set(table.frame):
        # A model that was fitted on a bare array finds its columns by position.
        names = [name for name in table.frame if name != target]
        if len(names) != len(columns):
            raise InputError(
                f"The model's {counted(len(columns), 'column')} had no names, so the file needs just those, "
                f"in the same order; it has {len(names):,}."
            )
        columns = tuple(replace(column, name=name) for column, name in zip(columns, names, strict=True))
    return {column.name: column.categories for column in columns}
