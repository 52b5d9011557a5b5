"""What a tree or a forest predicts over the plane of two columns, with the other columns held still."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array
from ..encoding import Column, DateColumn, Schema, as_frame
from ..errors import InputError
from ..models import FittedModel, Predictor
from ..targets import HasTarget, Quantity, Target
from ..trees import Tree, find_stops
from ..wording import category_text, quoted, require_name
from .thresholds import evenly_spaced

N_CELLS = 90  # along a numeric axis, before a tree's own thresholds are added
MOST_THRESHOLDS = 150
MOST_CATEGORIES = 30
MOST_POINTS = 600
MOST_READ = 20_000  # rows from which the axes and the held values are taken
MOST_GRID_VALUES = 5_000_000
MARGIN = 0.04
OUTLYING = 0.02
JITTER = 0.35


@dataclass(frozen=True, eq=False)
class MapAxis:
    """One column, cut into cells. Categories stand at 0, 1, 2 and so on, and their rows are scattered about them."""

    name: str
    edges: Array  # one more than there are cells
    values: Array  # the value that stands for each cell
    ticks: list[str] | None  # the categories' names; None for numbers
    points: Array  # where each plotted row lies; NaN if its number is missing


@dataclass(frozen=True, eq=False)
class DecisionMap(HasTarget):
    """Each grid has a row for each cell of `up`, and a column for each cell of `across`."""

    across: MapAxis
    up: MapAxis
    held: dict[str, Any]  # the value of each other column; None for a missing one
    target: Target
    predicted: Array  # a grid of classes' indices, or of estimates
    regions: Array  # a grid that is the same within a tree's node or, for a forest, within a predicted class
    marked: Array | None  # a grid of the cells that reach the current node
    labels: Array  # each plotted row's class index, or its value
    n_rows: int  # in the table, whether plotted or not

    @property
    def colour_range(self) -> tuple[float, float]:
        """For a number, the ends of a scale of colours that a few outlying rows cannot squash."""
        low, high = np.quantile(self.labels, [OUTLYING, 1 - OUTLYING])
        return float(low), float(high)


def map_columns(model: FittedModel) -> list[str]:
    """Return the columns that can be an axis, the most important first."""
    columns = model.schema.columns
    ranked = (columns[index] for index in np.argsort(-model.importances(), kind="stable"))
    return [column.name for column in ranked if _fits_an_axis(column)]


def decision_map(
    predictor: Predictor,
    X: Any,
    y: Any,
    columns: Sequence[str],
    *,
    node: int | None = None,
    n_opened: int | None = None,
) -> DecisionMap:
    """Return the model's answers over two columns, with these rows on them. Any rule gives a forest the same cells.

    Other columns are held at their median or commonest value. For a tree, `node` marks a node's region, and columns
    tested on the way there take their values from its rows, so that the region is on the map. With `n_opened`, only
    the nodes before that one have been split.
    """
    schema, target, table = predictor.schema, predictor.target, as_frame(X)
    _check(schema, columns)
    read = evenly_spaced(np.arange(len(table)), MOST_READ)
    frame = schema.select(table.iloc[read]).set_axis(schema.names, axis=1)
    labels = target.encode(np.asarray(y)[read], len(frame))
    plotted = evenly_spaced(np.flatnonzero(target.is_known(labels)), MOST_POINTS)

    tree = None if predictor.model.is_forest else predictor.model.tree
    by_name = dict(zip(schema.names, schema.columns, strict=True))
    n_cells = min(N_CELLS, int((MOST_GRID_VALUES / len(by_name)) ** 0.5))
    across, up = (
        _axis(by_name[name], frame[name], _thresholds(tree, name, node, n_cells), n_cells, plotted) for name in columns
    )
    held = {name: _typical(column, frame[name]) for name, column in by_name.items() if name not in columns}
    if tree is not None and node is not None:
        held |= _held_at(tree, node, frame, held)
    grid, shape = _grid(schema, across, up, held), (len(up.values), len(across.values))

    marked = None
    if tree is None:
        predicted = predictor.answers(grid)
        regions = np.zeros(len(grid), dtype=np.int64) if isinstance(target, Quantity) else predicted
    elif n_opened is None:
        regions, predicted = predictor.stops(grid), predictor.answers(grid)
    else:
        regions = _grown_so_far(tree, predictor.stops(grid), n_opened)
        predicted = tree.answers()[regions]
    if tree is not None and node is not None:
        marked = _passes(tree, node, regions).reshape(shape)
    return DecisionMap(
        across,
        up,
        held,
        target,
        predicted.reshape(shape),
        regions.reshape(shape),
        marked,
        labels[plotted],
        len(table),
    )


def _fits_an_axis(column: Column) -> bool:
    """A date does not: its weekday would change from cell to cell."""
    return (column.numeric or 0 < len(column.categories) <= MOST_CATEGORIES) and not isinstance(column, DateColumn)


def _check(schema: Schema, columns: Sequence[str]) -> None:
    if len(columns) != 2 or columns[0] == columns[1]:
        raise InputError("A decision map needs two different columns.")
    for name in columns:
        require_name(name, schema.names)
        if not _fits_an_axis(schema.columns[schema.names.index(name)]):
            raise InputError(f"{quoted(name)} cannot be an axis: it holds dates, or too many categories.")


def _thresholds(tree: Tree | None, name: str, node: int | None, n_cells: int) -> Array:
    """Return a tree's cuts of a column: those nearest the root, and all that bound the node or cut it."""
    if tree is None:
        return np.empty(0)
    splits = np.flatnonzero(tree.features == tree.schema.names.index(name))
    nearest = splits[: MOST_THRESHOLDS * n_cells // N_CELLS]
    return np.asarray(tree.thresholds[np.union1d(nearest, np.intersect1d(splits, tree.path(node or 0)))])


def _axis(column: Column, cells: pd.Series, thresholds: Array, n_cells: int, plotted: Array) -> MapAxis:
    read = column.read(cells)
    if not column.numeric:
        n_categories = len(column.categories)
        values = [*column.categories, None] if (read == n_categories).any() else list(column.categories)
        random = np.random.default_rng(list(column.name.encode(errors="replace")))  # the two axes must differ
        jitter = random.uniform(-JITTER, JITTER, len(plotted))
        points = np.where(read[plotted] < len(values), read[plotted] + jitter, np.nan)
        edges, ticks = np.arange(len(values) + 1) - 0.5, [category_text(value) for value in values]
        return MapAxis(column.name, edges, np.array(values, dtype=object), ticks, points)
    cuts = thresholds[np.isfinite(thresholds)]
    known = np.r_[read[~np.isnan(read)], cuts]
    low, high = (known.min(), known.max()) if len(known) else (0.0, 0.0)
    margin = (MARGIN * high - MARGIN * low) or max(0.5, abs(low) * MARGIN)
    edges = np.union1d(np.linspace(low - margin, high + margin, n_cells + 1), cuts)
    # A cell holds its upper edge, as the lower side of a split holds the threshold.
    middles = edges[:-1] / 2 + edges[1:] / 2
    return MapAxis(column.name, edges, np.where(middles > edges[:-1], middles, edges[1:]), None, read[plotted])


def _typical(column: Column, cells: pd.Series) -> Any:
    """Return a value that some row has: the lower median, or the commonest category."""
    read = column.read(cells)
    if not column.numeric:
        return column.category(int(np.bincount(read).argmax()))
    numbers = read[~np.isnan(read)]
    return column.values(np.quantile(numbers, [0.5], method="lower"))[0].item() if len(numbers) else None


def _held_at(tree: Tree, node: int, frame: pd.DataFrame, held: Iterable[str]) -> dict[str, Any]:
    """Return values that lead to a node, for the held columns that are tested on the way."""
    rows = frame[_passes(tree, node, find_stops(tree, frame))]
    sources = tree.schema.sources[tree.features[tree.path(node)[:-1]]]
    if rows.empty:
        return {}
    tested = {tree.schema.columns[index].name for index in sources}.intersection(held)
    return {column.name: _typical(column, rows[column.name]) for column in tree.schema.columns if column.name in tested}


def _grid(schema: Schema, across: MapAxis, up: MapAxis, held: dict[str, Any]) -> pd.DataFrame:
    n_cells = len(across.values) * len(up.values)
    columns: dict[str, Any] = {
        across.name: np.tile(across.values, len(up.values)),
        up.name: np.repeat(up.values, len(across.values)),
    }
    for column in schema.columns:
        if column.name in held:
            one = pd.Series([held[column.name]], dtype=None if column.numeric else "category")
            columns[column.name] = one.array.take(np.zeros(n_cells, dtype=int))
    grid = pd.DataFrame(columns)[schema.names]
    return grid if schema.named else grid.set_axis(range(grid.shape[1]), axis=1)


def _grown_so_far(tree: Tree, stops: Array, n_opened: int) -> Array:
    """Return each stop moved up to the nearest node that has appeared, which is one whose parent has been split."""
    stops = stops.astype(np.int64)
    while (is_hidden := tree.parents[stops] >= n_opened).any():
        stops[is_hidden] = tree.parents[stops[is_hidden]]
    return stops


def _passes(tree: Tree, node: int, stops: Array) -> Array:
    """Return whether each stop is the node or lies below it."""
    below = tree.preorder[stops] - tree.preorder[node]
    return np.asarray((below >= 0) & (below < tree.sizes[node]))
