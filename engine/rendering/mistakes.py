"""Where a model goes wrong, in words and tables: by group, in its weak spots, and beside another model."""

import numpy as np
import pandas as pd

from ..evaluation import AMOUNTS, Breakdown, Outcomes, WeakSpots
from ..evaluation.breakdown import FEWEST_COMPARED
from ..evaluation.weak_spots import FEWEST_TO_SEARCH
from ..metrics import Residuals
from ..wording import category_text, quoted
from .rules import rule_text
from .words import WORDS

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


def heading(name: str) -> str:
    """A metric's name as a person writes it."""
    if name in MEASURE_TITLES:
        return MEASURE_TITLES[name]
    return name.upper() if len(name) <= 3 else name.replace("_", " ").capitalize().replace("f1", "F1")


def measure_text(outcomes: Outcomes, measure: str, value: float) -> str:
    """Return a rate in per cent, or an amount with its unit."""
    if not np.isfinite(value):
        return "undefined"
    if outcomes.quantity and measure in AMOUNTS:
        return outcomes.quantity.text(value, signed=measure == "bias")
    return f"{value:z.3f}".replace("-", "−") if measure == "r2" else f"{value:.1%}"


def interval_text(outcomes: Outcomes, measure: str, low: float, high: float) -> str:
    if not np.isfinite([low, high]).all():
        return "undefined"
    return f"{measure_text(outcomes, measure, low)} to {measure_text(outcomes, measure, high)}"


def measure_texts(outcomes: Outcomes, residuals: Residuals) -> pd.DataFrame:
    """Return a row for each of a number's defined measures, with its interval and what the mean would score."""
    baseline = residuals.baseline.figures()
    rows = {
        MEASURE_TITLES[name]: [
            measure_text(outcomes, name, value),
            interval_text(outcomes, name, low, high),
            "" if name == "coverage" else measure_text(outcomes, name, baseline[name]),
        ]
        for name, value, low, high in residuals.intervals().dropna(subset="value").itertuples()
    }
    return pd.DataFrame.from_dict(rows, "index", columns=["Measured", "95% interval", "Always the mean"])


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


def weak_spot_table(found: WeakSpots) -> pd.DataFrame:
    """Return the spots' table with each one's `rule` first."""
    rules = [rule_text(found.tree, leaf) for leaf in found.table.index] if found.tree else []
    return found.table.assign(rule=pd.array(rules, "str"))[["rule", *found.table]]


def weak_spot_sentences(found: WeakSpots, rows: str = "rows") -> list[str]:
    """Return a sentence for each spot, the worst first; or one that says why there is none."""
    outcomes = found.outcomes
    if len(outcomes) < FEWEST_TO_SEARCH:
        return [f"Looking for weak spots takes at least {FEWEST_TO_SEARCH} {rows}, and there are {len(outcomes)}."]
    if found.table.empty:
        return [f"No weak spot was confirmed: no simple rule picks out {rows} on which the model does clearly worse."]
    overall = miss_text(outcomes, outcomes.misses.mean())
    how = WORDS[outcomes.kind].misses_on
    return [
        f"Where {rule}, the model {how.format(miss_text(outcomes, miss))} {n_rows:,} {rows}, against {overall} overall."
        for rule, n_rows, miss in weak_spot_table(found)[["rule", "n_rows", "miss"]].itertuples(index=False)
    ]


def miss_text(outcomes: Outcomes, miss: float) -> str:
    """Return an error rate, or a mean absolute error."""
    return measure_text(outcomes, outcomes.measures.columns[0], miss)


def versus_sentence(first: Outcomes, second: Outcomes, first_name: str, second_name: str) -> str:
    """Return two models' errors on the same rows, and whether the difference is more than chance."""
    test, (one, other) = second.against(first), (miss_text(each, each.misses.mean()) for each in (first, second))
    how = f"{WORDS[first.kind].misses_on} these rows"
    return f"{second_name} {how.format(other)}, against {one} for {first_name}: it is {test.changes}. {test.sentence}"


def learned_caution(subject: str, n_rows: int | None) -> str:
    """Return a caution for a model that has `n_rows` of the scored rows in its training table. None is not known."""
    if n_rows is None:
        return f"{subject} does not record its rows: if the model learned from any of these, they flatter it."
    if not n_rows:
        return ""
    return f"{subject} was trained on a table with {n_rows:,} of these rows in it, which may flatter it."
