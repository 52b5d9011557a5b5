"""The one place where rows are set apart: held-out rows, cross-validation's folds and bootstrap samples.

A `Split` is the choice, which is saved. A `Splitter` applies that choice to the rows of one table.
"""

from dataclasses import dataclass
from typing import Any, ClassVar, Literal, NamedTuple, Self, TypeAlias, get_args

import numpy as np
import pandas as pd

from .arguments import check_choice
from .arrays import Array
from .errors import MAX_SEED, InputError
from .kernels import drawing
from .row_keys import group_codes, time_ranks
from .wording import quoted, require_name

TRAINING, VALIDATION, TEST = range(3)
FEW_CLASSES, ROWS_A_CLASS = 30, 10

SplitKind = Literal["random", "group", "time", "twins"]


@dataclass(frozen=True)
class Split:
    """How rows are set apart. A split by group or by time has a `column`, unless its values had no name."""

    kind: SplitKind = "random"
    column: str | None = None

    def __post_init__(self) -> None:
        check_choice("A split", self.kind, get_args(SplitKind))
        if self.column is not None and not self.needs_column:
            raise InputError("Only a split by group or by time takes a column.")

    @property
    def needs_column(self) -> bool:
        return self.kind in ("group", "time")

    @property
    def has_fair_bags(self) -> bool:
        """Whether out-of-bag rows can score a forest. By time they flatter it, since its trees learned later rows."""
        return self.kind != "time"

    @property
    def phrase(self) -> str:
        """The words that follow "Rows are split"."""
        name = None if self.column is None else quoted(self.column)
        return {
            "random": "at random",
            "group": f"by {name or 'group'}, so that rows which share one stay together",
            "time": f"by {name or 'time'}, with the latest held out",
            "twins": "at random, with identical rows kept together",
        }[self.kind]

    def splitter(self, frame: pd.DataFrame, features: tuple[str, ...]) -> "Splitter":
        """Return the splitter for a table's rows. Twins are rows that are identical in the `features`."""
        if self.kind == "random":
            return AT_RANDOM
        if self.kind == "twins":
            return splitter_for(len(frame), groups=frame[list(features)])
        if self.column is None:
            raise InputError(f"A split by {self.kind} needs a column.")
        require_name(self.column, list(frame))
        values = frame[self.column]
        return splitter_for(len(frame), values) if self.kind == "group" else splitter_for(len(frame), time=values)


class Fold(NamedTuple):
    """Row positions."""

    training: Array
    held_out: Array


@dataclass(frozen=True)
class RandomSplitter:
    """Rows are independent, so any may go anywhere. `strata` has a code a row, and each is shared out evenly."""

    split: ClassVar[Split] = Split()

    def take(self, rows: Array) -> Self:
        """Return the splitter for some of the rows, given by position or by a mask."""
        return self

    def hold_out(self, strata: Array, validation_share: float, test_share: float, seed: int) -> Array:
        """Return TRAINING, VALIDATION or TEST for each row. Every stratum keeps at least one training row."""
        sizes = np.bincount(strata)

        def quota(share: float) -> Array:
            # Rounding the running total keeps the whole on target however small the strata are.
            return np.diff(np.round(np.cumsum(sizes) * share).astype(int), prepend=0)

        n_test = np.minimum(quota(test_share), sizes - 1)
        n_validation = np.minimum(quota(validation_share), sizes - 1 - n_test)
        counts = np.column_stack([n_test, n_validation, sizes - n_test - n_validation])
        parts = np.empty(len(strata), np.int8)
        order = _shuffled_by_stratum(np.arange(len(strata)), strata, np.random.default_rng(seed))
        parts[order] = np.repeat(np.tile([TEST, VALIDATION, TRAINING], len(sizes)), counts.ravel())
        return parts

    def folds(self, rows: Array, strata: Array, n_folds: int, random: Any) -> list[Fold]:
        """Hold out each of `rows` once, in at most `n_folds` folds. The table's other rows are always for training."""
        order, every_row = _shuffled_by_stratum(rows, strata, random), np.arange(len(strata))
        parts = [order[fold::n_folds] for fold in range(min(n_folds, len(order)))]
        return [Fold(np.delete(every_row, part), part) for part in parts]

    def bootstrap(self, n_rows: int, chances: Array | None, seed: int) -> Array:
        """Return how often each row is drawn. `chances` are the rows' weights, if they differ."""
        if chances is None:
            repeats = np.zeros(n_rows, dtype=np.uint32)
            drawing.draw_bootstrap(np.uint64(seed), repeats)
            return repeats
        draws, limits = np.empty(np.count_nonzero(chances)), np.cumsum(chances)
        drawing.draw_fractions(np.uint64(seed), draws)
        return np.diff(np.searchsorted(np.sort(draws) * limits[-1], limits), prepend=0).astype(np.uint32)

    def left_out(self, repeats: Array) -> Array:
        """Return whether each row is out of the bag of a bootstrap sample."""
        return np.asarray(repeats == 0)


