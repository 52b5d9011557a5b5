"""A lever in words and from words, and what pulling it does. All of it is plain text that may hold users' own."""

import re
from collections.abc import Sequence
from typing import Any

import pandas as pd

from ..display import cell_label
from ..encoding import DateColumn, Schema
from ..errors import InputError
from ..explaining import Lever, LeverEffect, lever_effect, suggest_lever
from ..models import Predictor, typed_row
from ..targets import Classes
from ..wording import listed, per_cent, quoted, require_name
from .output_words import output_words
from .words import Words

_VERBS = {"to": "set to", "at_least": "raised to at least", "at_most": "lowered to at most"}
_DATE_VERBS = _VERBS | {"at_least": "no earlier than", "at_most": "no later than"}
_FEW_EXPECTED = 3  # a smaller change in an expected count is given to a tenth
SIGNS = {">=": "at_least", "<=": "at_most", "=": "to"}


def lever_text(lever: Lever, schema: Schema) -> str:
    """Return `OverTime set to “No”`, `Income raised to at least $3,000` or `Price lowered by 10%`."""
    column = schema.columns[schema.index(lever.column)]
    if lever.change == "by":
        share = float(lever.value)
        return f"{column.name} {'lowered' if share < 0 else 'raised'} by {per_cent(abs(share))}"
    verb = (_DATE_VERBS if isinstance(column, DateColumn) else _VERBS)[lever.change]
    return f"{column.name} {verb} {column.cell_text(lever.value) if column.numeric else quoted(lever.value)}"


def lever_sentences(effect: LeverEffect, predictor: Predictor, index: int, words: Words, role: str = "") -> list[str]:
    """Return what the model expects of a group under a lever, and then how many of its rows that changes.

    `role` says which rows they are, such as "test".
    """
    lever, output = effect.lever, output_words(predictor.target, index, words.outcome)
    both = effect.before.iloc[index], effect.after.iloc[index]
    group = words.count(effect.n_rows, role) + (f" with {cell_label(*lever.where)}" if lever.where else "")
    measure, change = f"mean {output.name} over the {group}", _from_to(*map(output.level, both))
    if isinstance(predictor.target, Classes) and not predictor.model.tree.is_weighted:  # then shares add up to a count
        who = f"who {words.outcome}" if words.outcome else f"of {quoted(predictor.target.names[index])}"
        decimals = int(effect.n_rows * abs(both[0] - both[1]) < _FEW_EXPECTED)
        counts = _from_to(*(f"{effect.n_rows * each:,.{decimals}f}" for each in both))
        measure = f"expected number {who} among the {group}"
        change = counts if counts.startswith("stays") else f"{counts} ({' to '.join(map(output.level, both))})"
    said = [f"With {lever_text(lever, predictor.schema)}, the {measure} {change}."]
    said.append(
        f"That changes {words.count(effect.n_changed)}." if effect.n_changed else f"That changes no {words.row}."
    )
    if effect.n_tied:
        said.append(
            f"It is not made for {words.count(effect.n_tied)} whose {listed(effect.tied_to)} never went with the new "
            "value in training."
        )
    return said


def _from_to(before: str, after: str) -> str:
    return f"stays at {before}" if before == after else f"goes from {before} to {after}"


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
