"""Numbers such as -200 or 9999 that stand for "no value"."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ..models import Finding
from ..reading import Table, with_kinds
from ..reading.roles import IDENTIFIER
from ..wording import number_text, quoted

ROUND = re.compile(r"-?9{2,}|-(\d)\1*|-\d0+|([78])\2{2,}")
LEAST_SHARE, FEWEST_ROWS = 0.01, 5
FEWEST_OTHER_VALUES = 3
FAR = 2  # times the range of the other values


def find_missing_codes(frame: pd.DataFrame) -> list[Finding]:
    """Return a finding for each column with such a code. Its figure is the code."""
    findings = []
    for name, column in frame.select_dtypes("number", exclude="timedelta").items():
        values = column.to_numpy(float, na_value=np.nan)
        values = values[np.isfinite(values)]
        for code in (values.min(), values.max()) if len(values) else ():
            if not ROUND.fullmatch(number_text(code)):
                continue
            others = values[values != code]
            n_coded = len(values) - len(others)
            if n_coded >= max(FEWEST_ROWS, LEAST_SHARE * len(column)) and _lies_far_from(code, others):
                sentence = (
                    f"{quoted(name)} is {number_text(code)} in {n_coded / len(column):.0%} of the rows, and otherwise "
                    f"from {others.min():.6g} to {others.max():.6g}."
                )
                findings.append(Finding("missing_code", str(name), float(code), sentence))
    return findings


def codes_of(findings: Iterable[Finding]) -> tuple[str, ...]:
    """Return the numbers, as text, that these findings made missing."""
    applied = (each for each in findings if each.kind == "missing_code" and each.is_applied)
    return tuple(dict.fromkeys(number_text(each.figure) for each in applied))


def with_codes_missing(table: Table, codes: Sequence[str], in_place_of: Sequence[str] = ()) -> Table:
    """Return the table with these codes read as missing, and those that they replace read as numbers again."""
    others = [word for word in table.conventions.missing if word in codes or word not in in_place_of]
    if (words := tuple(dict.fromkeys([*others, *codes]))) == table.conventions.missing:
        return table
    return with_kinds(replace(table, conventions=table.conventions.with_missing(words)), {})


def _lies_far_from(code: float, others: np.ndarray) -> bool:
    if len(np.unique(others)) < FEWEST_OTHER_VALUES:
        return False
    return bool(max(others.min() - code, code - others.max()) > FAR * np.ptp(others))


def true_uses(code: float, table: Table) -> list[str]:
    """Return the columns in which the number seems to be a true value. Words for missing hold in every column.

    The reader spares only a positive number in an identifier.
    """

    def is_true_value(column: pd.Series) -> bool:
        if isinstance(column.dtype, pd.CategoricalDtype):
            return number_text(code) in column.cat.categories
        if column.dtype.kind not in "fiu" or not (is_code := column == code).any():
            return False
        if code > 0 and table.left_out.get(str(column.name)) == IDENTIFIER:
            return False
        others = column[~is_code].dropna().to_numpy()
        return not (code < 0 <= others.min(initial=0) or _lies_far_from(code, others))

    return [str(name) for name, column in table.frame.items() if is_true_value(column)]
