"""Ties between columns: what the training rows show cannot go together. What-ifs keep them."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
import pandas as pd

from ..arrays import Array
from ..kernels.layout import Codes
from .profiles import Profiles

MOST_PAIRS, MOST_RANGES = 1_000, 64
FEWEST_ROWS = 100
LEAST_EXPECTED = 5  # rows that two categories would share if their columns were independent
LEAST_CORRELATION = 0.8
_MOST_COLUMNS = 64  # of each kind
_MOST_CATEGORIES = 256
_SAMPLED_ROWS = 2_000
_FIRST_WORDS = 16  # of 64 rows each. Most categories have met by then
_DECILES = np.arange(1, 10) / 10


@dataclass(frozen=True)
class Range:
    """The least and greatest of `column` in each decile of `by`. `edges` are the upper ends of all but the last."""

    column: int
    by: int
    edges: tuple[float, ...]
    lows: tuple[float, ...]
    highs: tuple[float, ...]

    def is_broken(self, cells: Array) -> Array:
        numbers, by = cells[:, self.column].view(np.float64), cells[:, self.by].view(np.float64)
        decile = np.searchsorted(self.edges, by)
        is_outside = (numbers < np.take(self.lows, decile)) | (numbers > np.take(self.highs, decile))
        return np.asarray(is_outside & ~np.isnan(by))


@dataclass(frozen=True)
class Ties:
    pairs: tuple[tuple[int, int, int, int], ...] = ()  # a column and its code, and another's, that never met
    ranges: tuple[Range, ...] = ()

    @property
    def columns(self) -> Array:
        """Ties by their two columns. The pairs come first, as they do in `broken`."""
        both = [*(pair[::2] for pair in self.pairs), *((each.column, each.by) for each in self.ranges)]
        return np.array(both, dtype=np.intp).reshape(-1, 2)

    def broken(self, cells: Array) -> Array:
        """Return rows by ties: which of them each of a block's rows breaks."""
        first, its_code, second, other_code = np.array(self.pairs, dtype=np.intp).reshape(-1, 4).T
        met = (cells[:, first] == its_code) & (cells[:, second] == other_code)
        return np.column_stack([met, *(each.is_broken(cells) for each in self.ranges)])

    def among(self, chosen: Array) -> Self:
        """Return the ties that a mask marks."""
        pairs = tuple(self.pairs[each] for each in np.flatnonzero(chosen[: len(self.pairs)]))
        return type(self)(pairs, tuple(self.ranges[each] for each in np.flatnonzero(chosen[len(self.pairs) :])))

    def are_valid(self, n_categories: list[int | None]) -> bool:
        """Whether they could be those of columns with so many categories, or None for numbers."""
        codes = {column: range(count + 1) for column, count in enumerate(n_categories) if count is not None}
        numeric = set(range(len(n_categories))) - codes.keys()
        return (
            len(self.pairs) <= MOST_PAIRS
            and len(self.ranges) <= MOST_RANGES
            and all(pair[at + 1] in codes.get(pair[at], ()) for pair in self.pairs for at in (0, 2))
            and all(
                {each.column, each.by} <= numeric
                and len(each.lows) == len(each.highs) == len(each.edges) + 1 <= len(_DECILES) + 1
                and np.isfinite([*each.edges, *each.lows, *each.highs]).all()
                and all(low < high for low, high in pairwise(each.edges))
                for each in self.ranges
            )
        )


def learn_ties(numbers: pd.DataFrame, codes: Codes, counted: Array, profiles: Profiles, tested: Array) -> Ties:
    """Return the ties among the `counted` rows of a training table. Of many columns, the `tested` ones come first."""
    rows = np.flatnonzero(counted)
    if len(rows) < FEWEST_ROWS:
        return Ties()
    sample = np.random.default_rng(0).choice(rows, min(len(rows), _SAMPLED_ROWS), replace=False)
    columns = np.r_[tested, np.setdiff1d(np.arange(numbers.shape[1]), tested)]
    categorical = np.sort(columns[codes.columns["categorical"][columns] > 0][:_MOST_COLUMNS])
    numeric = np.sort(columns[profiles.counts[columns] > 1][:_MOST_COLUMNS])
    return Ties(
        _pairs_that_never_met(codes, categorical.tolist(), counted, sample) if len(categorical) > 1 else (),
        _ranges(numbers.iloc[sample, numeric], numeric.tolist(), profiles) if len(numeric) > 1 else (),
    )


