"""A table's columns and classes at a glance."""

import pandas as pd

from ..explaining import entropy, information_gain
from ..reading import Table, distinct_counts, kind_of, kinds_of
from .dataset import Dataset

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
    gains = {name: information_gain(column, y) for name, column in training.items()}
    enough = GIVEAWAY_SHARE * entropy(y)
    giveaways = [name for name, column in training.items() if _gives_away(column, y, enough)]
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


def class_balance(dataset: Dataset) -> pd.DataFrame:
    """How many rows each class has (down) among the training, validation and test rows (across)."""
    parts = filter(None, (dataset.training, dataset.validation, dataset.test))
    counts = {rows.name: rows.y.value_counts().to_dict() for rows in parts}
    return pd.DataFrame(
        {name: [sizes.get(label, 0) for label in dataset.classes] for name, sizes in counts.items()},
        list(dataset.classes),
    )


def _gives_away(column: pd.Series, y: pd.Series, enough_gain: float) -> bool:
    """Whether the column alone tells the class. An identifier seems to, but only because no value comes twice."""
    if column.nunique() * FEWEST_ROWS_A_VALUE <= len(y):
        return information_gain(column.astype("category"), y) >= enough_gain
    if kind_of(column) == "categorical" or column.count() < max(len(y) / 2, FEWEST_ROWS_A_VALUE * y.nunique()):
        return False
    spans = column.groupby(y, observed=True).agg(["min", "max"]).dropna().sort_values("min")
    return len(spans) > 1 and bool((spans["min"].to_numpy()[1:] > spans["max"].to_numpy()[:-1]).all())
