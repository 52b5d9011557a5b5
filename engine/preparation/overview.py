"""A table's columns and classes at a glance."""

from collections.abc import Sequence

import pandas as pd

from ..explaining import information_gain
from ..reading import Table, distinct_counts, kinds_of
from .dataset import Dataset, Rows

MOST_GAIN_ROWS = 50_000


def column_overview(table: Table, dataset: Dataset, most_gains: int | None = None) -> pd.DataFrame:
    """One row a column: kind, distinct, missing, gain and left_out (a reason or "").

    Gain is measured on the training rows alone, so that choosing columns by it does not look at the test rows; and on
    a sample of them in a large table. Columns after the first `most_gains` are not measured.
    """
    y = dataset.training.y
    if len(y) > MOST_GAIN_ROWS:
        y = y.sample(MOST_GAIN_ROWS, random_state=0)
    training = table.frame[table.frame.columns.drop(dataset.target)[:most_gains]].loc[y.index]
    classes, _ = pd.factorize(y)
    gains = {name: information_gain(column, classes) for name, column in training.items()}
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
