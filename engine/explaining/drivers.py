"""The columns that drive a model's answers over many rows, and the direction in which each does."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import TIE, Array
from ..encoding import Column, DateColumn
from ..models import FittedModel, Predictor
from ..threads import Progress
from .contributions import explain_output, greatest_first
from .effects import common_categories, effect, values_to_try
from .importance import Importance

_FEWEST_ROWS, _MOST_ROWS = 128, 1_000
_MOST_VISITS = 1_000_000_000  # rows times nodes
_STEADY = 0.5  # the correlation of a number's rank with its contribution, from which a direction is named
_CURVE_POINTS = 8


@dataclass(frozen=True)
class Driver:
    """A column's mean contribution to an output, up or down, and which of its values raise that."""

    name: str
    size: float
    trend: int = 0  # of a numeric column: 1 if higher numbers raise it, -1 if they lower it, 0 if neither
    extremes: tuple[Any, ...] = ()  # the categories, months or weekdays that raise it most and lower it most
    is_date: bool = False


def sample_rows(model: FittedModel, X: pd.DataFrame) -> pd.DataFrame:
    """Return the rows, or a seeded sample of them that this model can explain in seconds."""
    n_nodes = sum(map(len, model.trees))
    most = min(max(_MOST_VISITS // n_nodes, _FEWEST_ROWS), _MOST_ROWS)
    return X if len(X) <= most else X.sample(most, random_state=0)


def _driver(predictor: Predictor, X: pd.DataFrame, position: int, index: int, contributions: Array) -> Driver:
    """A direction is named only as the column's effect shows it, since the two are read side by side."""
    column, cells, size = predictor.schema.columns[position], X.iloc[:, position], float(np.abs(contributions).mean())

    def effect_at(values: pd.Index) -> pd.Series:
        return effect(predictor, X, column.name, values=values.tolist()).iloc[:, index]

    if not column.numeric:
        effects = effect_at(common_categories(column, cells).index)
        return Driver(column.name, size, extremes=_extremes(effects, predictor))
    # Were the contributions ranked too, the many tiny ones of a mostly zero column would drown the great ones.
    pairs = pd.DataFrame({"rank": pd.Series(column.read(cells)).rank().to_numpy(), "contribution": contributions})
    correlation = (pairs / [1, size or 1]).corr().iloc[0, 1]
    if trend := int(correlation >= _STEADY) - int(correlation <= -_STEADY):
        grid = values_to_try(column, cells)
        curve = effect_at(grid[np.unique(np.linspace(0, len(grid) - 1, _CURVE_POINTS).astype(int))]).to_numpy()
        trend *= trend * (curve - curve.mean()) @ np.arange(len(curve)) > 0
    if not trend and (part := _telling_part(column, cells, contributions)):
        means = pd.Series(contributions).groupby(part.read(cells)).mean()
        means = means[means.index < len(part.categories)].rename(part.category)
        return Driver(column.name, size, extremes=_extremes(means, predictor))
    return Driver(column.name, size, int(trend), is_date=isinstance(column, DateColumn))


def _extremes(values: pd.Series, predictor: Predictor) -> tuple[Any, ...]:
    """Return the first and the last of some labelled values, as a chart that sorts them downwards has them."""
    ordered = values.sort_values(ascending=False, kind="stable")
    differ = values.max() - values.min() > TIE * predictor.target.span
    return tuple(ordered.index[[0, -1]].tolist()) if differ else ()


def _telling_part(column: Column, cells: pd.Series, contributions: Array) -> Column | None:
    """Return a date's month or weekday, whichever accounts for more of its contributions, if that is enough."""
    spreads = {
        part: pd.Series(contributions).groupby(part.read(cells)).transform("mean").std(ddof=0)
        for part in column.parts
        if not part.numeric
    }
    best = max(spreads, key=spreads.__getitem__, default=None)
    return best if best and spreads[best] >= _STEADY * contributions.std() else None


def find_drivers(
    predictor: Predictor, X: Any, index: int, ranked: Importance | None, most: int, progress: Progress | None = None
) -> list[Driver]:
    """Return the first of the columns that are shown to help, in `ranked`'s order, and how each moves an output.

    Where no held-out rows can rank them, they are the columns that contribute most, whether or not that helps.
    """
    frame, schema = predictor.select(X), predictor.schema
    values, _ = explain_output(predictor, frame, index, progress)
    if ranked is None:
        sizes = np.abs(values).mean(axis=0)
        columns = [column for column in greatest_first(sizes)[:most] if sizes[column] > TIE * predictor.target.span]
    else:
        columns = list(map(schema.index, ranked.table.index[ranked.helps][:most]))
    return [_driver(predictor, frame, each, index, values[:, each]) for each in columns]
