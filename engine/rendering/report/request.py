"""What a report is made from, besides its models and their rows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ...errors import InputError
from ...evaluation import Outcomes
from ...explaining import Lever, lever_effect, suggest_lever
from ...metrics import Capacity, Costs
from ...models import Predictor, typed_row
from ...reading import Table
from ...scoring import Batch, RankBy
from ...wording import quoted, require_name

SIGNS = {">=": "at_least", "<=": "at_most", "=": "to"}


@dataclass(frozen=True, eq=False)
class ReportSource:
    """The data behind a report. `table` is the one that the scored rows are of, and `seed` that of the split, if any.

    `warnings` come before the scores, and `remarks` after them. `notes` are about the reading, and close the report.
    """

    name: str
    table: Table
    notes: Sequence[str] = ()
    seed: int | None = None
    remarks: Sequence[str] = ()
    warnings: Sequence[str] = ()


@dataclass(frozen=True, eq=False)
class Rival:
    """Another model's outcomes on the scored rows, with any caution that it may have learned from them."""

    name: str
    outcomes: Outcomes
    caution: str = ""


@dataclass(frozen=True, eq=False)
class ReportRequest:
    """What the user has asked a report to hold.

    pulls_listed: whether the lever is pulled for the listed rows, and not for the scored ones.
    by: the column of the source's table by which to break the errors down.
    listed: the rows whose first `n_top` are named, in `order`. If they are `is_new`, they are compared with training's.
    """

    title: str = ""
    note: str = ""
    lever: Lever | None = None
    pulls_listed: bool = False
    by: str | None = None
    listed: Batch | None = None
    is_new: bool = False
    n_top: int = 0
    order: int | RankBy | None = None
    rival: Rival | None = None
    policy: Capacity | Costs | None = None  # what the cut-off is there to do


def split_lever(text: str, names: Sequence[str]) -> tuple[str, str, str]:
    """Return the column, the sign and the value in `OverTime=No`, `Income>=3000` or `Price<=20`; or a column alone."""
    signs = re.finditer("|".join(SIGNS), text)
    splits = [(text[: at.start()].strip(), at[0], text[at.end() :].strip()) for at in signs]
    readings = [(text, "", ""), *splits]  # a column's name may itself hold a sign
    name, sign, value = next((each for each in readings if each[0] in names), (splits or readings)[0])
    require_name(name, names, "column in use")
    return name, sign, value


def read_lever(predictor: Predictor, X: Any, text: Any) -> Lever:
    """Read a lever as `split_lever` does. For a column alone, the model suggests the change."""
    schema = predictor.schema
    name, sign, value = split_lever(str(text), schema.names)
    column, X = schema.columns[schema.index(name)], predictor.select(X)
    if not sign:
        if X.iloc[:, schema.index(name)].isna().all():
            raise InputError(f"{quoted(name)} is missing in every row, so give the lever a value.")
        return suggest_lever(predictor, X, name, predictor.model.output_of_interest)
    if sign != "=" and not column.numeric:
        raise InputError(f"{quoted(name)} holds categories, which have no floor or ceiling: give one of them after =.")
    cell = typed_row(predictor.model, {name: value}).frame[name].iloc[0] if column.numeric else value
    if pd.isna(cell):
        raise InputError(f"{quoted(name)} holds {column.kind}s, and {quoted(value)} is none.")
    lever = Lever.of(column, **{SIGNS[sign]: column.typed(cell)})
    lever_effect(predictor, X.head(1), lever)  # which refuses an unknown category
    return lever
