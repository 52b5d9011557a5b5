"""A model at work on a table's rows: the same for the dashboard and the command line."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from ..models import Predictor, Voters, matched_for, unanswered_notes
from ..preparation import Dataset, Rows, class_labels
from ..reading import Table, UnreadableRow
from ..threads import Progress
from ..wording import Note, category_text, counted, quoted
from .drift import drift_warnings
from .recognition import voters_of_file, voters_of_own_rows

TOP_ROWS = 100  # these get reasons unasked, as flagged rows do
BLOCK_ROWS = 100_000
MOST_SHARES_KEPT = 20_000_000
TIE_DIGITS = 12  # shares that differ only in how their votes were added up rank as equal


@dataclass(frozen=True, eq=False)
class Ranking:
    """A batch's rows by their share of one class. Rows with equal shares keep the file's order."""

    positive: int
    shares: np.ndarray  # in the file's order
    answers: np.ndarray  # each row's predicted class
    members: np.ndarray  # whether each row is known to be of that class
    order: np.ndarray  # the rows' positions, the highest share first

    @cached_property
    def ranks(self) -> np.ndarray:
        """Each row's position in `order`, counting from 1."""
        ranks = np.empty(len(self.order), np.int64)
        ranks[self.order] = np.arange(1, len(ranks) + 1)
        return ranks

    @property
    def is_flagged(self) -> np.ndarray:
        return np.asarray(self.answers == self.positive)

    @property
    def n_flagged(self) -> int:
        return int(np.count_nonzero(self.is_flagged))

    def leading(self, n_top: int) -> np.ndarray:
        """Return the positions of the flagged rows and of the first `n_top`, in order of rank."""
        return np.asarray(self.order[(self.is_flagged | (self.ranks <= n_top))[self.order]])

    @property
    def n_members(self) -> int:
        return int(np.count_nonzero(self.members))

    @property
    def n_members_flagged(self) -> int:
        return int(np.count_nonzero(self.members[self.is_flagged]))


