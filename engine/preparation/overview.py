"""A table's columns and classes at a glance."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..explaining import entropy, information_gain
from ..reading import Table, distinct_counts, kind_of, kinds_of
from .dataset import Dataset, Rows

MOST_GAIN_ROWS = 50_000
GIVEAWAY_SHARE = 0.98
FEWEST_ROWS_A_VALUE = 3


def column_overview(table: Table, dataset: Dataset, most_gains: int | None = None) -> pd.DataFrame:
    """One row a column: kind, distinct, missing, gain, left_out (a reason or "") and gives_away.

    Gain is measured on the training rows alone, so that choosing columns by it does not look at the test rows; and on
    a sample of them in a large table. Columns after the first `most_gains` are not measured.
    """
    y = dataset.training.y
    if len(y) > MOST_GAIN_ROWS:
        y = y.sample(MOST_GAIN_ROWS, random_state=0)
    training = table.frame[table.frame.columns.drop(dataset.target)[:most_gains]].loc[y.index]
    classes, _ = pd.factorize(y)
    gains = {name: information_gain(column, classes) for name, column in training.items()}
    enough = GIVEAWAY_SHARE * entropy(y)
    giveaways = [name for name, column in training.items() if _gives_away(column, classes, enough)]
    names = table.frame.columns
    return pd.DataFrame(
        {
            "kind": kinds_of(table.frame),
            "distinct": distinct_counts(table.frame),
            "missing": table.frame.isna().sum(),
            "gain": pd.Series(gains, names, float),
            "left_out": [table.left_out.get(name, "") for name in names],
            "gives_away": names.isin(giveaways),
        },
        index=names,
    )


def class_balance(parts: Sequence[Rows], classes: Sequence) -> pd.DataFrame:
    """How many rows each class has (down) in each named set of rows (across)."""
    counts = {rows.name: rows.y.value_counts().to_dict() for rows in parts}
    return pd.DataFrame(
        {name: [sizes.get(label, 0) for label in classes] for name, sizes in counts.items()}, list(classes)
    )


def _gives_away(column: pd.Series, classes: np.ndarray, enough_gain: float) -> bool:
    """Whether the column alone tells the class. An identifier seems to, but only because no value comes twice."""
    if kind_of(column) == "date":
        column = (column - column.min()).dt.total_seconds()
    if column.nunique() * FEWEST_ROWS_A_VALUE <= len(classes):
        return information_gain(column.astype("category"), classes) >= enough_gain
    if kind_of(column) == "categorical":
        return False
    values = column.to_numpy(float)
    present = ~np.isnan(values)
    if present.sum() < max(len(classes) / 2, FEWEST_ROWS_A_VALUE * (classes.max() + 1)):
        return False
    # In order of value, each class must be one run, and no value may lie on both sides of a change of class.
    order = np.argsort(values[present])
    values, classes = values[present][order], classes[present][order]
    changes = np.flatnonzero(np.diff(classes))
    return 0 < len(changes) == len(np.unique(classes)) - 1 and bool((values[changes] < values[changes + 1]).all())
