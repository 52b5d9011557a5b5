"""A table's columns and target at a glance."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from ..arrays import Array
from ..explaining import information_gain
from ..explaining.gain import variance_reduction
from ..metrics import round_step
from ..reading import Table, distinct_counts, kinds_of
from ..targets import Quantity
from .dataset import Dataset, Rows

MOST_GAIN_ROWS = 50_000
MOST_BINS = 40
FAR = 3  # times the range of the middle 98% of the rows


def column_overview(table: Table, dataset: Dataset, most_gains: int | None = None) -> pd.DataFrame:
    """One row a column: kind, distinct, missing, gain and left_out (a reason or "").

    Gain is measured on the training rows alone, so that choosing columns by it does not look at the test rows; and on
    a sample of them in a large table. Columns after the first `most_gains` are not measured.
    It is in bits or, for a number, the per cent of its variance that one split removes.
    """
    y = dataset.training.y
    if len(y) > MOST_GAIN_ROWS:
        y = y.sample(MOST_GAIN_ROWS, random_state=0)
    training = table.frame[table.frame.columns.drop(dataset.target)[:most_gains]].loc[y.index]
    if dataset.classes:
        classes, _ = pd.factorize(y)
        gains = {name: information_gain(column, classes) for name, column in training.items()}
    else:
        gains = {name: 100 * variance_reduction(column, y) / (y.var(ddof=0) or 1) for name, column in training.items()}
    names = table.frame.columns
    return pd.DataFrame(
        {
            "kind": kinds_of(table.frame),
            "distinct": distinct_counts(table.frame),
            "missing": table.frame.isna().sum(),
            "gain": pd.Series(gains, names, float),
            "left_out": [table.left_out.get(name, "") for name in names],
        },
        index=names,
    )


def class_balance(parts: Sequence[Rows], classes: Sequence) -> pd.DataFrame:
    """How many rows each class has (down) in each named set of rows (across)."""
    counts = {rows.name: rows.y.value_counts().to_dict() for rows in parts}
    return pd.DataFrame(
        {name: [sizes.get(label, 0) for label in classes] for name, sizes in counts.items()}, list(classes)
    )


@dataclass(frozen=True, eq=False)
class Histogram:
    """A numeric target in all of a dataset's rows. A few far outside the rest are in no bin, or they would hide it."""

    quantity: Quantity
    median: float
    centres: Array
    width: float  # of a bin; 0 if each holds one whole number
    counts: Array
    n_outside: int

    @classmethod
    def of(cls, dataset: Dataset) -> Self:
        values = np.concatenate([rows.y.to_numpy(float) for rows in dataset.parts])
        low, high = np.quantile(values, [0.01, 0.99], method="nearest")
        reach = FAR * (high - low) or np.inf
        near = values[(low - reach <= values) & (values <= high + reach)]
        is_whole = bool((near % 1 == 0).all())
        width = max(round_step(np.ptp(near) / min(MOST_BINS, len(near)) or 1.0), float(is_whole))
        bins = np.floor(near / width + 0.5)
        counts = np.bincount((bins - bins.min()).astype(int))
        return cls(
            Quantity.of(values).of_column(dataset.target, dataset.reading.unit_of(dataset.target)),
            float(np.median(values)),
            width * (bins.min() + np.arange(len(counts))),
            0.0 if is_whole and width == 1 else width,
            counts,
            len(values) - len(near),
        )
