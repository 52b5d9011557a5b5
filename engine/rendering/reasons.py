"""Contributions and what-ifs in words. All of it is plain text that may hold users' own."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from ..encoding import MISSING
from ..explaining.contributions import Reasons, find_reasons
from ..explaining.drivers import Driver
from ..forests import Progress
from ..trees import category_text
from ..wording import listed, quoted


def cell_text(value: Any) -> str:
    """Return a cell as it is shown: a number in full, a category as it is spelled."""
    return MISSING if pd.isna(value) else category_text(value)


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


def _row_reasons(reasons: Reasons) -> list[list[tuple[str, float]]]:
    """Return each row's reasons as pairs such as `("tenure = 2", 0.11)`, without those too small to show."""
    cells = {place: reasons.data.iloc[:, place].tolist() for place in set(reasons.columns.ravel().tolist())}
    return [
        [
            (f"{reasons.feature_names[column]} = {cell_text(cells[column][row])}", value)
            for column, value in zip(columns, values, strict=True)
            if signed_points(value) != "0"
        ]
        for row, (columns, values) in enumerate(zip(reasons.columns.tolist(), reasons.values.tolist(), strict=True))
    ]


def top_reasons(
    model: Any, X: Any, n_reasons: int, label: Any = None, progress: Progress | None = None
) -> pd.DataFrame:
    """Return `reason_1` to `reason_N` for each row, as in `Contract = Month-to-month: +14 points for Yes`.

    They are its greatest contributions, up or down, to the given class or else to its predicted one. A row with fewer
    has empty texts. The index is that of X.
    """
    reasons = find_reasons(model, X, n_reasons, label, progress)
    names = [category_text(each) for each in reasons.classes.tolist()]
    texts = [
        [f"{cell}: {_with_unit(signed_points(value))} for {names[place]}" for cell, value in pairs]
        for pairs, place in zip(_row_reasons(reasons), reasons.places.tolist(), strict=True)
    ]
    filled = [row + [""] * (n_reasons - len(row)) for row in texts]
    return pd.DataFrame(filled, reasons.data.index, [f"reason_{each + 1}" for each in range(n_reasons)], dtype="str")


def reasons_sentence(model: Any, row: Any, label: Any, n_reasons: int = 3) -> str:
    """Return `Contract = Month-to-month adds 14 points, tenure = 2 adds 11 and Partner = Yes takes away 3.`"""
    [pairs] = _row_reasons(find_reasons(model, row, n_reasons, label))
    if not pairs:
        return "No column moves this row from the base rate."
    sizes = [points_text(value) for _, value in pairs]
    sizes[0] = _with_unit(sizes[0])
    verbs = [f"{cell} {'adds' if value > 0 else 'takes away'}" for cell, value in pairs]
    return listed(f"{verb} {size}" for verb, size in zip(verbs, sizes, strict=True)) + "."


def direction_text(driver: Driver) -> str:
    """Return which of a column's values raise a class's share, in a few words."""
    if driver.extremes:
        up, down = (quoted(category_text(each)) for each in driver.extremes)
        return f"{up} raises it, {down} lowers it"
    return {1: "higher raises it", -1: "higher lowers it", 0: "no steady direction"}[driver.trend]


def change_texts(row: Mapping[str, Any], changes: Mapping[str, Any]) -> Sequence[str]:
    """Return each change of a what-if, as in `Contract: Month-to-month → Two year`."""
    return [f"{name}: {cell_text(row[name])} → {cell_text(value)}" for name, value in changes.items()]
