"""Contributions and what-ifs in words. All of it is plain text that may hold users' own."""

from collections.abc import Callable, Sequence
from typing import Any

import pandas as pd

from ..display import cell_label, readable
from ..explaining.contributions import RowContributions, find_reasons
from ..explaining.drivers import Driver
from ..explaining.importance import Importance
from ..models import Predictor, Voters
from ..threads import Progress
from ..wording import category_text, counted, listed, quoted

_MOST_IN_A_SENTENCE = 3


def points_text(contribution: float) -> str:
    """Return the size of a change of share in percentage points: `14`, or `0.4` if it is below one."""
    points = abs(100 * contribution)
    return f"{points:.0f}" if points >= 0.95 else f"{points:.1f}" if points >= 0.05 else "<0.1"


def signed_points(contribution: float) -> str:
    """Return `+14` or `−0.4`, and `0` for what is too small to show."""
    size = points_text(contribution)
    return "0" if size.startswith("<") else f"{'+' if contribution > 0 else '−'}{size}"


def _with_unit(points: str) -> str:
    return f"{points} point" if points.lstrip("+−") == "1" else f"{points} points"


def top_reasons(
    predictor: Predictor,
    X: Any,
    n_reasons: int,
    index: int | None = None,
    progress: Progress | None = None,
    voters: Voters | None = None,
) -> pd.DataFrame:
    """Return `reason_1` to `reason_N` for each row, as in `Contract = Month-to-month: +14 points for Yes`.

    They are its greatest contributions, up or down, to the given class or else to its predicted one. A row with fewer
    has empty texts. The index is that of X. Pass a batch's `voters`, so that the reasons are those of its shares.
    """
    reasons = find_reasons(predictor, X, n_reasons, index, progress, voters)
    names, columns = predictor.target.names, predictor.schema.columns
    cells = {column: reasons.data.iloc[:, column].tolist() for column in set(reasons.columns.ravel().tolist())}

    def reason(row: int, column: int, value: float) -> str:
        cell = cell_label(columns[column].name, columns[column].cell_text(readable(cells[column][row])))
        return f"{cell}: {_with_unit(signed_points(value))} for {names[reasons.explained[row]]}"

    texts = [
        [reason(row, column, value) for column, value in zip(*pairs, strict=True) if signed_points(value) != "0"]
        for row, pairs in enumerate(zip(reasons.columns.tolist(), reasons.values.tolist(), strict=True))
    ]
    filled = [row + [""] * (n_reasons - len(row)) for row in texts]
    return pd.DataFrame(filled, reasons.data.index, [f"reason_{each + 1}" for each in range(n_reasons)], dtype="str")


def reasons_sentence(why: RowContributions, marked: Callable[[str], str] = str) -> str:
    """Return `Contract = Month-to-month adds 14 points, tenure = 2 adds 11 and Partner = Yes takes away 3.`

    `marked` is applied to each column with its cell.
    """
    parts: list[str] = []
    for name, cell, value in zip(why.names[:_MOST_IN_A_SENTENCE], why.cells, why.values, strict=False):
        if signed_points(value) != "0":
            size = points_text(value) if parts else _with_unit(points_text(value))
            parts.append(f"{marked(cell_label(name, cell))} {'adds' if value > 0 else 'takes away'} {size}")
    return f"{listed(parts)}." if parts else "No column moves this row from the base rate."


def leading_sentence(names: Sequence[str], label: object) -> str:
    """Return `Outlook and Wind move the share of “Yes” most.`, where no held-out rows can show which columns help."""
    first = names[:_MOST_IN_A_SENTENCE]
    if not first:
        return "No column matters: the model gives every row the same answer."
    return f"{listed(first)} {'moves' if len(first) == 1 else 'move'} the share of {quoted(category_text(label))} most."


def importance_sentence(ranked: Importance, drivers: Sequence[Driver] = ()) -> str:
    """Return `Contract matters most, then tenure and Charges, in no firm order.` Any `drivers` add their directions."""
    directions = {driver.name: f"{driver.name} ({direction_text(driver)})" for driver in drivers}
    parts: list[str] = []
    room = _MOST_IN_A_SENTENCE
    for tier in ranked.tiers:
        names = listed(directions.get(name, name) for name in tier[:room])
        part = f"then {names}" if parts else f"{names} {'matters' if len(tier) == 1 else 'matter'} most"
        if len(tier) > room:
            part += f", though not clearly more than {tier[room]}"
        if min(len(tier), room) > 1:
            part += ", and in no firm order" if len(tier) > room else ", in no firm order"
        parts.append(part)
        if (room := room - len(tier)) <= 0:
            break
    return f"{'; '.join(parts)}." if parts else f"No column is shown to help on {counted(ranked.n_rows, 'row')}."


def direction_text(driver: Driver) -> str:
    """Return which of a column's values raise a class's share, in a few words."""
    if driver.extremes:
        up, down = (quoted(category_text(each)) for each in driver.extremes)
        return f"{up} raises it, {down} lowers it"
    more = "later" if driver.is_date else "higher"
    return {1: f"{more} raises it", -1: f"{more} lowers it", 0: "no steady direction"}[driver.trend]
