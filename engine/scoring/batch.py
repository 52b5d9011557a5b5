"""A model at work on a table's rows: the same for the dashboard and the command line."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from ..errors import InputError
from ..metrics import Residuals
from ..models import Predictor, Voters, matched_for, unanswered_notes
from ..models.model_input import highest_shares
from ..preparation import Dataset, Rows, class_labels, target_values
from ..reading import Table, UnreadableRow, match_table
from ..threads import Progress
from ..wording import Note, category_text, counted, quoted
from .drift import Drift, find_drift, outside_range
from .ranking import RankBy, Ranking
from .recognition import voters_of_file, voters_of_own_rows

TOP_ROWS = 100  # these get reasons unasked, as flagged rows do
BLOCK_ROWS = 100_000
MOST_SHARES_KEPT = 20_000_000


@dataclass(frozen=True, eq=False)
class Batch:
    """Some or all of a table's rows, with a model's answers. `X` is them as it reads them, under the table's index."""

    predictor: Predictor
    table: Table
    X: pd.DataFrame
    notes: list[Note]
    actual: pd.Series | None = None  # the target of rows that were prepared for training or testing
    voters: Voters | None = None  # if a forest learned from some of the rows
    unanswered: Sequence[UnreadableRow] = ()  # the table's rows that are not in X, and are written without answers
    most_flagged: int | None = None  # under a capacity, how many rows are flagged
    _kept: dict[int, np.ndarray] = field(default_factory=dict, repr=False)  # each block's figures, by its first row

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

    @cached_property
    def _known(self) -> pd.Series | None:
        """Each row's class or number, with gaps where that is not known; or None if none is."""
        model, name = self.predictor.model, self.predictor.target.name
        if self.actual is not None or self.actual_column is None or name is None:
            return self.actual
        try:
            matched = match_table(self.table.readable(), {name: model.target.known}, highest_shares(model, name))
            cuts = np.array(model.target.cuts) if model.target.cuts else None
            known = target_values(matched.frame[name].loc[self.X.index], model.target.kind, cuts)
        except InputError:  # a column of that name need not hold the target
            return None
        return known.reindex(self.X.index) if len(known) else None

    def are_actually(self, index: int) -> np.ndarray:
        """Whether each row is known to be of a class."""
        if self._known is None:
            return np.zeros(self.n_rows, bool)
        return self._known.isin([self.predictor.classes.label(index)]).to_numpy()

    @cached_property
    def actual_values(self) -> np.ndarray | None:
        """The rows' values of a numeric target, with NaN where they are not known; or None if none is."""
        return None if self._known is None else self._known.to_numpy(float)

    @cached_property
    def residuals(self) -> Residuals | None:
        """The errors of the estimates, on the rows whose values are known."""
        if self.actual_values is None:
            return None
        is_known = ~np.isnan(self.actual_values)
        estimates, low, high = self.figures()[is_known].T
        ends = {"low": low, "high": high} if self.predictor.has_ranges else {}
        return Residuals.of(self.actual_values[is_known], estimates, mean=self.predictor.quantity.mean, **ends)

    @cached_property
    def drift(self) -> Drift:
        return find_drift(self.predictor.model, self.X)

    @cached_property
    def outside(self) -> pd.DataFrame:
        """Rows by columns, as `outside_range` gives them."""
        return outside_range(self.predictor.model, self.X)

    @property
    def outside_note(self) -> str:
        """A sentence on any rows that lie outside training's range, or nothing."""
        if not (n_outside := int(self.outside.any(axis=1).sum())):
            return ""
        where = quoted(self.outside.sum().idxmax())
        if n_others := self.outside.shape[1] - 1:
            where += f" or {counted(n_others, 'other column')}"
        rows = counted(n_outside, "row is", "rows are")
        return f"{rows} outside training's range in {where}, and trees cannot extrapolate."

    def outside_texts(self, rows: slice | np.ndarray) -> list[str]:
        """For each of some rows, the names of the columns in which it is outside training's range."""
        names, marks = self.outside.columns.to_numpy(), self.outside.to_numpy(bool)[rows]
        texts = [""] * len(marks)
        for row in np.flatnonzero(marks.any(axis=1)).tolist():
            texts[row] = ", ".join(names[marks[row]])
        return texts

    @property
    def learned_note(self) -> str:
        """A sentence on any of the rows that the model learned from, or nothing."""
        model = self.predictor.model
        had = model.target.noun
        if self.voters is not None:
            n_learned, groups = self.voters.n_learned, model.learned.groups if model.learned else None
            kin = "" if groups is None else f", or from rows with the same {quoted(groups.name)}"
            some = "all" if n_learned == self.n_rows else f"{n_learned:,}"
            return (
                f"The forest learned from {some} of these {counted(self.n_rows, 'row')}{kin}. Each gets its "
                "answer and reasons from the trees that left it out, which a saved model cannot do."
            )
        if model.learned is None:
            return f"A saved model cannot tell which rows it learned from. Any such row leans to the {had} that it had."
        if model.is_forest:
            return ""
        return f"A row that the tree learned from leans to the {had} that it had. A forest can avoid that."

    def voters_at(self, positions: slice | np.ndarray) -> Voters | None:
        return self.voters and self.voters[positions]

    def trees_at(self, position: int) -> np.ndarray | None:
        """A mask of the trees that answer one row, for its reasons and what-ifs; or None, if all do."""
        voters, predictor = self.voters_at(np.array([position])), self.predictor
        mask = None if voters is None else voters.mask(predictor.voting_weights)[:, 0]
        return None if mask is None or mask.all() else mask

    def figures(self, rows: slice | np.ndarray = slice(None)) -> np.ndarray:
        """For some rows, each class's share; or a number's estimate, low and high.

        The trees are walked once, unless the shares are too many to keep.
        """
        if self.n_rows * len(self.predictor.target) > MOST_SHARES_KEPT:
            return self._figures(rows)
        if not isinstance(rows, slice):
            return np.asarray(self.figures()[rows])
        start, stop, _ = rows.indices(self.n_rows)
        firsts = range(start - start % BLOCK_ROWS, stop, BLOCK_ROWS)
        for first in firsts:
            if first not in self._kept:
                self._kept[first] = self._figures(slice(first, first + BLOCK_ROWS))
        return np.concatenate([self._kept[first][max(0, start - first) : stop - first] for first in firsts])

    def _figures(self, rows: slice | np.ndarray) -> np.ndarray:
        X, voters = self.X.iloc[rows], self.voters_at(rows)
        if self.predictor.target.kind == "classes":
            return self.predictor.outputs(X, voters)
        found = self.predictor.estimates(X, voters)
        return np.column_stack([found.estimate, found.low, found.high])

    @property
    def orders(self) -> list[RankBy]:
        """What the rows of a numeric target can be ranked by."""
        return [each for each in RankBy if self.actual_values is not None or not each.needs_actual]

    def ranking(self, by: int | RankBy | None = None, progress: Progress | None = None) -> Ranking:
        """The rows by their share of the class at an index, or a number's in the given order.

        By default, it is by the class of interest or the highest estimate.
        """
        target = self.predictor.target
        if target.kind == "classes":
            index = self.predictor.model.positive if by is None else int(by)
            parts = [
                (block[:, index].copy(), target.answer(block).astype(np.int16)) for block in self._blocks(progress)
            ]
            shares, answers = map(np.concatenate, zip(*parts, strict=True))
            ranking = Ranking.of(index, shares, answers)
            return ranking.flagging(self.most_flagged) if self.most_flagged else ranking
        order = by if isinstance(by, RankBy) else RankBy.HIGHEST
        if order not in self.orders:
            column = f"numbers under {quoted(target.name)}" if target.name else "a named column of actual values"
            raise InputError(f"To rank by actual minus estimate, the file needs {column}.")
        estimates = np.concatenate([block[:, 0] for block in self._blocks(progress)])
        scores = self.actual_values - estimates if order.needs_actual else estimates
        return Ranking.of(order, scores, estimates, max(abs(target.low), abs(target.high)) or 1.0)

    def _blocks(self, progress: Progress | None) -> Iterator[np.ndarray]:
        step = min(BLOCK_ROWS, max(1, MOST_SHARES_KEPT // len(self.predictor.target)))
        for start in range(0, self.n_rows, step):
            yield self.figures(slice(start, start + step))
            if progress:
                progress(min(start + step, self.n_rows), self.n_rows)
