"""A column's effect: the partial dependence of the class shares, or of the estimate, on it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array
from ..encoding import Column
from ..errors import InputError
from ..models import Predictor, map_blocks
from ..threads import Progress
from ..trees import Block
from ..trees.routing import as_cells
from ..wording import quoted

MOST_QUANTILES = 50
MOST_CATEGORIES = 15
_LEAST_SHARE = 0.01


def values_to_try(column: Column, cells: pd.Series) -> pd.Index:
    """Return each category, or each number that the rows hold, or quantiles of them if they are many.

    Where rows pile up on a few numbers, as on zero, quantiles of the distinct numbers fill up the grid.
    """
    if not column.numeric:
        return pd.Index(column.categories)
    numbers = column.read(cells)
    numbers = numbers[~np.isnan(numbers)]
    if not len(numbers):
        raise InputError(f"Column {quoted(column.name)} is missing in every row, so it has no values to try.")
    distinct = np.unique(numbers)
    if len(distinct) > MOST_QUANTILES:
        by_rows = _quantiles(numbers, MOST_QUANTILES)
        distinct = np.union1d(by_rows, _quantiles(np.setdiff1d(distinct, by_rows), MOST_QUANTILES - len(by_rows)))
    values = column.values(distinct)
    return pd.Index(values.astype(np.int64) if cells.dtype.kind == "i" else values)


def _quantiles(numbers: Array, count: int) -> Array:
    return np.unique(np.quantile(numbers, np.linspace(0, 1, count), method="nearest"))


def common_categories(column: Column, cells: pd.Series, most: int = MOST_CATEGORIES) -> pd.Series:
    """Return how many of the cells hold each of a column's common categories, commonest first. Two at least are."""
    categories = column.categories
    counts = np.bincount(column.read(cells), minlength=len(categories))[: len(categories)]
    n_common = np.clip(np.count_nonzero(counts >= _LEAST_SHARE * len(cells)), 2, most)
    return pd.Series(counts, pd.Index(categories)).sort_values(ascending=False, kind="stable").head(n_common)


def effect(
    predictor: Predictor, X: Any, column: Any, progress: Progress | None = None, values: Sequence[Any] | None = None
) -> pd.DataFrame:
    """Return values by outputs: the rows' mean class shares or estimate, with the column set to each value."""
    index, frame = predictor.schema.index(column), predictor.select(X)
    if not len(frame):
        raise InputError("There are no rows to measure an effect on.")
    described = predictor.schema.columns[index]
    tried = values_to_try(described, frame.iloc[:, index]) if values is None else pd.Index(values)
    cells, done = as_cells(described, tried), []
    tests_it = np.array([index in tree.columns_tested for tree in predictor.model.trees])
    testing, others = predictor.of_trees(tests_it), predictor.of_trees(~tests_it)

    def add_up(_: slice, block: Block) -> Array:
        sums, unmoved = np.zeros((len(cells), len(predictor.target))), others.totals(block)
        changed = replace(block, cells=block.cells.copy())
        for cell, total in zip(cells, sums, strict=True):
            changed.cells[:, index] = cell
            total += predictor.target.shown_outputs(unmoved + testing.totals(changed)).sum(axis=0)
            done.append(len(block))
            if progress:
                progress(sum(done) // len(cells), len(frame))
        return sums

    totals = np.sum(map_blocks([predictor], predictor.read(frame), add_up), axis=0)
    return pd.DataFrame(totals / len(frame), tried.rename(described.name), predictor.target.output_labels)