AT_RANDOM = RandomSplitter()


@dataclass(frozen=True, eq=False)
class GroupSplitter:
    """A group's rows stay together. The methods are `RandomSplitter`'s."""

    groups: Array  # a code a row, from 0 and without gaps
    split: Split = Split("group")

    def take(self, rows: Array) -> "GroupSplitter":
        return GroupSplitter(np.unique(self.groups[rows], return_inverse=True)[1], self.split)

    def hold_out(self, strata: Array, validation_share: float, test_share: float, seed: int) -> Array:
        """Strata are shared out as evenly as whole groups allow, and each keeps at least one training row."""
        sizes, random = np.bincount(self.groups), np.random.default_rng(seed)
        order = _interleaved(self._strata_of_groups(strata), random)
        is_huge = sizes > max(validation_share, test_share) * len(strata)
        order = order[np.argsort(is_huge[order], kind="stable")]
        last_of_stratum = pd.Series(np.argsort(order)[self.groups]).groupby(strata).max().to_numpy()
        order = np.delete(order, last_of_stratum)
        if not len(order) and (validation_share or test_share):
            raise self._too_few_groups("each is the only one with some class" if len(sizes) > 1 else None)
        return np.asarray(_fill_parts(order, sizes, validation_share, test_share)[self.groups])

    def folds(self, rows: Array, strata: Array, n_folds: int, random: Any) -> list[Fold]:
        dealt = AT_RANDOM.folds(np.unique(self.groups[rows]), self._strata_of_groups(strata), n_folds, random)
        if len(dealt) < 2:
            raise self._too_few_groups()
        masks = [np.isin(self.groups, fold.held_out) for fold in dealt]
        return [Fold(np.flatnonzero(~is_held_out), rows[is_held_out[rows]]) for is_held_out in masks]

    def bootstrap(self, n_rows: int, chances: Array | None, seed: int) -> Array:
        """Whole groups are drawn. Where rows have weights, rows are then drawn by weight from those groups."""
        is_counted = np.bincount(self.groups, chances) > 0
        if (n_groups := np.count_nonzero(is_counted)) < 2:
            raise self._too_few_groups()
        drawn = np.zeros(len(is_counted), dtype=np.uint32)
        drawn[is_counted] = AT_RANDOM.bootstrap(int(n_groups), None, seed)
        repeats = drawn[self.groups]
        return repeats if chances is None else AT_RANDOM.bootstrap(n_rows, chances * repeats, seed + 1)

    def left_out(self, repeats: Array) -> Array:
        return np.asarray(np.bincount(self.groups, repeats)[self.groups] == 0)

    def _strata_of_groups(self, strata: Array) -> Array:
        """Return a stratum for each group: the rarest of its rows', as a rank."""
        rarity = np.argsort(np.argsort(np.bincount(strata), kind="stable"))
        return np.asarray(pd.Series(rarity[strata]).groupby(self.groups).min().to_numpy())

    def _too_few_groups(self, why: str | None = None) -> InputError:
        of = "" if self.split.column is None else f" of {quoted(self.split.column)}"
        return InputError(
            f"No group{of} can be held out, because {why or 'the rows to learn from have only one'}: split another way."
        )


