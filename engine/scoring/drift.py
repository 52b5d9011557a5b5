"""Which of a model's columns have changed since training, by the population stability index."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import special, stats

from ..arrays import Array
from ..encoding import Column
from ..errors import InputError
from ..models import FittedModel
from ..wording import MISSING, Note, counted, named, quoted
from .training_bins import OTHERS, TrainingBins, numeric_cell_text

LARGE_SHIFT = 0.25
CHANCE = 0.001  # at most about so many fresh samples of the training rows' kind get a warning
LEAST_SHARE = 1e-4  # stands for an empty bin, whose logarithm is infinite
MOSTLY = 0.5
MOST_WARNINGS = 3  # any further columns share one
NO_TALLIES = (
    "This model's file is older, and cannot show a shift among the categories that it knows, or among numbers that "
    "have few values. Train it again to compare those."
)
NO_PROFILES = (
    "This model's file is older, and can show only gaps and unseen categories. Train it again to compare more."
)
IMPORTED = "A model from scikit-learn does not know its training values, so new rows cannot be compared with them."


@dataclass(frozen=True, eq=False)
class ColumnDrift:
    """One column's new values beside training's. `shift` is the population stability index."""

    _training: TrainingBins
    _counts: Array
    _median: float  # of the new numbers
    _n_strays: int
    _stray_ends: Array
    _ends: Array  # of all the new values, if any have strayed
    _chance: float

    @classmethod
    def of(cls, training: TrainingBins, cells: Array, chance: float) -> "ColumnDrift":
        counts, strays = training.counts(cells), training.strays(cells)
        median = float(np.nanmedian(cells)) if training.at_most is not None and counts[:-1].any() else np.nan
        stray_ends, ends = (
            np.r_[np.nanmin(each), np.nanmax(each)] if len(strays) else strays for each in (strays, cells)
        )
        return cls(training, counts, median, len(strays), stray_ends, ends, chance)

    @property
    def name(self) -> str:
        return self._training.column.name

    @cached_property
    def _n_rows(self) -> int:
        return int(self._counts.sum())

    @cached_property
    def shift(self) -> float:
        old, new = (np.maximum(each, LEAST_SHARE) for each in (self._training.shares, self._counts / self._n_rows))
        return float(((new - old) * np.log(new / old)).sum())

    @cached_property
    def changed(self) -> bool:
        """Whether the shift is large and beyond chance, or most cells are missing or unlike any of training's."""
        return (self.shift > LARGE_SHIFT and self._is_beyond_chance) or self._is_gone or self._has_strayed

    @property
    def _is_beyond_chance(self) -> bool:
        """A G-test that both sets of rows have one distribution."""
        table = np.array([self._training.shares * self._training.n_rows, self._counts])
        table = table[:, table.sum(axis=0) > 0]
        statistic = 2 * special.rel_entr(table, stats.contingency.expected_freq(table)).sum()
        return bool(statistic > special.chdtri(max(table.shape[1] - 1, 1), self._chance))

    def _is_unlikely(self, count: int, share: float) -> bool:
        return bool(special.bdtrc(count - 1, self._n_rows, share) < self._chance)

    @property
    def _is_gone(self) -> bool:
        n_missing, was_missing = int(self._counts[-1]), self._training.shares[-1]
        is_mostly = n_missing > max(MOSTLY, was_missing + LARGE_SHIFT) * self._n_rows
        return bool(is_mostly and self._is_unlikely(n_missing, was_missing))

    @property
    def _has_strayed(self) -> bool:
        return bool(self.stray_sentence) and self._is_unlikely(self._n_strays, self._training.unseen_share)

    @property
    def stray_sentence(self) -> str:
        """What to say if most of its values are outside training's range or unseen; or nothing."""
        if self._n_strays <= MOSTLY * self._counts[:-1].sum():
            return ""
        column, values, rows = self._training.column, self._training.values, _in_rows(self._n_strays, self._n_rows)
        if values is None:
            return f"{quoted(self.name)} has a category that training never saw{rows}."
        spans = _span(column, self._stray_ends), _span(column, values)
        return f"{quoted(self.name)} is {spans[0]}{rows}, outside its training range of {spans[1]}."

    @cached_property
    def _contrast(self) -> tuple[str, str, str]:
        """What differs most: its name, and its figure in training and in the new rows."""
        training = self._training
        most = int(np.abs(self._counts / self._n_rows - training.shares).argmax())
        column, values, at_most = training.column, training.values, training.at_most
        if self._is_gone:
            most = len(self._counts) - 1
        elif values is not None and self._has_strayed:
            return "range", _span(column, values), _span(column, self._ends)
        elif values is not None and at_most is not None and most < len(self._counts) - 1 and not np.isnan(self._median):
            low, median, high = values.take(np.searchsorted(at_most, [0.4, 0.5, 0.6]), mode="clip")
            if not low <= self._median <= high:
                is_near = abs(median - self._median) < 0.01 * abs(median)
                before, after = (
                    numeric_cell_text(column, each, 7 if is_near else 4) for each in (median, self._median)
                )
                return "median", before, after
        label = training.labels[most]
        what = {MISSING: "missing", OTHERS: "rare or unseen"}.get(label, label if column.numeric else quoted(label))
        return what, f"{training.shares[most]:.0%}", f"{self._counts[most] / self._n_rows:.0%}"

    @property
    def before(self) -> str:
        """Training's side of what differs most, such as `median: 12` or `missing: 0%`."""
        return f"{self._contrast[0]}: {self._contrast[1]}"

    @property
    def after(self) -> str:
        return f"{self._contrast[0]}: {self._contrast[2]}"

    @property
    def sentence(self) -> str:
        what, before, after = self._contrast
        if self._has_strayed and not self._is_gone:
            return self.stray_sentence
        now = f"has a median of {after}" if what == "median" else f"is {what} in {after} of rows"
        return f"{quoted(self.name)} {now}, against {before} in training."

    @property
    def bins(self) -> pd.DataFrame:
        """The share of the `training` rows and of the `new` ones in each bin that has any."""
        bins = pd.DataFrame(
            {"training": self._training.shares, "new": self._counts / self._n_rows}, self._training.labels
        )
        return bins[bins.sum(axis=1) > 1e-9]


