"""Where a model goes wrong, in words and tables: by group, in its weak spots, and beside another model."""

import numpy as np
import pandas as pd

from ..evaluation import AMOUNTS, Breakdown, Outcomes
from ..evaluation.breakdown import FEWEST_COMPARED
from ..wording import category_text, quoted

MEASURE_TITLES = {
    "accuracy": "Accuracy",
    "false_positive_rate": "False positive rate",
    "recall": "Recall",
    "precision": "Precision",
    "actual_rate": "Actual rate",
    "flagged_rate": "Flagged",
    "mae": "MAE",
    "rmse": "RMSE",
    "r2": "R²",
    "bias": "Bias",
    "coverage": "Coverage",
}
_GAPS = {
    "accuracy": "in accuracy: the model is right on {high} of the {rows} where {first}, and on {low} where {second}",
    "false_positive_rate": "in the false positive rate: of the {rows} that are not {label}, {high} are flagged where "
    "{first}, and {low} where {second}",
    "recall": "in recall: of the {rows} that are {label}, {high} are found where {first}, and {low} where {second}",
    "precision": "in precision: of the {rows} flagged as {label}, {high} really are where {first}, and {low} where "
    "{second}",
    "mae": "in the typical error: {high} where {first}, and {low} where {second}",
    "bias": "in bias: estimate minus actual averages {high} where {first}, and {low} where {second}",
    "coverage": "in coverage: the ranges hold {high} of the actual values where {first}, and {low} where {second}",
}


def measure_text(outcomes: Outcomes, measure: str, value: float) -> str:
    """Return a rate in per cent, or an amount with its unit."""
    if not np.isfinite(value):
        return "undefined"
    if outcomes.unit_text and measure in AMOUNTS:
        return outcomes.unit_text(value, signed=measure == "bias")
    return f"{value:z.3f}".replace("-", "−") if measure == "r2" else f"{value:.1%}"


def interval_text(outcomes: Outcomes, measure: str, low: float, high: float) -> str:
    if not np.isfinite([low, high]).all():
        return "undefined"
    return f"{measure_text(outcomes, measure, low)} to {measure_text(outcomes, measure, high)}"


def gap_sentence(found: Breakdown, rows: str = "rows") -> str:
    """Name the largest gap between two groups that is beyond chance, or say that there is none."""
    column, gap = found.groups.column, found.gap
    if not found.n_tests:
        return f"No two groups by {column} have enough {rows} to compare: each needs {FEWEST_COMPARED}."
    if gap is None:
        return f"No gap between the groups by {column} is beyond chance."
    high, low = (
        measure_text(found.outcomes, gap.measure, found.table[gap.measure].iloc[group])
        for group in (gap.higher, gap.lower)
    )
    words = _GAPS[gap.measure].format(
        high=high,
        low=low,
        first=f"{column} is {found.groups.names[gap.higher]}",
        second=f"it is {found.groups.names[gap.lower]}",
        label=quoted(category_text(found.outcomes.positive)),
        rows=rows,
    )
    return f"The largest gap beyond chance is {words}."


def breakdown_texts(found: Breakdown) -> pd.DataFrame:
    """Return the table as it is read: a row a group, with its rows and cells such as `28.1% (25.0% to 31.4%)`."""

    def cell(measure: str, value: float, low: float, high: float) -> str:
        text = measure_text(found.outcomes, measure, value)
        return f"{text} ({interval_text(found.outcomes, measure, low, high)})" if np.isfinite(high) else text

    table = found.table
    columns = {
        MEASURE_TITLES[name]: [cell(name, *row) for row in table[[name, f"{name}_low", f"{name}_high"]].to_numpy()]
        for name in found.measures
    }
    return pd.DataFrame({"Rows": [f"{n_rows:,}" for n_rows in table["n_rows"]], **columns}, table.index)
