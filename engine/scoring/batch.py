"""A model at work on a new file: the same for the dashboard and the command line."""

import copy
from dataclasses import replace
from functools import cached_property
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
from ..trees import cutoff_of, winners
from ..wording import counted, named, quoted
from .task import Model, task_of, trees_of

MOST_SHARES_KEPT = 20_000_000


def voting_by(forest: ForestClassifier, rule: str) -> ForestClassifier:
    """A copy that shares the trees, and follows this rule unless told otherwise."""
    return copy.copy(forest).set_params(voting=rule)


def read_for(model: Model, source: Any, **options: Any) -> Table:
    """Read a file as `read_table` does, with the markers of missing values that the training file had."""
    options.setdefault("missing", task_of(model).missing)
    return read_table(source, **options)


class Batch:
    """A table's rows, as they were `typed` and as the model reads them (`X`), with the model's answers."""

    def __init__(self, model: Model, table: Table) -> None:
        matched = match_table(table, _known_columns(model, table))
        self.model, self.table, self.notes, self.n_rows = model, table, matched.notes, len(matched.frame)
        self.X, self.typed = matched.frame, table.cells.as_typed()
        self.numbers = self.X.index.to_numpy() + 1

    def shares(self, rows: slice | np.ndarray) -> np.ndarray:
        """Rows by classes. The trees are walked once for the whole table, unless its shares are too many to keep."""
        if self.n_rows * len(self.model.classes_) > MOST_SHARES_KEPT:
            return self.model.predict_proba(self.X.iloc[rows])
        return self._all_shares[rows]

    def predictions(self, shares: np.ndarray) -> np.ndarray:
        """The class that the model gives each row of these shares."""
        return self.model.classes_[winners(shares, cutoff_of(self.model))]

    @property
    def added(self) -> list[str]:
        from .output import Output

        return Output(self).added

    def rows(self, start: int, stop: int) -> pd.DataFrame:
        shares = self.shares(slice(start, stop))
        added = pd.DataFrame(shares, self.typed.index[start:stop], self.added[1:])
        added.insert(0, self.added[0], self.predictions(shares))
        return pd.concat([self.typed[start:stop], added], axis=1)

    def csv_blocks(self) -> Any:
        from .spreadsheet import as_block, csv_block

        yield self.n_rows, csv_block(as_block(self.rows(0, self.n_rows)), header=True)

    @cached_property
    def _all_shares(self) -> np.ndarray:
        return self.model.predict_proba(self.X)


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
