"""Weka's ARFF files."""

import re

import arff
import numpy as np
import pyarrow as pa

from ...errors import InputError
from ..cells import BYTES_A_CELL, Cells, Layout, check_unpacked, check_width
from ..header import unique_names

OPENING = re.compile(rb"(?:\s++|%.*+)*+@relation\s", re.IGNORECASE)
QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
VALUE = rf"""(?:{QUOTED}|[^\s,'"{{}}]++)"""
ATTRIBUTE = re.compile(
    rf"\s*@attribute\s+(?P<name>{QUOTED}|[^\s{{]++)\s*"
    rf"(?:(?P<values>\{{\s*+{VALUE}(?:\s*+,\s*+{VALUE})*+\s*+\}})|(?P<type>numeric|real|integer|string|date)\b)",
    re.IGNORECASE,
)
BEFORE_COMMENT = re.compile(rf"""(?:{QUOTED}|[^%'"]++)*+(?=%)""")
WEIGHT = re.compile(r"(?<=\S)[\s,]*+\{\s*+[\d.eE+-]++\s*+\}$")
DELIMITER = re.compile(rf"({QUOTED})|\s*+,\s*+|\s++")
FAULTS = {
    arff.BadNominalValue: "has a value that its attribute does not declare",
    arff.BadNumericalValue: "has text where a number is declared",
    arff.BadDataFormat: "has too many or too few values",
    arff.BadAttributeName: "repeats an attribute's name",
}


def is_arff(text: bytes) -> bool:
    return OPENING.match(text) is not None


def read_arff(text: bytes, encoding: str | None) -> Cells:
    written = [_without_comment(line) for line in text.decode().split("\n")]
    lines = [
        _plain_declaration(line, number) if line.startswith("@") else _plain_row(line)
        for number, line in enumerate(written, 1)
    ]
    n_attributes = sum(line.startswith("@attribute") for line in lines)
    check_width(n_attributes)
    # A sparse file leaves out its zeros, so it can stand for far more cells than it has characters.
    if len(lines) * n_attributes > len(text):
        check_unpacked(len(lines) * n_attributes * BYTES_A_CELL)
    try:
        content = arff.load(lines)
    except arff.ArffException as error:
        fault = FAULTS.get(type(error), "is not laid out as ARFF requires")
        raise InputError(f"Line {error.line:,} of the ARFF file {fault}.") from None
    except (ValueError, LookupError, TypeError, arff.csv.Error) as error:
        raise InputError("The ARFF file has a value or a declaration that cannot be read.") from error

    names, notes = unique_names([re.sub(r"\\(['\"\\%])", r"\1", name) for name, _ in content["attributes"]])
    if any(line.endswith("}") and not line.startswith("@") and WEIGHT.search(line) for line in written):
        notes.append("The weights in braces after the rows are not used: every row counts once.")
    columns, declared = {}, {}
    for position, (name, (_, kind)) in enumerate(zip(names, content["attributes"], strict=True)):
        values = [row[position] for row in content["data"]]
        if kind == "NUMERIC":
            columns[name] = pa.chunked_array([values], pa.float64())
        else:
            columns[name] = pa.chunked_array([values], pa.string()).fill_null("")
            declared[name] = [value for value in kind if value] if isinstance(kind, list) else []
    return Cells(columns, np.arange(1, len(content["data"]) + 1), Layout(encoding=encoding), tuple(notes), declared)


def _without_comment(line: str) -> str:
    found = BEFORE_COMMENT.match(line) if "%" in line else None
    return (found[0] if found else line).strip()


def _plain_row(line: str) -> str:
    """Put a row in the form that liac-arff takes: no weight, and commas where Weka also allows tabs and spaces."""
    if line.endswith("}"):
        line = WEIGHT.sub("", line)
    if line.startswith("{") or not (" " in line or "\t" in line):
        return line
    return DELIMITER.sub(lambda found: found[1] or ",", line)


def _plain_declaration(line: str, number: int) -> str:
    """Put a declaration in the form that liac-arff takes.

    It knows no tabs or dates, cuts the fractions off integer attributes, and can search without end
    through a faulty list of values.
    """
    keyword = line[:10].lower()
    if keyword.startswith("@relation"):
        return "@relation table"
    if keyword != "@attribute":
        return line
    found = ATTRIBUTE.match(line)
    if found is None:
        raise InputError(
            f"Line {number:,} of the ARFF file must declare a numeric, string or date attribute, "
            "or list values in braces, with quotes round any that have spaces."
        )
    if found["values"]:
        kind = f"{{{','.join(re.findall(VALUE, found['values']))}}}"
    else:
        kind = "string" if found["type"].lower() in ("string", "date") else "numeric"
    return f"@attribute {found['name']} {kind}"
