"""The data files of SPSS, Stata and SAS."""

import io
import re
from typing import Any

import pandas as pd
import pyarrow as pa

from ...errors import InputError
from ..cells import BYTES_A_CELL, Cells, check_unpacked, check_width
from .stored import number_text, stored_cells

# How each starts, with its program and the pyreadstat function that reads it.
SIGNATURES = {
    rb"\$FL[23]@\(#\)": ("SPSS", "read_sav"),
    rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01": ("Stata", "read_dta"),
    rb"\0{12}\xc2\xea\x81\x60\xb3\x14\x11\xcf": ("SAS", "read_sas7bdat"),
    rb"HEADER RECORD\*{7}LIB": ("SAS", "read_xport"),
}


def is_statistical(data: bytes) -> bool:
    return any(re.match(signature, data) for signature in SIGNATURES)


def read_statistical(data: bytes, limited: bool) -> Cells:
    """Values that have labels are read as their labels."""
    import pyreadstat  # Only these formats need it.

    program, function = next(found for signature, found in SIGNATURES.items() if re.match(signature, data))
    read = getattr(pyreadstat, function)
    try:
        _, details = read(io.BytesIO(data), metadataonly=True)
        check_width(details.number_columns)
        if limited:
            check_unpacked((details.number_rows or 0) * details.number_columns * BYTES_A_CELL)
        frame, details = read(io.BytesIO(data))
        columns, declared, stored = [], {}, {}
        for position, (name, values) in enumerate(frame.items()):
            if details.readstat_variable_types[name] == "float" and values.dtype.kind == "f":
                # Stata's usual type keeps 7 digits: widened as it stands, 5.1 would become 5.0999999.
                values = values.astype("float32").astype(str).astype(float)
            labels = details.variable_value_labels.get(name, {})
            is_labelled = values.isin(list(labels)).to_numpy()
            if is_labelled.any():
                if (is_labelled | values.isna() | (values == "")).all():
                    declared[position] = [labels[code] for code in sorted(labels, key=_code_order)]
                elif values.dtype.kind in "if":
                    stored[position] = ~is_labelled
                values = values.map({value: labels.get(value) or _text(value) for value in values.dropna().unique()})
            columns.append(pa.chunked_array([pa.array(values, from_pandas=True)]))
    except InputError:
        raise
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, TypeError, LookupError, OverflowError):
        raise InputError(f"The {program} file is damaged or cut short: save or download it again.") from None
    return stored_cells([name if isinstance(name, str) else "" for name in frame], columns, declared, stored)


def _code_order(code: Any) -> tuple[bool, Any]:
    """Stata labels its kinds of missing value by letter, beside the numbers."""
    return isinstance(code, str), code


def _text(value: Any) -> str:
    return number_text(float(value)) if pd.api.types.is_number(value) else str(value)
