"""A model at work on a table's rows: the same for the dashboard and the command line."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa

from ..preparation import Rows
from ..reading import Table
from ..reading.cells import as_text
from ..reading.matching import present_columns
from ..trees import cutoff_of, winners
from ..wording import Note, counted
from .arrival import matched_for
from .drift import drift_warnings
from .task import Model, task_of

MOST_SHARES_KEPT = 20_000_000
TIE_DIGITS = 12  # shares that differ only in how their votes were added up rank as equal

Positions = slice | np.ndarray


@dataclass(frozen=True, eq=False)
class Ranking:
    """A batch's rows by their share of one class. Rows with equal shares keep the file's order."""

    shares: np.ndarray  # in the file's order
    flagged: np.ndarray  # whether the model answers that class
    order: np.ndarray  # the rows' positions, the highest share first

    @cached_property
    def ranks(self) -> np.ndarray:
        """Each row's place in `order`, counting from 1."""
        ranks = np.empty(len(self.order), np.int64)
        ranks[self.order] = np.arange(1, len(ranks) + 1)
        return ranks

    @property
    def n_flagged(self) -> int:
        return int(np.count_nonzero(self.flagged))


@dataclass(frozen=True, eq=False)
class Batch:
    """Some or all of a table's rows, with a model's answers. `X` is them as it reads them, under the table's index."""

    model: Model
    table: Table
    X: pd.DataFrame
    notes: list[Note]

    @classmethod
    def of(cls, model: Model, table: Table) -> "Batch":
        """Every row of a table that `read_for` gave."""
        matched, notes = matched_for(model, table), []
        if n_empty := table.cells.n_empty:
            notes.append(Note(f"Dropped {counted(n_empty, 'empty row')}, so later rows move up.", "odd_rows"))
        return cls(model, table, matched.frame, notes + matched.notes)

    @classmethod
    def of_rows(cls, model: Model, table: Table, rows: Rows) -> "Batch":
        """Rows that were prepared from this table, such as its test rows."""
        return cls(model, table, rows.X, [])

    @property
    def n_rows(self) -> int:
        return len(self.X)

    @cached_property
    def numbers(self) -> np.ndarray:
        """Each row's number among its table's data rows, counting from 1."""
        return self.X.index.to_numpy() + 1

    @cached_property
    def typed(self) -> pa.Table:
        """Every column of the table, each cell as the text that the file has for it."""
        cells = pa.table({name: as_text(column) for name, column in self.table.cells.columns.items()})
        return cells if self.n_rows == cells.num_rows else cells.take(self.numbers - 1)

    @cached_property
    def identifiers(self) -> pd.Series | None:
        identifiers = self.table.identifiers
        return None if identifiers is None else identifiers.loc[self.X.index]

    @property
    def target(self) -> str | None:
        """The table's column of actual classes, if it has one."""
        target = task_of(self.model).target
        return present_columns([target], self.typed.column_names).get(target) if target else None

    @cached_property
    def warnings(self) -> list[Note]:
        return drift_warnings(self.model, self.X)

    def shares(self, rows: Positions = slice(None)) -> np.ndarray:
        """Rows by classes. The trees are walked once for the whole table, unless its shares are too many to keep."""
        if self.n_rows * len(self.model.classes_) > MOST_SHARES_KEPT:
            return self.model.predict_proba(self.X.iloc[rows])
        return self._all_shares[rows]

    @cached_property
    def _all_shares(self) -> np.ndarray:
        return self.model.predict_proba(self.X)

    def places(self, shares: np.ndarray) -> np.ndarray:
        """The place among the classes of the model's answer to each row of these shares."""
        return winners(shares, cutoff_of(self.model))

    def ranking(self, positive: int) -> Ranking:
        """The rows by their share of the class at this place."""
        shares, flagged = np.empty(self.n_rows), np.empty(self.n_rows, bool)
        step = max(1, MOST_SHARES_KEPT // len(self.model.classes_))
        for start in range(0, self.n_rows, step):
            rows = slice(start, start + step)
            block = self.shares(rows)
            shares[rows], flagged[rows] = block[:, positive], self.places(block) == positive
        return Ranking(shares, flagged, np.argsort(-shares.round(TIE_DIGITS), kind="stable"))

    def search(self, wanted: str) -> np.ndarray:
        """Whether each row has this text in its identifier, whatever the case, or has it as its number."""
        wanted = wanted.strip()
        found = np.zeros(self.n_rows, bool)
        if (digits := wanted.replace(",", "")).isdecimal() and len(digits) < 16:
            found |= self.numbers == int(digits)
        if self.identifiers is not None:
            found |= self.identifiers.str.contains(wanted, case=False, regex=False).to_numpy(bool)
        return found