@dataclass(frozen=True, eq=False)
class Batch:
    """Some or all of a table's rows, with a model's answers. `X` is them as it reads them, under the table's index."""

    predictor: Predictor
    table: Table
    X: pd.DataFrame
    notes: list[Note]
    actual: pd.Series | None = None  # the classes of rows that were prepared for training or testing
    voters: Voters | None = None  # if a forest learned from some of the rows
    unanswered: Sequence[UnreadableRow] = ()  # the table's rows that are not in X, and are written without answers
    _kept: dict[int, np.ndarray] = field(default_factory=dict, repr=False)  # each block's shares, by its first row

    @classmethod
    def of(cls, predictor: Predictor, table: Table) -> "Batch":
        """Every row of a table that `read_for` gave. Those that cannot be read get no answer."""
        matched, notes = matched_for(predictor.model, table.readable()), unanswered_notes(table)
        if n_empty := table.cells.n_empty:
            notes.append(Note(f"Dropped {counted(n_empty, 'empty row')}, so later rows move up.", "odd_rows"))
        voters = voters_of_file(predictor, table, matched.frame)
        return cls(predictor, table, matched.frame, notes + matched.notes, voters=voters, unanswered=table.unreadable)

    @classmethod
    def of_rows(cls, predictor: Predictor, table: Table, rows: Rows) -> "Batch":
        """Rows that were prepared from this table, such as its test rows."""
        return cls(predictor, table, rows.X, [], rows.y, voters_of_own_rows(predictor, rows.X))

    @classmethod
    def of_table(cls, predictor: Predictor, table: Table, dataset: Dataset) -> "Batch":
        """Every row of the table that the model was trained on."""
        X = table.frame[list(dataset.features)]
        return cls(predictor, table, X, [], voters=voters_of_own_rows(predictor, X))

    @classmethod
    def of_others(cls, predictor: Predictor, table: Table, dataset: Dataset, positive: Any) -> "Batch":
        """Every labelled row of the table that is not of the class `positive`, such as everyone who is still No."""
        labels = class_labels(table.frame[dataset.target], None if dataset.cuts is None else np.array(dataset.cuts))
        others = labels[labels != positive]
        X = table.frame.loc[others.index, list(dataset.features)]
        return cls(predictor, table, X, [], others, voters_of_own_rows(predictor, X))

    @classmethod
    def of_unlabelled(cls, predictor: Predictor, table: Table, dataset: Dataset) -> "Batch | None":
        """The rows that the dataset left out for having no class, if there are any."""
        X = table.frame.loc[table.frame[dataset.target].isna(), list(dataset.features)]
        return cls(predictor, table, X, [], voters=voters_of_file(predictor, table, X)) if len(X) else None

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
        cells = self.table.cells.texts()
        return cells if self.n_rows == cells.num_rows else cells.take(self.numbers - 1)

    @cached_property
    def identifiers(self) -> pd.Series | None:
        identifiers = self.table.identifiers
        return None if identifiers is None else identifiers.loc[self.X.index]

    def actual_texts(self, positions: np.ndarray) -> list[str] | None:
        """Some rows' actual classes, or their cells in the file's target column; None if it has no such column."""
        if self.actual is not None:
            return [category_text(label) for label in self.actual.iloc[positions].tolist()]
        return None if self.actual_column is None else self.typed[self.actual_column].take(positions).to_pylist()

    @property
    def actual_column(self) -> str | None:
        """The file's name for the model's target, if it has that column."""
        target = self.predictor.target.name
        return self.table.present([target]).get(target) if target else None

    def _are_actually(self, index: int) -> np.ndarray:
        """Whether each row is known to be of a class."""
        if self.actual is None:
            return np.zeros(self.n_rows, bool)
        return self.actual.isin([self.predictor.target.label(index)]).to_numpy()

    @cached_property
    def warnings(self) -> list[Note]:
        return drift_warnings(self.predictor.model, self.X)

    @property
    def learned_note(self) -> str:
        """A sentence on any of the rows that the model learned from, or nothing."""
        model = self.predictor.model
        if self.voters is not None:
            n_learned, groups = self.voters.n_learned, model.learned.groups if model.learned else None
            kin = "" if groups is None else f", or from rows with the same {quoted(groups.name)}"
            some = "all" if n_learned == self.n_rows else f"{n_learned:,}"
            return (
                f"The forest learned from {some} of these {counted(self.n_rows, 'row')}{kin}. Each gets its "
                "share and reasons from the trees that left it out, which a saved model cannot do."
            )
        if model.learned is None:
            return "A saved model cannot tell which rows it learned from. Any such row leans to the class that it had."
        if model.is_forest:
            return ""
        return "A row that the tree learned from leans to the class that it had. A forest can avoid that."

    def voters_at(self, positions: slice | np.ndarray) -> Voters | None:
        return self.voters and self.voters[positions]

    def trees_at(self, position: int) -> np.ndarray | None:
        """A mask of the trees that answer one row, for its reasons and what-ifs; or None, if all do."""
        voters = self.voters_at(np.array([position]))
        mask = None if voters is None else voters.mask(self.predictor.weights)[:, 0]
        return None if mask is None or mask.all() else mask

    def _outputs(self, rows: slice | np.ndarray) -> np.ndarray:
        return self.predictor.outputs(self.X.iloc[rows], self.voters_at(rows))

    def shares(self, rows: slice | np.ndarray = slice(None)) -> np.ndarray:
        """Rows by classes, for some of the rows. The trees are walked once, unless the shares are too many."""
        if self.n_rows * len(self.predictor.target) > MOST_SHARES_KEPT:
            return self._outputs(rows)
        if not isinstance(rows, slice):
            return np.asarray(self.shares()[rows])
        start, stop, _ = rows.indices(self.n_rows)
        firsts = range(start - start % BLOCK_ROWS, stop, BLOCK_ROWS)
        for first in firsts:
            if first not in self._kept:
                self._kept[first] = self._outputs(slice(first, first + BLOCK_ROWS))
        return np.concatenate([self._kept[first][max(0, start - first) : stop - first] for first in firsts])

    def ranking(self, positive: int, progress: Progress | None = None) -> Ranking:
        """The rows by their share of a class."""
        shares, answers = np.empty(self.n_rows), np.empty(self.n_rows, np.int16)
        step = min(BLOCK_ROWS, max(1, MOST_SHARES_KEPT // len(self.predictor.target)))
        for start in range(0, self.n_rows, step):
            rows = slice(start, min(start + step, self.n_rows))
            block = self.shares(rows)
            shares[rows], answers[rows] = block[:, positive], self.predictor.target.answer(block)
            if progress:
                progress(rows.stop, self.n_rows)
        order = np.argsort(-shares.round(TIE_DIGITS), kind="stable")
        return Ranking(positive, shares, answers, self._are_actually(positive), order)
