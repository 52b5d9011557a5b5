"""A scored file on its way out: the rows as they were typed, with what the model adds."""

import codecs
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest
from math import inf
from typing import IO, Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..errors import InputError
from ..preparation.dataset import ROW_NUMBER
from ..reading import Table, kind_of
from ..threads import Progress
from ..wording import category_text, quoted
from .batch import Batch
from .ranking import RankBy, Ranking
from .spreadsheet import PLAIN_CSV, CsvStyle, as_block, csv_block, why_no_workbook, write_workbook

ACTUAL, PREDICTION, RANK, PROBLEM = "actual", "prediction", "rank", "problem"
LOW, HIGH, OUTSIDE, DIFFERENCE = "low", "high", "outside_range", "actual_minus_estimate"
BLOCK_CELLS = 1_000_000
LONG_CODE = r"^\s*[-+]?\d{16,}\s*$"  # Excel keeps 15 digits
BARE_NUMBER = r"^[-+\d\s.,eE]+$"  # with a per cent or currency sign, a cell would lose it in becoming a number


@dataclass(frozen=True, eq=False)
class Output:
    """The columns that are written for a batch: the file's own, then the prediction, and shares or a range.

    `numbered` puts each row's number first. A `ranking` adds each row's rank, and `reasons` adds its own columns,
    for the rows at the positions in its index. With `is_ranked`, the rows are in the ranking's order, and the columns
    that a ranked list shows come first.
    If some rows cannot be read, the last columns give their `problem`, and any cells that they have too many.
    """

    batch: Batch
    numbered: bool = False
    ranking: Ranking | None = None
    reasons: pd.DataFrame | None = None
    is_ranked: bool = False

    @property
    def _wanted(self) -> list[str]:
        target = self.batch.predictor.target
        names = answer_names(target.labels.tolist() if target.kind == "classes" else None)
        if self._has_differences:
            names.append(DIFFERENCE)
        if self.batch.actual is not None:
            names.insert(0, ACTUAL)
        if self.ranking:
            names.append(RANK)
        if self.reasons is not None:
            names += list(self.reasons.columns)
        if self.batch.unanswered:
            n_extra = max(len(row.cells) for row in self.batch.unanswered) - self.batch.typed.num_columns
            names += [PROBLEM, *(f"extra_{number + 1}" for number in range(n_extra))]
        return names

    @property
    def _has_differences(self) -> bool:
        return self.ranking is not None and isinstance(self.ranking.by, RankBy) and self.batch.actual_values is not None

    @cached_property
    def added(self) -> list[str]:
        """The names of the columns that follow the file's own."""
        return unused_names(self._wanted, self.batch.typed.column_names)

    @cached_property
    def _number(self) -> list[str]:
        return unused_names([ROW_NUMBER], self.batch.typed.column_names) if self.numbered else []

    @cached_property
    def _in_file_order(self) -> list[str]:
        return [*self._number, *self.batch.typed.column_names, *self.added]

    @cached_property
    def names(self) -> list[str]:
        if not (self.is_ranked and self.ranking):
            return self._in_file_order
        batch, given = self.batch, dict(zip(self._wanted, self.added, strict=True))
        positive, reasons = self.ranking.positive, () if self.reasons is None else self.reasons
        share = [] if positive is None else share_names([batch.predictor.classes.label(positive)])
        first = [given[RANK], *self._number, batch.table.identifier, *map(given.get, [*share, PREDICTION, LOW, HIGH])]
        first += [given.get(ACTUAL, batch.actual_column), *map(given.get, [DIFFERENCE, OUTSIDE, *reasons])]
        return list(dict.fromkeys(filter(None, [*first, *self._in_file_order])))

    @property
    def notes(self) -> list[str]:
        for wanted, given in zip(self._wanted, self.added, strict=True):
            if wanted in self.batch.table.frame:
                return [f"The file already has a column {quoted(wanted)}, so the new one is {quoted(given)}."]
        return []

    @property
    def _cell_names(self) -> list[str]:
        """The columns for an unanswered row's cells: the file's own, and then any extra ones."""
        return [*self.batch.typed.column_names, *self.added[self._wanted.index(PROBLEM) + 1 :]]

    @property
    def n_rows(self) -> int:
        return self.batch.n_rows + len(self.batch.unanswered)

    @cached_property
    def why_no_workbook(self) -> str:
        """A class needs no check of its own, since it is in the heading of its share."""
        texts = dict(zip(self.batch.typed.column_names, self.batch.typed.columns, strict=True))
        if self.batch.actual is not None:
            texts[self.added[0]] = pa.array(self.batch.actual.astype("str"))
        if self.reasons is not None:
            texts |= {name: pa.array(column) for name, column in self._reasons(slice(None)).items()}
        numbers = self.batch.numbers
        if unanswered := self.batch.unanswered:
            numbers = np.r_[numbers, [row.index + 1 for row in unanswered]]
            columns = zip_longest(*(row.cells for row in unanswered))
            for name, cells in zip(self._cell_names, columns, strict=True):
                answered = texts[name].chunks if name in texts else [pa.nulls(self.batch.n_rows, pa.string())]
                texts[name] = pa.chunked_array([*answered, pa.array(cells, pa.string())])
        return why_no_workbook(numbers, self.names, texts)

    def check_workbook(self, n_reasons: int = 0) -> None:
        """Refuse what a workbook cannot hold, with room for so many reasons that are still to be found."""
        if refusal := self.why_no_workbook or why_no_workbook(self.batch.numbers, self.names + [""] * n_reasons, {}):
            raise InputError(refusal)

    def write_csv(self, file: IO[bytes], like_source: bool = False, progress: Progress | None = None) -> None:
        """Write commas and points or, `like_source`, what Excel opens rightly where the source file was saved."""
        style = CsvStyle.of(self.batch.table) if like_source else PLAIN_CSV
        if like_source:
            file.write(codecs.BOM_UTF8)
        for index, (_, block) in enumerate(self._blocks(progress)):
            file.write(csv_block(block, header=not index, style=style))

    def write_workbook(self, file: IO[bytes], progress: Progress | None = None) -> None:
        """Write an .xlsx file, in which the cells that were read as numbers are numbers."""
        self.check_workbook()
        write_workbook(file, self.names, self._workbook_rows(progress))

    def _workbook_rows(self, progress: Progress | None) -> Iterator[tuple[Any, ...]]:
        frame = self.batch.table.frame
        numbers = {name: column.to_numpy() for name, column in frame.items() if kind_of(column) == "numeric"}
        for positions, block in self._blocks(progress):
            columns = [
                _numbers_where_bare(column, numbers[name][positions]) if name in numbers else column.to_pylist()
                for name, column in zip(self.names, block.columns, strict=True)
            ]
            yield from zip(*columns, strict=True)

    def _blocks(self, progress: Progress | None) -> Iterator[tuple[np.ndarray, pa.Table]]:
        """The file in pieces, so that memory does not grow with its length. Each has its rows' indices in the table."""
        batch, n_rows, step = self.batch, self.batch.n_rows, max(1, BLOCK_CELLS // len(self.names))
        for start in range(0, n_rows, step):
            span = slice(start, min(start + step, n_rows))
            rows = self.ranking.order[span] if self.is_ranked and self.ranking else span
            typed = batch.typed[rows] if isinstance(rows, slice) else batch.typed.take(rows)
            number = [pa.array(batch.numbers[rows])] if self.numbered else []
            columns = [*number, *typed.columns, *as_block(self._answers(rows)).columns]
            columns += [pa.nulls(span.stop - start, pa.string())] * (len(self.names) - len(columns))
            block = pa.table(columns, names=self._in_file_order).select(self.names)
            yield self._with_unanswered(span, batch.numbers[rows] - 1, block)
            if progress:
                progress(span.stop, n_rows)

    def _with_unanswered(self, span: slice, indices: np.ndarray, block: pa.Table) -> tuple[np.ndarray, pa.Table]:
        """Put the rows without answers back among a stretch of the others, or after the last of a ranked list."""
        batch, is_last = self.batch, span.stop == self.batch.n_rows
        if self.is_ranked:
            first, end = 0, inf if is_last else 0
        else:
            first, end = indices[0] if span.start else 0, inf if is_last else batch.numbers[span.stop] - 1
        if not (unanswered := [row for row in batch.unanswered if first <= row.index < end]):
            return indices, block
        problem, names = self.added[self._wanted.index(PROBLEM)], self._cell_names
        records = [
            dict.fromkeys(self._number, row.index + 1)
            | {problem: row.reason, **dict(zip(names, row.cells, strict=False))}
            for row in unanswered
        ]
        indices = np.r_[indices, [row.index for row in unanswered]]
        order = np.arange(len(indices)) if self.is_ranked else np.argsort(indices)
        return indices[order], pa.concat_tables([block, pa.Table.from_pylist(records, block.schema)]).take(order)

    @cached_property
    def _under_capacity(self) -> np.ndarray:
        """Each row's class, where that depends on its rank."""
        return (self.ranking or self.batch.ranking()).answers

    def _answers(self, rows: slice | np.ndarray) -> pd.DataFrame:
        figures, target = self.batch.figures(rows), self.batch.predictor.target
        answers = pd.DataFrame(figures)
        if target.kind == "classes":
            indices = self._under_capacity[rows] if self.batch.most_flagged else target.answer(figures)
            answers.insert(0, PREDICTION, target.labels[indices])
        else:
            answers[OUTSIDE] = self.batch.outside_texts(rows)
        if self._has_differences and (actual := self.batch.actual_values) is not None:
            answers[DIFFERENCE] = actual[rows] - figures[:, 0]
        if self.batch.actual is not None:
            answers.insert(0, ACTUAL, self.batch.actual.iloc[rows].to_numpy())
        if self.ranking:
            answers[RANK] = self.ranking.ranks[rows]
        return answers if self.reasons is None else pd.concat([answers, self._reasons(rows)], axis=1)

    def _reasons(self, rows: slice | np.ndarray) -> pd.DataFrame:
        assert self.reasons is not None
        return self.reasons.reindex(np.arange(self.batch.n_rows)[rows], fill_value="").reset_index(drop=True)


def check_scores_workbook(table: Table, classes: Sequence[Any]) -> None:
    """Refuse, before a model has been grown, a table that a workbook could not hold with its scores.

    A numeric target has no `classes`.
    """
    typed = table.cells.texts()
    names = [*typed.column_names, *answer_names(classes or None)]
    texts = dict(zip(typed.column_names, typed.columns, strict=True))
    if refusal := why_no_workbook(np.arange(typed.num_rows) + 1, names, texts):
        raise InputError(refusal)


def _numbers_where_bare(texts: pa.ChunkedArray, numbers: np.ndarray) -> list[Any]:
    is_number = pc.match_substring_regex(texts, BARE_NUMBER).to_numpy() & ~np.isnan(numbers)
    is_number &= ~pc.match_substring_regex(texts, LONG_CODE).to_numpy()
    return np.where(is_number, numbers.astype(object), texts.to_numpy()).tolist()


def answered_rows(
    keys: pd.DataFrame,
    X: pd.DataFrame,
    actual: Any,
    predicted: Any,
    shares: pd.DataFrame | None = None,
    ranges: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """Each row's number and identifier, its actual and predicted value, its shares or its range, and its cells.

    All hold the same rows in the same order. `keys` is as `Rows.keys` gives it, and `shares` has a column a class.
    """
    answers = {ACTUAL: np.asarray(actual), PREDICTION: np.asarray(predicted)}
    if shares is not None:
        answers |= dict(zip(share_names(shares.columns.tolist()), shares.to_numpy().T, strict=True))
    if ranges is not None:
        answers |= {str(name): ends.to_numpy() for name, ends in ranges.items()}
    cells = X.drop(columns=keys.columns[1:], errors="ignore")
    number, *names = unused_names([ROW_NUMBER, *answers], [*keys.columns[1:], *cells.columns])
    added = pd.DataFrame(dict(zip(names, answers.values(), strict=True)))
    parts = [keys.set_axis([number, *keys.columns[1:]], axis=1), added, cells]
    return pd.concat([part.reset_index(drop=True) for part in parts], axis=1)


def answer_names(classes: Iterable[Any] | None) -> list[str]:
    """The columns that a model adds for its classes or, without any, for a number."""
    return [PREDICTION, *([LOW, HIGH, OUTSIDE] if classes is None else share_names(classes))]


def share_names(classes: Iterable[Any]) -> list[str]:
    return [f"share_{category_text(label)}" for label in classes]


def unused_names(wanted: list[str], taken: Iterable[str]) -> list[str]:
    """The wanted names, all ending in `_2`, `_3` and so on if any of them is taken."""
    names, attempt, used = wanted, 1, set(taken)
    while not used.isdisjoint(names):
        attempt += 1
        names = [f"{name}_{attempt}" for name in wanted]
    return names