@dataclass(frozen=True, eq=False)
class Drift:
    """Some rows beside a model's training rows. `columns` are in the model's order."""

    model: FittedModel
    columns: list[ColumnDrift]

    @cached_property
    def changed(self) -> list[ColumnDrift]:
        """The columns that have changed, with those that matter most to the model first."""
        changed = [each for each in self.columns if each.changed]
        return self._in_order[: len(changed)] if len(changed) > 1 else changed

    @cached_property
    def _in_order(self) -> list[ColumnDrift]:
        if not self.columns:
            return []
        order = np.lexsort((-self.model.importances(), np.array([not each.changed for each in self.columns])))
        return [self.columns[index] for index in order]

    @property
    def limits(self) -> str:
        """What an imported model or an older file cannot tell, if anything."""
        if self.model.imported_from:
            return IMPORTED
        profiles = self.model.schema.profiles
        return NO_PROFILES if profiles is None else NO_TALLIES if profiles.tallies is None else ""

    @property
    def headline(self) -> str:
        if not (names := [each.name for each in self.changed]):
            return "No column has clearly changed since training." if self.columns else self.limits
        return f"{counted(len(names), 'column has', 'columns have')} changed since training: {named(names)}."

    @property
    def warnings(self) -> list[Note]:
        found = [Note(each.sentence, "drift", [each.name]) for each in self.changed[: MOST_WARNINGS + 1]]
        if len(self.changed) <= MOST_WARNINGS + 1:
            return found
        others = [each.name for each in self.changed[MOST_WARNINGS:]]
        return [*found[:MOST_WARNINGS], Note(f"{named(others)} have changed too.", "drift", others)]

    def table(self) -> pd.DataFrame:
        """Return a row a column: its `shift`, whether it has `changed`, and how, in `training` and `new`."""
        rows = [(each.name, each.shift, each.changed, each.before, each.after) for each in self._in_order]
        return pd.DataFrame(rows, columns=["column", "shift", "changed", "training", "new"]).set_index("column")


def find_drift(model: FittedModel, X: pd.DataFrame) -> Drift:
    """Compare some rows with the model's training rows."""
    schema, X = model.schema, model.schema.select(X)
    if not len(X):
        raise InputError("There are no rows to compare with training's.")
    if model.imported_from:
        return Drift(model, [])
    chance = CHANCE / len(schema.columns)
    columns = [
        ColumnDrift.of(TrainingBins.of(model, index), column.read(values), chance)
        for index, (column, (_, values)) in enumerate(zip(schema.columns, X.items(), strict=True))
    ]
    return Drift(model, columns)


def drift_warnings(model: FittedModel, X: pd.DataFrame) -> list[Note]:
    return find_drift(model, X).warnings


def outside_range(model: FittedModel, X: pd.DataFrame) -> pd.DataFrame:
    """Return whether each row's cell lies beyond training's values, for the split columns that have any such.

    `X` holds the model's columns in its order.
    """
    schema, outside = model.schema, {}
    for index in np.unique(schema.sources[model.ensemble.columns_tested]).tolist():
        if schema.profiles and len(values := schema.profiles.of(index)[0]):
            cells = schema.columns[index].read(X.iloc[:, index])
            if (is_outside := (cells < values[0]) | (cells > values[-1])).any():
                outside[schema.columns[index].name] = is_outside
    return pd.DataFrame(outside, pd.RangeIndex(len(X)), dtype=bool)


def _in_rows(count: int, n_rows: int) -> str:
    if n_rows == 1:
        return ""
    return " in every row" if count == n_rows else f" in {count:,} of {n_rows:,} rows"


def _span(column: Column, ascending: Array) -> str:
    return " to ".join(dict.fromkeys(numeric_cell_text(column, end) for end in ascending[[0, -1]]))
