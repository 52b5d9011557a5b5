"""The data files of SPSS, Stata and SAS."""

import codecs
import io
import re
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from ...errors import InputError
from ...wording import listed, quoted
from ..cells import BYTES_A_CELL, Cells, Layout, StoredColumn, check_unpacked, check_width
from ..dates import dates_after
from ..numbers import SECONDS
from .stored import arrow_column, stored_cells, stored_number_text
from .text import code_page_notes, to_utf8, unknown_encoding

# How each starts, with its program and the pyreadstat function that reads it.
SIGNATURES = {
    rb"\$FL[23]@\(#\)": ("SPSS", "read_sav"),
    rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01": ("Stata", "read_dta"),
    rb"\0{12}\xc2\xea\x81\x60\xb3\x14\x11\xcf": ("SAS", "read_sas7bdat"),
    rb"HEADER RECORD\*{7}LIB": ("SAS", "read_xport"),
}
DAY = 86_400
ORIGINS = {"SPSS": "1582-10-14", "Stata": "1960-01-01", "SAS": "1960-01-01"}
# How the display formats of dates start, and the seconds in one unit of their numbers.
DATE_FORMATS: dict[str, dict[str, float]] = {
    "SPSS": {r"[AEJS]?DATE|YMDHMS|QYR|MOYR|WKYR": 1},
    "Stata": {r"%-?t[cC]": 1e-3, r"%-?t?d": DAY},
    "SAS": {
        r"DATETIME|DATEAMPM|MDYAMPM|(?:[BE]|IS)8601D[TZN]": 1,
        r"DATE|DDMMYY|MMDDYY|YYMM|MONYY|YYMON|WEEKDAT|WORDDAT|JULIAN|(?:[BE]|IS)8601DA": DAY,
    },
}
STATA_MONTHS = {"%tm": 1, "%tq": 3, "%th": 6}
TIME_FORMAT = re.compile(r"[DM]?TIME|HHMM|MMSS|TOD|(?:[BE]|IS)8601TM")
PARSING_ERRORS = (ValueError, TypeError, LookupError, OverflowError)
SAS_CODE_PAGE = "cp1252"  # what SAS writes on Windows


def is_statistical(data: bytes) -> bool:
    return any(re.match(signature, data) for signature in SIGNATURES)


def read_statistical(data: bytes, encoding: str | None, limited: bool) -> Cells:
    import pyreadstat  # Only these formats need it.

    program, function = next(found for signature, found in SIGNATURES.items() if re.match(signature, data))
    read, notes = getattr(pyreadstat, function), list[str]()
    try:
        codec = encoding and codecs.lookup(encoding).name
    except LookupError:
        raise unknown_encoding(encoding) from None
    try:
        if function == "read_xport" and not encoding:
            text, codec = to_utf8(_transport_text(read, data), None, SAS_CODE_PAGE)
            notes += code_page_notes(text, codec)
        _, details = read(io.BytesIO(data), metadataonly=True, encoding=codec)
        check_width(details.number_columns)
        if limited:
            check_unpacked((details.number_rows or 0) * details.number_columns * BYTES_A_CELL)
        # Its own conversion wraps times at 24 hours, and gives up at one impossible date.
        frame, details = read(io.BytesIO(data), encoding=codec, disable_datetime_conversion=True)
        columns = [_column(values, details, program, notes) for _, values in frame.items()]
    except InputError:
        raise
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, *PARSING_ERRORS) as error:
        if isinstance(error, UnicodeDecodeError) or re.search("encoding|character set", str(error)):
            raise InputError(f"The {program} file's text cannot be read: choose another encoding.") from None
        raise InputError(f"The {program} file is damaged or cut short: save or download it again.") from None
    cells = stored_cells([name if isinstance(name, str) else "" for name in frame], columns)
    layout = Layout(encoding=encoding or codec or details.file_encoding or "utf-8")
    return replace(cells, notes=(*cells.notes, *notes), layout=layout)


def _transport_text(read: Any, data: bytes) -> bytes:
    """The bytes of all the texts in a SAS transport file, which names no encoding. Latin-1 keeps each byte."""
    frame, details = read(io.BytesIO(data), encoding="iso8859-1", disable_datetime_conversion=True)
    texts = {
        *frame.select_dtypes(exclude="number").to_numpy().ravel(),
        *frame,
        *details.column_labels,
        details.file_label,
    }
    return "\n".join(sorted(filter(None, texts))).encode("iso8859-1")


def _column(values: pd.Series, details: Any, program: str, notes: list[str]) -> StoredColumn:
    """One variable, as its type, its display format and its value labels say. Remarks are added to `notes`."""
    name = values.name
    if details.readstat_variable_types[name] == "float" and values.dtype.kind == "f":
        values = values.astype("float32").astype(str).astype(float)  # Stata's usual type keeps 7 digits.
    is_numeric, form = values.dtype.kind in "if", details.original_variable_types[name] or ""
    if is_numeric and (dates := _dates(values.to_numpy(float), program, form)) is not None:
        if n_impossible := np.count_nonzero(np.isnat(dates) & values.notna()):
            notes.append(f"{quoted(name)}: impossible dates are read as missing, in {n_impossible:,} of its rows.")
        return StoredColumn(pa.chunked_array([pa.array(dates, from_pandas=True)]), values.to_numpy(float))
    labels = details.variable_value_labels.get(name, {})
    distinct = [value for value in values.dropna().unique() if value != ""] if labels else []
    if not (labelled := [value for value in distinct if value in labels]):
        column = arrow_column(pa.chunked_array([pa.array(values, from_pandas=True)]))
        return column._replace(unit=SECONDS) if is_numeric and TIME_FORMAT.match(form) else column
    texts = values.map({value: labels.get(value) or _text(value) for value in distinct}).fillna("")
    cells = pa.chunked_array([texts.tolist()], pa.string())
    # Labels on a few of the values, such as the ends of a scale, leave them numbers.
    if is_numeric and 3 * len(labelled) < 2 * len(distinct):
        meanings = listed(f"{_text(value)} for {quoted(labels[value])}" for value in sorted(labelled))
        notes.append(f"{quoted(name)}: read as the stored numbers, with {meanings}.")
        return StoredColumn(cells, values.to_numpy(float))
    # Stata labels its kinds of missing value by letter, beside the numbers.
    codes = sorted({*labels, *distinct}, key=lambda code: (isinstance(code, str), code))
    order = [labels.get(code) or _text(code) for code in codes]
    return StoredColumn(cells, values.to_numpy(float) if is_numeric else None, categories=order)


def _dates(numbers: np.ndarray, program: str, form: str) -> np.ndarray | None:
    if form[:3] in STATA_MONTHS:
        months = np.where(np.abs(numbers) < 16_000, numbers * STATA_MONTHS[form[:3]], np.nan).astype("timedelta64[M]")
        return (np.datetime64("1960-01") + months).astype("datetime64[D]")
    for start, seconds in DATE_FORMATS[program].items():
        if re.match(start, form):
            dates = dates_after(ORIGINS[program], numbers * seconds)
            days = dates.astype("datetime64[D]")
            return days if np.array_equal(days, dates, equal_nan=True) else dates
    return None


def _text(value: Any) -> str:
    return stored_number_text(float(value)) if pd.api.types.is_number(value) else str(value)
