"""One lever pulled for a whole group of rows, and what the model then expects of them."""

import math
from dataclasses import dataclass, replace
from typing import Any, Literal, Self, TypeAlias, get_args

import numpy as np
import pandas as pd

from ...arguments import check_number
from ...arrays import Array
from ...display import Displayable, Displayed
from ...encoding import Column, NumberColumn, Schema
from ...errors import InputError
from ...models import Predictor, map_blocks
from ...threads import Progress
from ...trees import Block
from ...trees.routing import as_cells
from ...wording import category_text, counted, listed, named, quoted, require_name
from ..effects import common_categories

Change: TypeAlias = Literal["to", "at_least", "at_most", "by"]
CHANGES: tuple[Change, ...] = get_args(Change)
NO_PROOF = "This is what the model expects, and no proof of cause."


@dataclass(frozen=True)
class Lever:
    """A change to one column. `value` is as `Column.typed` gives it; with "by" it is a share, so 0.1 adds 10%.

    where: a categorical column and one of its categories, if only those rows are the group.
    """

    column: str
    change: Change
    value: float | str
    where: tuple[str, str] | None = None

    @classmethod
    def of(cls, column: Column, **changes: Any) -> Self:
        """Return the lever for keywords named as in CHANGES, of which all but one are None."""
        given = [change for change in CHANGES if changes.get(change) is not None]
        if len(given) != 1:
            raise InputError(f"Give just one of {listed(CHANGES)}.")
        value = changes[given[0]]
        is_number = isinstance(column, NumberColumn) or given[0] == "by"
        return cls(column.name, given[0], check_number(given[0], value, -math.inf) if is_number else str(value))

    def fits(self, schema: Schema) -> bool:
        """Whether a model with these columns can take it. It may have been chosen for another."""
        try:
            for each in [self, *([Lever(self.where[0], "to", self.where[1])] if self.where else [])]:
                _pulled(schema.columns[schema.index(each.column)], np.empty(0, np.int64), each)
        except InputError:
            return False
        return True


def changes_for(column: Column) -> tuple[Change, ...]:
    return CHANGES if isinstance(column, NumberColumn) else CHANGES[:3] if column.numeric else CHANGES[:1]


@dataclass(frozen=True, eq=False, repr=False)
class LeverEffect(Displayed):
    """`before` and `after` are means over the group: of each class's share, or of the estimate."""

    lever: Lever
    before: pd.Series
    after: pd.Series
    n_rows: int
    n_changed: int
    n_tied: int  # rows that were left as they are, because the change would break a tie
    tied_to: list[str]

    def _parts(self) -> list[Displayable]:
        tied = f", and ties to {named(self.tied_to)} hold {self.n_tied:,} back" if self.n_tied else ""
        table = pd.DataFrame({"before": self.before, "after": self.after})
        return [f"Means over {counted(self.n_rows, 'row')}: {self.n_changed:,} change{tied}. {NO_PROOF}", table]


def _cell(column: Column, value: float | str) -> Array:
    """Return a value as a block holds it, in an array of one."""
    cell = as_cells(column, [value]) if column.takes(value) else np.array([np.nan]).view(np.int64)
    if not column.numeric and cell[0] >= len(column.categories):
        require_name(str(value), list(map(category_text, column.categories)), f"category of {quoted(column.name)}")
    if column.numeric and np.isnan(cell.view(np.float64)[0]):
        raise InputError(f"{quoted(column.name)} holds {column.kind}s, and {quoted(value)} is none.")
    return cell


def _pulled(column: Column, cells: Array, lever: Lever) -> Array:
    """Return a column's cells under a lever. A missing number stays missing, unless it is set outright."""
    if lever.change not in changes_for(column):
        raise InputError(f"{quoted(column.name)} is a {column.kind}, so it takes only {listed(changes_for(column))}.")
    cell = _cell(column, lever.value)
    if lever.change == "to":
        return np.broadcast_to(cell, cells.shape)
    numbers = cells.view(np.float64)
    if lever.change == "by":
        moved = numbers + np.abs(numbers) * float(lever.value)
    else:
        moved = (np.maximum if lever.change == "at_least" else np.minimum)(numbers, cell.view(np.float64))
    return np.where(np.isnan(numbers), cells, moved.view(np.int64))


def _members(predictor: Predictor, frame: pd.DataFrame, where: tuple[str, str] | None) -> pd.DataFrame:
    if where is None:
        return frame
    index = predictor.schema.index(where[0])
    column = predictor.schema.columns[index]
    return frame[as_cells(column, frame.iloc[:, index]) == _cell(column, where[1])]


def lever_effect(predictor: Predictor, X: Any, lever: Lever, progress: Progress | None = None) -> LeverEffect:
    schema, index = predictor.schema, predictor.schema.index(lever.column)
    column, frame = schema.columns[index], _members(predictor, predictor.select(X), lever.where)
    if not len(frame):
        raise InputError("There are no rows in this group.")
    ties = schema.ties.among((schema.ties.columns == index).any(axis=1))

    def add_up(_: slice, block: Block) -> tuple[Any, ...]:
        cells = block.cells.copy()
        cells[:, index] = _pulled(column, block.cells[:, index], lever)
        broken = ties.broken(cells) & ~ties.broken(block.cells)
        is_tied = broken.any(axis=1)
        cells[is_tied] = block.cells[is_tied]
        both = block, replace(block, cells=cells)
        sums = [predictor.target.shown_outputs(predictor.totals(each)).sum(axis=0) for each in both]
        return *sums, np.count_nonzero(cells[:, index] != block.cells[:, index]), is_tied.sum(), broken.sum(axis=0)

    blocks = map_blocks([predictor], predictor.read(frame), add_up, progress)
    before, after, n_changed, n_tied, by_tie = (np.sum(each, axis=0) for each in zip(*blocks, strict=True))
    before, after = (pd.Series(each / len(frame), predictor.target.output_labels) for each in (before, after))
    tied_to = [schema.names[each] for each in np.setdiff1d(ties.columns[by_tie > 0], index)]
    return LeverEffect(lever, before, after, len(frame), int(n_changed), int(n_tied), tied_to)


def suggest_lever(predictor: Predictor, X: Any, name: str, index: int, progress: Progress | None = None) -> Lever:
    """Return the change to a column that most lowers the share of the class at `index`, or most raises an estimate.

    Each common category is tried, or the median as a floor and as a ceiling. The column must have some value.
    """
    position = predictor.schema.index(name)
    column, cells = predictor.schema.columns[position], predictor.select(X).iloc[:, position]
    if column.numeric:
        [median] = pd.Index(column.values(np.array([np.nanquantile(column.read(cells), 0.5, method="nearest")])))
        levers = [Lever(column.name, change, column.typed(median)) for change in CHANGES[1:3]]
    else:
        levers = [Lever(column.name, "to", column.typed(each)) for each in common_categories(column, cells).index]
    sign, effects = predictor.target.lever_sign, []
    for lever in levers:
        effects.append(lever_effect(predictor, X, lever))
        if progress:
            progress(len(effects), len(levers))
    return min(effects, key=lambda each: (not each.n_changed, -sign * each.after.iloc[index])).lever