@dataclass(frozen=True, eq=False)
class TimeSplitter:
    """Held-out rows are later than those learned from, and equal times stay together. Strata play no part."""

    times: Array  # a rank a row, from 0 and without gaps
    split: Split = Split("time")

    # A tree's sample is drawn as usual. Its out-of-bag rows are not later than it, so they choose nothing.
    bootstrap = AT_RANDOM.bootstrap
    left_out = AT_RANDOM.left_out

    def take(self, rows: Array) -> "TimeSplitter":
        return TimeSplitter(np.unique(self.times[rows], return_inverse=True)[1], self.split)

    def hold_out(self, strata: Array, validation_share: float, test_share: float, seed: int) -> Array:
        sizes = np.bincount(self.times)
        if len(sizes) < 2 and (validation_share or test_share):
            raise self._too_few_times()
        latest_first = np.arange(len(sizes) - 1, 0, -1)
        return np.asarray(_fill_parts(latest_first, sizes, validation_share, test_share)[self.times])

    def folds(self, rows: Array, strata: Array, n_folds: int, random: Any) -> list[Fold]:
        """Cut `rows` into periods of about equal size. Each but the first is held out from all that came before it."""
        times = self.times[rows]
        if len(distinct := np.unique(times)) < 2:
            raise self._too_few_times()
        quantiles = np.sort(times)[np.arange(1, n_folds + 1) * len(rows) // (n_folds + 1)]
        starts = np.unique(np.maximum(quantiles, distinct[1]))
        return [
            Fold(np.flatnonzero(self.times < start), rows[(start <= times) & (times < stop)])
            for start, stop in zip(starts, [*starts[1:], np.inf], strict=True)
        ]

    def _too_few_times(self) -> InputError:
        name = "time" if self.split.column is None else quoted(self.split.column)
        return InputError(f"No later rows can be held out, because all have the same {name}: split another way.")


Splitter: TypeAlias = RandomSplitter | GroupSplitter | TimeSplitter


def splitter_for(n_rows: int, groups: Any = None, time: Any = None) -> Splitter:
    """Return the splitter that the library's `groups` and `time` keywords ask for."""
    if groups is None and time is None:
        return AT_RANDOM
    if groups is not None and time is not None:
        raise InputError("Give groups or time, not both.")
    values = time if groups is None else groups
    name = values.name if isinstance(values, pd.Series) and isinstance(values.name, str) else None
    if groups is None:
        return TimeSplitter(time_ranks(time, n_rows), Split("time", name))
    return GroupSplitter(group_codes(groups, n_rows), Split("twins") if np.ndim(groups) == 2 else Split("group", name))


def _shuffled_by_stratum(rows: Array, strata: Array, random: Any) -> Array:
    shuffled = random.permutation(rows)
    return np.asarray(shuffled[np.argsort(strata[shuffled], kind="stable")])


def _interleaved(strata: Array, random: Any) -> Array:
    """Return a random order in which any stretch has about its share of each stratum."""
    order, sizes = _shuffled_by_stratum(np.arange(len(strata)), strata, random), np.bincount(strata)
    stratum = strata[order]
    ranks = np.arange(len(order)) - (np.cumsum(sizes) - sizes)[stratum]
    return np.asarray(order[np.argsort((ranks + random.random(len(sizes))[stratum]) / sizes[stratum], kind="stable")])


def _fill_parts(order: Array, sizes: Array, validation_share: float, test_share: float) -> Array:
    """Return a part for each block of rows. Blocks in `order` fill the test share, then the validation share.

    A block is held out if at least half of it fits, and the first always is.
    """
    middles = (np.cumsum(sizes[order]) - sizes[order] / 2) / sizes.sum()
    middles[:1] = 0
    parts = np.full(len(sizes), TRAINING, np.int8)
    parts[order[middles < test_share + validation_share]] = VALIDATION
    parts[order[middles < test_share]] = TEST
    return parts


def split_rows(
    y: Any,
    *,
    validation_share: float = 0.15,
    test_share: float = 0.2,
    seed: int = 0,
    groups: Any = None,
    time: Any = None,
    stratify: bool | None = None,
) -> tuple[Array, Array, Array]:
    """Three boolean masks over the labels `y`: the training, validation and test rows.

    Every class is shared out in proportion, and keeps at least one training row. A y of measurements has no classes;
    `stratify` overrules that guess. A row without a label is in none. Rows with the same value of `groups` stay
    together, and `groups=X` keeps identical rows together. With `time`, dates or numbers, the latest rows test and
    those before them validate.
    """
    check_split(validation_share, test_share, seed)
    codes, _ = pd.factorize(labels := pd.Series(y), sort=True)
    if stratify is None:
        stratify = not _are_measurements(labels.dropna())
    is_labelled, parts = codes >= 0, np.full(len(codes), -1, np.int8)
    splitter = splitter_for(len(codes), groups, time).take(is_labelled)
    strata = codes[is_labelled] if stratify else np.zeros_like(codes[is_labelled])
    if len(strata):
        parts[is_labelled] = splitter.hold_out(strata, validation_share, test_share, seed)
    return parts == TRAINING, parts == VALIDATION, parts == TEST


def _are_measurements(y: pd.Series) -> bool:
    """Whether numbers have fractions, or too few rows a value. As classes, nearly all would be kept for training."""
    if y.dtype.kind not in "fiu":
        return False
    return bool((y % 1 > 0).any() or y.nunique() > max(FEW_CLASSES, len(y) // ROWS_A_CLASS))


def check_split(validation_share: float, test_share: float, seed: int) -> None:
    if not (min(validation_share, test_share) >= 0 and validation_share + test_share < 1):
        raise InputError("The validation and test shares must each be 0 or more, and add up to less than 1.")
    if not 0 <= seed <= MAX_SEED:
        raise InputError(f"The seed must be a whole number from 0 to {MAX_SEED:,}, not {seed}.")
