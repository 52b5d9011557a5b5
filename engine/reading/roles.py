"""Columns that a model should start without: identifiers, free text and the like."""

import re

import numpy as np
import pandas as pd

EMPTY = "no values"
DATES_AS_NUMBERS = "dates written as numbers"
UNSETTLED_DATES = "day or month first?"
IDENTIFIER = "likely identifier"
FREE_TEXT = "likely free text"
IGNORED = "set aside by the file"

# Spreadsheet day numbers from 1954 to 2064, dates written as 20240131, and Unix times.
DATE_NUMBERS = ((20_000, 60_000), (1900_01_01, 2100_12_31), (1e8, 5e12))
IDENTIFIER_WORDS = frozenset(["id", "uid", "key", "rownames", "serial", "#", "idcode", "idno", "idnum", "uuid"])
# PID or custid, but not paid or bid. A word such as lipid fits too, so the values must bear the name out.
MAYBE_IDENTIFIER = re.compile(r"\w*[^ab]id")
# These name measurements too, such as a pixel's row or an atomic number.
COUNTING_WORDS = frozenset(["no", "nr", "number", "row"])
LONG_CODE = 10_000
SAMPLE_SIZE = 200
FEWEST_ROWS = 6
MANY_VALUES = 20
FEWEST_ROWS_TO_LEAVE_OUT = 40  # from a DataFrame, where no page shows a box to tick


def reason_to_leave_out(name: str, values: np.ndarray | pd.Categorical) -> str | None:
    if pd.isna(values[0]) and pd.isna(values).all():
        return EMPTY
    if values.dtype.kind == "M":
        return None
    return _text_reason(values) if isinstance(values, pd.Categorical) else _numeric_reason(name, values)


def identifier_of(frame: pd.DataFrame, left_out: dict[str, str]) -> str | None:
    """The column that names each row: the first likely identifier that no row lacks, by preference a named one."""
    candidates = [name for name, reason in left_out.items() if reason == IDENTIFIER and not frame[name].hasnans]
    return max(candidates, key=is_named_like_identifier, default=None)


def is_named_like_identifier(name: str) -> bool:
    words = words_in(name)
    return words[-1] in IDENTIFIER_WORDS | COUNTING_WORDS or words[0] == "id" or words == ["index"]


def may_name_rows(name: str) -> bool:
    """Whether a search should look in a column that is in use. A week's number names no row."""
    return is_named_like_identifier(name) and {"day", "week", "month"}.isdisjoint(words_in(name)[-2:])


def words_in(name: str) -> list[str]:
    return re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()) or [""]


def _text_reason(column: pd.Categorical) -> str | None:
    categories = column.categories
    sample = categories[:: len(categories) // SAMPLE_SIZE + 1].tolist()
    if len(sample) < FEWEST_ROWS:
        return None
    codes = column.codes
    counts = np.bincount(codes[codes >= 0])
    n_rows, n_values = counts.sum(), len(counts)
    is_wordy = np.median([text.count(" ") for text in sample]) >= 3
    if is_wordy and np.mean(counts == 1) >= 1 / 3:
        return FREE_TEXT
    if n_values == n_rows or (n_values > MANY_VALUES and 2 * n_values > n_rows):
        return IDENTIFIER
    return None


def _numeric_reason(name: str, column: np.ndarray) -> str | None:
    words = words_in(name)
    if {"date", "timestamp"}.intersection(words) and any(
        low <= np.nanmin(column) and np.nanmax(column) <= high for low, high in DATE_NUMBERS
    ):
        return DATES_AS_NUMBERS
    if len(column) < FEWEST_ROWS:
        return None
    if is_named_like_identifier(name) and _could_identify(column[~np.isnan(column)], words[-1] in COUNTING_WORDS):
        return IDENTIFIER
    if len(column) > MANY_VALUES and MAYBE_IDENTIFIER.fullmatch(words[-1]) and _are_serial_numbers(column):
        return IDENTIFIER
    # In a short table 1, 2, 3 may well be a measurement, unless the column had no name.
    could_count_rows = len(column) > MANY_VALUES or words[0] in ("column", "unnamed")
    if could_count_rows and column[0] in (0, 1) and (np.diff(column) == 1).all():
        return IDENTIFIER
    return None


def _are_serial_numbers(values: np.ndarray) -> bool:
    """Whether numbers are whole and distinct, and either rise or are long codes of about one length."""
    if values.dtype.kind != "i" or len(pd.unique(values)) < len(values):
        return False
    return bool((np.diff(values) > 0).all() or max(LONG_CODE, values.max() / 10) < values.min())


def _could_identify(values: np.ndarray, could_measure: bool) -> bool:
    """Whether numbers bear out a name that suggests an identifier. One that `could_measure` needs more proof."""
    if (values % 1).any():
        return False
    n_values = len(pd.unique(values))
    is_distinct = n_values == len(values)
    if could_measure and np.median(values) < LONG_CODE:
        is_dense = values.max() - values.min() < 2 * n_values
        steps = np.diff(values)
        counts_rows = n_values > MANY_VALUES and np.mean(steps == 1) > 0.5
        return bool(counts_rows or (is_distinct and (is_dense or (steps > 0).all())))
    return is_distinct or (n_values > MANY_VALUES and 3 * n_values > len(values))
