"""Contributions and importance in words. All of it is plain text that may hold users' own."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..display import cell_label, readable
from ..explaining.contributions import HELD, RowContributions, find_reasons
from ..explaining.drivers import Driver
from ..explaining.importance import Importance
from ..models import Predictor, Voters
from ..threads import Progress
from ..wording import category_text, counted, listed, quoted
from .output_words import OutputWords, output_words

_MOST_IN_A_SENTENCE = 3
_MOST_STEPS = 9


def top_reasons(
    predictor: Predictor,
    X: Any,
    n_reasons: int,
    index: int | None = None,
    progress: Progress | None = None,
    voters: Voters | None = None,
) -> pd.DataFrame:
    """Return `reason_1` to `reason_N` for each row, as in `Contract = Month-to-month: +14 points for Yes`.

    They are its greatest contributions, up or down, to its estimate, or to the given class or else its predicted one. A
    row with fewer has empty texts. The index is that of X. Pass a batch's `voters`, to explain the batch's own answers.
    """
    reasons = find_reasons(predictor, X, n_reasons, index, progress, voters)
    columns, explained = predictor.schema.columns, reasons.explained.tolist()
    words = {each: output_words(predictor.target, each) for each in set(explained)}
    cells = {column: reasons.data.iloc[:, column].tolist() for column in set(reasons.columns.ravel().tolist())}

    def reason(row: int, column: int, value: float) -> str:
        cell = cell_label(columns[column].name, columns[column].cell_text(readable(cells[column][row])))
        return f"{cell}: {words[explained[row]].reason(value)}"

    texts = [
        [
            reason(row, column, value)
            for column, value in zip(*pairs, strict=True)
            if words[explained[row]].signed(value) != "0"
        ]
        for row, pairs in enumerate(zip(reasons.columns.tolist(), reasons.values.tolist(), strict=True))
    ]
    filled = [row + [""] * (n_reasons - len(row)) for row in texts]
    return pd.DataFrame(filled, reasons.data.index, [f"reason_{each + 1}" for each in range(n_reasons)], dtype="str")


@dataclass(frozen=True)
class Step:
    """One term of a row's sum. Only that of a single column has a `column` and a `cell`."""

    name: str
    value: float
    text: str
    column: str | None = None
    cell: str = ""


@dataclass(frozen=True)
class Waterfall:
    """A row's way from the base value to its share or estimate. The printed steps add up to the printed end."""

    words: OutputWords
    start: Step
    steps: list[Step]
    end: Step


def waterfall_of(why: RowContributions, words: OutputWords) -> Waterfall:
    """The greatest contributions each have a step, and the rest share one.

    Where rounding each to its nearest would not add up, those closest to halfway are rounded the other way.
    """
    n_shown = len(why.values) if len(why.values) <= _MOST_STEPS + 1 else _MOST_STEPS
    n_shown = sum(words.signed(value) != "0" for value in why.values[:n_shown])
    steps = [
        Step(name, value, "", name, cell) for name, cell, value in zip(why.names, why.cells, why.values, strict=True)
    ]
    steps, others = steps[:n_shown], why.values[n_shown:]
    if others:
        steps.append(Step(counted(len(others), "other column"), sum(others), ""))
    if why.held:
        steps.append(Step(HELD, why.held, ""))
    decimals = words.decimals_for([why.base_value, why.total], why.values[:n_shown])
    unit = 10.0**-decimals
    first = round(why.base_value / unit)
    last = round(why.total / unit)
    exact = np.array([each.value for each in steps]) / unit
    rounded = np.floor(exact)
    n_missing = int(last - first - rounded.sum())
    if steps:
        rounded += n_missing // len(steps)
        rounded[np.argsort(rounded - exact, kind="stable")[: n_missing % len(steps)]] += 1
    return Waterfall(
        words,
        Step(words.start.capitalize(), why.base_value, words.level_in_sum(first * unit, decimals)),
        [replace(step, text=words.signed(count * unit, decimals)) for step, count in zip(steps, rounded, strict=True)],
        Step("This row", why.total, words.level_in_sum(last * unit, decimals)),
    )


def reasons_sentence(
    waterfall: Waterfall, marked: Callable[[str], str] = str, escaped: Callable[[str], str] = str
) -> str:
    """Return `Contract = Month-to-month adds 14 points, tenure = 2 adds 11 and Partner = Yes takes away 3.`

    `marked` is applied to each column with its cell, and `escaped` to each amount.
    """
    parts: list[str] = []
    for step in waterfall.steps[:_MOST_IN_A_SENTENCE]:
        if step.column is not None and step.text != "0":
            size = escaped(step.text[1:] if parts else waterfall.words.with_unit(step.text[1:]))
            parts.append(
                f"{marked(cell_label(step.name, step.cell))} {'adds' if step.value > 0 else 'takes away'} {size}"
            )
    return f"{listed(parts)}." if parts else f"No column moves this row from the {waterfall.words.start}."


def leading_sentence(names: Sequence[str], words: OutputWords) -> str:
    """Return `Outlook and Wind move the share of “Yes” most.`, where no held-out rows can show which columns help."""
    first = names[:_MOST_IN_A_SENTENCE]
    if not first:
        return "No column matters: the model gives every row the same answer."
    return f"{listed(first)} {'moves' if len(first) == 1 else 'move'} the {words.name} most."


def importance_sentence(ranked: Importance, drivers: Sequence[Driver] = ()) -> str:
    """Return `Contract matters most, then tenure and Charges, in no firm order.` Any `drivers` add their directions."""
    directions = {driver.name: f"{driver.name} ({direction_text(driver)})" for driver in drivers}
    parts: list[str] = []
    room = _MOST_IN_A_SENTENCE
    for tier in ranked.tiers:
        names = listed(directions.get(name, name) for name in tier[:room])
        part = f"then {names}" if parts else f"{names} {'matters' if len(tier) == 1 else 'matter'} most"
        if min(len(tier), room) > 1:
            part += ", in no firm order"
        elif len(tier) > room:
            part += f", though not clearly more than {tier[room]}"
        parts.append(part)
        if (room := room - len(tier)) <= 0:
            break
    return f"{'; '.join(parts)}." if parts else f"No column is shown to help on {counted(ranked.n_rows, 'row')}."


def direction_text(driver: Driver) -> str:
    """Return which of a column's values raise a share or an estimate, in a few words."""
    if driver.extremes:
        up, down = (quoted(category_text(each)) for each in driver.extremes)
        return f"{up} raises it, {down} lowers it"
    more = "later" if driver.is_date else "higher"
    return {1: f"{more} raises it", -1: f"{more} lowers it", 0: "no steady direction"}[driver.trend]