def _pairs_that_never_met(
    codes: Codes, columns: list[int], counted: Array, sample: Array
) -> tuple[tuple[int, int, int, int], ...]:
    """The sample says which categories are common. Every row is searched for a meeting, as a bit a row."""
    counts = [np.bincount(codes.of(column)[sample]) for column in columns]
    owners, every_code = np.repeat(columns, list(map(len, counts))), np.concatenate([np.arange(len(n)) for n in counts])
    common = np.sort(np.argsort(-np.concatenate(counts), kind="stable")[:_MOST_CATEGORIES])
    categories = list(zip(owners[common].tolist(), every_code[common].tolist(), strict=True))
    bits = np.zeros((len(categories), -(-len(counted) // 64) * 8), dtype=np.uint8)
    for own, (column, code) in zip(bits, categories, strict=True):
        own[: -(-len(counted) // 8)] = np.packbits((codes.of(column) == code) & counted)
    words = bits.view(np.uint64)
    sizes = np.bitwise_count(words).sum(axis=1, dtype=np.float64)
    expected = np.outer(sizes, sizes / np.count_nonzero(counted))
    first, second = np.nonzero((expected >= LEAST_EXPECTED) & (owners[common, None] < owners[common]))
    start, step = 0, _FIRST_WORDS
    while start < words.shape[1] and len(first):
        part = words[:, start : start + step]
        is_apart = ~(part[first] & part[second]).any(axis=1)
        first, second, start, step = first[is_apart], second[is_apart], start + step, min(2 * step, 16 * _FIRST_WORDS)
    surest = np.sort(np.argsort(-expected[first, second], kind="stable")[:MOST_PAIRS])
    return tuple((*categories[first[each]], *categories[second[each]]) for each in surest)


def _ranges(sample: pd.DataFrame, columns: list[int], profiles: Profiles) -> tuple[Range, ...]:
    numbers = sample.to_numpy(np.float64, na_value=np.nan)
    numbers = np.where(np.isinf(numbers), np.nan, numbers)
    ranks = pd.DataFrame(numbers).rank().to_numpy()
    centred = np.nan_to_num(ranks - (np.count_nonzero(~np.isnan(ranks), axis=0) + 1) / 2)
    products = np.einsum("ri,rj->ij", centred, centred)
    sizes = np.sqrt(np.maximum(products.diagonal(), 1))
    correlations = np.abs(np.triu(products, 1)) / np.outer(sizes, sizes)
    first, second = np.nonzero(correlations > LEAST_CORRELATION)
    closest = np.argsort(-correlations[first, second], kind="stable")[: MOST_RANGES // 2]
    return tuple(
        _range(columns[one], columns[by], numbers[:, one], numbers[:, by], profiles)
        for each in closest
        for one, by in ((first[each], second[each]), (second[each], first[each]))
    )


def _range(column: int, by: int, numbers: Array, by_numbers: Array, profiles: Profiles) -> Range:
    """Every figure is one that the profiles hold already, so that a model tells nothing more of a single row."""
    is_present = ~np.isnan(numbers) & ~np.isnan(by_numbers)
    numbers, by_numbers = numbers[is_present], by_numbers[is_present]
    (known, _), (known_by, ranks) = profiles.of(column), profiles.of(by)
    edges = np.unique(known_by[np.abs(ranks[:, None] - _DECILES).argmin(axis=0)])
    filled = np.unique(np.searchsorted(edges, by_numbers))
    edges = edges[filled[:-1]]
    deciles = np.searchsorted(edges, by_numbers)
    lows, highs = np.full(len(filled), np.inf), np.full(len(filled), -np.inf)
    np.minimum.at(lows, deciles, numbers)
    np.maximum.at(highs, deciles, numbers)
    lows = known.take(np.searchsorted(known, lows, side="right") - 1, mode="clip")
    highs = known.take(np.searchsorted(known, highs), mode="clip")
    return Range(column, by, tuple(edges.tolist()), tuple(lows.tolist()), tuple(highs.tolist()))
