"""A model's measures group by group, and the largest gap between two groups that is beyond chance."""

from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Array
from ..errors import InputError
from ..metrics import (
    grouped_means_differ_p,
    mean_with_interval,
    means_differ_p,
    rate_with_interval,
    rates_differ_p,
)
from ..reading import ReadingSettings
from .groups import Groups, group_rows
from .outcomes import Outcomes
from .significance import beyond_chance

AMOUNTS = ("mae", "rmse", "bias")  # in the target's units. Every other measure is a rate
# The others describe the groups rather than the model's errors, or repeat one of these.
COMPARED = ("false_positive_rate", "recall", "precision", "accuracy", "mae", "bias", "coverage")
FEWEST_COMPARED = 20  # rows behind a figure


@dataclass(frozen=True)
class Gap:
    """A measure, and the indices of the groups in which it is `higher` and `lower`."""

    measure: str
    higher: int
    lower: int


@dataclass(frozen=True, eq=False)
class Breakdown:
    """`table` has a row a group: n_rows, and each measure with its 95% interval, as in recall_low and recall_high."""

    outcomes: Outcomes
    groups: Groups
    table: pd.DataFrame
    gap: Gap | None
    n_tests: int  # 0 if no two groups have enough rows to be compared

    @property
    def measures(self) -> list[str]:
        return list(self.outcomes.measures)


def breakdown(outcomes: Outcomes, by: Any, reading: ReadingSettings | None = None) -> Breakdown:
    """`by` has a value for each row, matched by position."""
    groups = group_rows(by, reading)
    if len(groups.codes) != len(outcomes):
        raise InputError(f"There are {len(outcomes):,} rows, but {len(groups.codes):,} values to group them by.")
    members = [groups.rows_in(group) for group in range(len(groups.names))]
    table = pd.DataFrame({"n_rows": list(map(len, members))}, pd.Index(groups.names, name=groups.column))
    p_values: dict[Gap, float] = {}
    subjects = outcomes.groups
    for name, column in outcomes.measures.items():
        values, measure = column.to_numpy(), str(name)
        samples = [rows[~np.isnan(values[rows])] for rows in members]
        table[[measure, f"{measure}_low", f"{measure}_high"]] = [
            _with_interval(measure, values[rows], None if subjects is None else subjects[rows]) for rows in samples
        ]
        if measure in COMPARED:
            p_values |= _gaps(measure, values, samples, subjects)

    def size(gap: Gap) -> float:
        """An amount is measured against the overall error, so that it can be ranked among rates."""
        figures = table[gap.measure].to_numpy()
        return float(figures[gap.higher] - figures[gap.lower]) / (
            outcomes.misses.mean() if gap.measure in AMOUNTS else 1
        )

    clear = [gap for gap, is_clear in zip(p_values, beyond_chance(p_values.values()), strict=True) if is_clear]
    return Breakdown(outcomes, groups, table, max(clear, key=size, default=None), len(p_values))


def _with_interval(measure: str, values: Array, subjects: Array | None) -> tuple[float, ...]:
    if not len(values):
        return np.nan, np.nan, np.nan
    if measure not in AMOUNTS:
        return rate_with_interval(values, subjects)
    figures = mean_with_interval(values, subjects, -np.inf if measure == "bias" else 0)
    return tuple(np.sqrt(figures)) if measure == "rmse" else figures


def _gaps(measure: str, values: Array, samples: list[Array], subjects: Array | None) -> dict[Gap, float]:
    """Return the p-value of the gap between each two groups that have enough rows. `samples` are their positions."""

    def test(first: Array, second: Array) -> float:
        p_value = (means_differ_p if measure in AMOUNTS else rates_differ_p)(values[first], values[second])
        if subjects is None:
            return p_value
        both = np.r_[first, second]
        return max(p_value, grouped_means_differ_p(values[both], np.arange(len(both)) < len(first), subjects[both]))

    large = [group for group, rows in enumerate(samples) if len(rows) >= FEWEST_COMPARED]
    large.sort(key=lambda group: -values[samples[group]].mean())
    return {Gap(measure, high, low): test(samples[high], samples[low]) for high, low in combinations(large, 2)}
