"""The columns that drive a model's answers over many rows, and the direction in which each does."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import TIE, Array
from ..encoding import Column, DateColumn
from ..models import FittedModel, Predictor
from ..threads import Progress
from .contributions import explain_class, greatest_first
from .importance import Importance

_FEWEST_ROWS, _MOST_ROWS = 128, 1_000
_MOST_VISITS = 1_000_000_000  # rows times nodes
_STEADY = 0.5  # the correlation of a number's rank with its contribution, from which a direction is named
_LEAST_SHARE = 0.01  # a rarer category is not named


@dataclass(frozen=True)
class Driver:
    """A column's mean contribution to a class, up or down, and which of its values raise the class's share."""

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


def _driver(column: Column, cells: pd.Series, contributions: Array) -> Driver:
    size, read = float(np.abs(contributions).mean()), column.read(cells)
    if column.numeric:
        # Were the contributions ranked too, the many tiny ones of a mostly zero column would drown the great ones.
        pairs = pd.DataFrame({"rank": pd.Series(read).rank().to_numpy(), "contribution": contributions})
        correlation = pairs.corr().iloc[0, 1]
        trend, is_date = int(correlation >= _STEADY) - int(correlation <= -_STEADY), isinstance(column, DateColumn)
        if not trend and (part := _telling_part(column, cells, contributions)):
            return replace(_driver(part, cells, contributions), name=column.name)
        return Driver(column.name, size, trend, is_date=is_date)
    by_code = pd.Series(contributions).groupby(read).agg(["mean", "size"])
    means = by_code["mean"][(by_code.index <= len(column.categories)) & (by_code["size"] >= _LEAST_SHARE * len(read))]
    if not means.max() > 0 > means.min():
        return Driver(column.name, size)
    return Driver(column.name, size, extremes=(column.category(means.idxmax()), column.category(means.idxmin())))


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
    """Return the first of the columns that are shown to help, in `ranked`'s order, and how each moves a class.

    Where no held-out rows can rank them, they are the columns that contribute most, whether or not that helps.
    """
    why, schema = explain_class(predictor, X, index, progress), predictor.schema
    values = why.values[..., 0]
    if ranked is None:
        sizes = np.abs(values).mean(axis=0)
        columns = [column for column in greatest_first(sizes)[:most] if sizes[column] > TIE]
    else:
        columns = list(map(schema.index, ranked.table.index[ranked.helps][:most]))
    return [_driver(schema.columns[each], why.data.iloc[:, each], values[:, each]) for each in columns]
