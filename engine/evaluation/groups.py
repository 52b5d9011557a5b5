"""Some rows in a few named groups, by the values of any column, and what really happened in each group."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array
from ..display import readable
from ..encoding import Column
from ..encoding.schema import learn_column
from ..errors import InputError
from ..explaining import common_categories
from ..models import Predictor
from ..reading import ReadingSettings
from ..wording import MISSING, category_text, counted

MOST_CATEGORIES = 12  # past these, the rarest share a group
MOST_NUMBERS = 8  # past these, numbers and dates fall into bands
N_BANDS = 4
FEWEST_DIGITS = 4  # of a band's ends, if that keeps them apart
UNNAMED = "group"


@dataclass(frozen=True, eq=False)
class Groups:
    """`codes` has each row's index into `names`. No group is empty."""

    column: str
    names: list[str]
    codes: Array

    def rows_in(self, group: int) -> Array:
        return np.flatnonzero(self.codes == group)


def group_rows(values: Any, reading: ReadingSettings | None = None, n_bands: int = N_BANDS) -> Groups:
    """Return categories with the commonest first, or numbers and dates in order; then any missing values.

    `reading` gives the column its unit.
    """
    if np.ndim(values) != 1:
        raise InputError("The groups must be one column, with a value for each row.")
    values = pd.Series(values)
    column = learn_column(UNNAMED if values.name is None else str(values.name), values)
    cells = column.read(values)
    is_known = ~column.is_missing(cells)
    if column.numeric:
        known_codes, names = _bands(replace(column, reading=reading or column.reading), cells[is_known], n_bands)
    else:
        known_codes, names = _categories(column, cells[is_known])
    codes = np.full(len(values), len(names))
    codes[is_known] = known_codes
    return Groups(column.name, names if is_known.all() else [*names, MISSING], codes)


def _categories(column: Column, cells: Array) -> tuple[Array, list[str]]:
    distinct, codes, counts = np.unique(cells, return_inverse=True, return_counts=True)
    order = np.argsort(-counts, kind="stable")
    n_named = len(order) if len(order) <= MOST_CATEGORIES else MOST_CATEGORIES - 1
    names = [category_text(column.category(code)) for code in distinct[order[:n_named]].tolist()]
    if n_others := len(order) - n_named:
        names.append(f"({counted(n_others, 'other')})")
    return np.minimum(np.argsort(order), n_named)[codes], names


def _bands(column: Column, cells: Array, n_bands: int) -> tuple[Array, list[str]]:
    """Each band has about as many rows, and is named by the least and the greatest value in it."""
    tops = np.unique(cells)
    if len(tops) > MOST_NUMBERS:
        cuts = np.quantile(cells, np.arange(1, n_bands + 1) / n_bands, method="lower")
        # A value that fills a band alone, as 0 often does, must not take the values below it along.
        piled = cuts[:-1][cuts[:-1] == cuts[1:]]
        tops = np.union1d(cuts, tops[np.maximum(np.searchsorted(tops, piled) - 1, 0)])
    codes = np.searchsorted(tops, cells)

    bottoms = np.array([cells[codes == band].min() for band in range(len(tops))])
    ends = pd.Series(column.values(np.r_[bottoms, tops])).tolist()
    short = [readable(end, FEWEST_DIGITS) for end in ends]
    texts = list(map(column.cell_text, short if len(set(short)) == len(set(ends)) else map(readable, ends)))
    pairs = zip(texts[: len(tops)], texts[len(tops) :], strict=True)
    return codes, [low if low == high else f"{low} to {high}" for low, high in pairs]


def observed(
    predictor: Predictor, X: Any, y: Any, column: str, index: int, n_bands: int = N_BANDS, groups: Array | None = None
) -> pd.DataFrame:
    """Return a row for each common category, or each band of numbers or dates, indexed by its name.

    `mean` is the rate of the class at `index`, or the mean of a numeric target, and `low` to `high` its 95% interval.
    `value` is the category, or the band's median. Rows with no value in the column are left out.
    `groups` has a code a row, if rows may repeat a subject.
    """
    schema, target, position = predictor.schema, predictor.target, predictor.schema.index(column)
    described, given = schema.columns[position], predictor.select(X).iloc[:, position]
    cells, actual = described.read(given), target.encode_scored(y, len(given))
    if described.numeric:
        is_known = ~np.isnan(cells)
        cells, actual, groups = cells[is_known], actual[is_known], None if groups is None else groups[is_known]
        bands = group_rows(pd.Series(described.values(cells), name=described.name), schema.reading, n_bands)
        names, members = bands.names, list(map(bands.rows_in, range(len(bands.names))))
        values = described.values(np.array([np.quantile(cells[rows], 0.5, method="lower") for rows in members]))
    else:
        counts = common_categories(described, given, len(described.categories))
        values = counts.index[counts > 0].to_numpy(object)
        names = list(map(category_text, values))
        members = [np.flatnonzero(cells == described.categories.index(each)) for each in values]
    figures = [
        (len(rows), *target.observed(actual[rows], index, None if groups is None else groups[rows])) for rows in members
    ]
    table = pd.DataFrame(figures, pd.Index(names, name=described.name), ["n_rows", "mean", "low", "high"])
    return table.assign(value=values)
