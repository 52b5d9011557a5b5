"""A model at work on a new file: the same for the dashboard and the command line."""

import copy
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..errors import InputError
from ..forests import ForestClassifier
from ..metrics import ConfusionMatrix
from ..preparation import Rows
from ..preparation.target import class_labels
from ..reading import Table, match_table, read_table
from ..reading.matching import Known
from ..trees.tree import class_names
from ..wording import counted, named, quoted
from .spreadsheet import csv_block
from .task import Model, task_of, trees_of

BLOCK_CELLS = 2_000_000


def voting_by(forest: ForestClassifier, rule: str) -> ForestClassifier:
    """A copy that shares the trees, and follows this rule unless told otherwise."""
    return copy.copy(forest).set_params(voting=rule)


def read_for(model: Model, source: Any, **options: Any) -> Table:
    """Read a file as `read_table` does, with the markers of missing values that the training file had."""
    options.setdefault("missing", task_of(model).missing)
    return read_table(source, **options)


class Batch:
    """A table's rows as they were typed, each with its prediction and class shares."""

    def __init__(self, model: Model, table: Table) -> None:
        matched = match_table(table, _known_columns(model, table))
        self.model, self.notes, self.n_rows = model, matched.notes, len(matched.frame)
        self._X, self._typed = matched.frame, table.cells.as_typed()
        wanted = ["prediction", *(f"share_{name}" for name in class_names(trees_of(model)[0]))]
        self.added = _unused_names(wanted, set(self._typed))
        if self.added != wanted:
            taken, given = next(pair for pair in zip(wanted, self.added, strict=True) if pair[0] != pair[1])
            self.notes.append(f"The file already has a column {quoted(taken)}, so the new one is {quoted(given)}.")

    def rows(self, start: int, stop: int) -> pd.DataFrame:
        X, typed = self._X.iloc[start:stop], self._typed.iloc[start:stop]
        added = pd.DataFrame(self.model.predict_proba(X), typed.index, self.added[1:])
        added.insert(0, self.added[0], self.model.predict(X))
        return pd.concat([typed, added], axis=1)

    def csv_blocks(self) -> Iterator[tuple[int, bytes]]:
        """Pieces of one file, each with the number of rows done so far. Memory does not grow with their number."""
        step = max(1, BLOCK_CELLS // (self._typed.shape[1] + len(self.added)))
        for start in range(0, self.n_rows, step):
            stop = min(start + step, self.n_rows)
            yield stop, csv_block(self.rows(start, stop), header=not start)


def labelled_rows(model: Model, table: Table, target: str) -> tuple[Rows, list[str]]:
    """The rows that have a class, read as the model's columns and classes, with notes."""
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
    n_unlabelled = len(matched.frame) - len(y)
    notes = matched.notes + [f"Left out {counted(n_unlabelled, 'row')} without a target."] * bool(n_unlabelled)
    return Rows("labelled", matched.frame[list(known)].loc[y.index], y), notes


def matrix_of(model: Model, rows: Rows) -> ConfusionMatrix:
    """Classes that the model never saw come last."""
    classes = dict.fromkeys([*pd.Series(model.classes_).tolist(), *rows.y.unique().tolist()])
    return ConfusionMatrix.from_labels(rows.y, model.predict(rows.X), classes)


def _known_columns(model: Model, table: Table, target: str | None = None) -> Known:
    schema = trees_of(model)[0].schema
    columns = schema.columns
    if not schema.named and not set(schema.names) <= set(table.frame):
        # A model that was fitted on a bare array finds its columns by position.
        names = [name for name in table.frame if name != target]
        if len(names) != len(columns):
            raise InputError(
                f"The model's {counted(len(columns), 'column')} had no names, so the file needs just those, "
                f"in the same order; it has {len(names):,}."
            )
        columns = tuple(replace(column, name=name) for column, name in zip(columns, names, strict=True))
    return {column.name: column.categories for column in columns}


def _unused_names(wanted: list[str], taken: set[str]) -> list[str]:
    names, attempt = wanted, 1
    while not taken.isdisjoint(names):
        attempt += 1
        names = [f"{name}_{attempt}" for name in wanted]
    return names
