"""Weka's ARFF files."""

import re
from dataclasses import replace

import pandas as pd
import pyarrow as pa

from ...errors import InputError
from ..cells import BYTES_A_CELL, Cells, Layout, StoredColumn, check_unpacked, check_width
from .stored import arrow_column, stored_cells

OPENING = re.compile(rb"(?:\s++|%.*+)*+@relation\s", re.IGNORECASE)
QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
VALUE = rf"""(?:{QUOTED}|[^\s,'"{{}}%]++)"""
ATTRIBUTE = re.compile(
    rf"@attribute\s+(?P<name>{QUOTED}|[^\s{{]++)\s*(?:(?P<values>\{{\s*+{VALUE}(?:\s*+,\s*+{VALUE})*+\s*+\}})"
    r"|(?P<type>numeric|real|integer|string|date)\b\s*(?P<format>[^%]*))",
    re.IGNORECASE,
)
TOKEN = re.compile(rf"{VALUE}|[{{}}]|%.*")
ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
JAVA_FORMATS = {
    "yyyy": "%Y",
    "yy": "%y",
    "MMM": "%b",
    "MM": "%m",
    "dd": "%d",
    "HH": "%H",
    "mm": "%M",
    "ss": "%S",
    "'": "",
}


def is_arff(text: bytes) -> bool:
    return OPENING.match(text) is not None


def read_arff(text: bytes, encoding: str | None) -> Cells:
    lines = [(number, line.strip()) for number, line in enumerate(text.decode().split("\n"), 1)]
    lines = [(number, line) for number, line in lines if line and not line.startswith("%")]
    start = next((index for index, (_, line) in enumerate(lines) if line[:5].lower() == "@data"), len(lines))
    attributes = [_attribute(number, line) for number, line in lines[1:start]]
    body = lines[start + 1 :]
    check_width(len(attributes))
    # A sparse file leaves out its zeros, so it can stand for far more cells than it has characters.
    if len(body) * len(attributes) > len(text):
        check_unpacked(len(body) * len(attributes) * BYTES_A_CELL)
    zeros = [_zero(attribute) for attribute in attributes]
    rows = [_row(number, line, zeros) for number, line in body]
    numbers = [number for number, _ in body]
    columns = [_column(each, [row[index] for row in rows], numbers) for index, each in enumerate(attributes)]
    cells = stored_cells([_unquoted(each["name"]) for each in attributes], columns)
    return replace(cells, layout=Layout(encoding=encoding))


def _attribute(number: int, line: str) -> re.Match[str]:
    if found := ATTRIBUTE.match(line):
        return found
    advice = "or list values in braces, with quotes round any that have spaces"
    raise _fault(number, f"must declare a numeric, string or date attribute, {advice}")


def _zero(attribute: re.Match[str]) -> str:
    """What a sparse row means by leaving an attribute out. A string or a date has no zero."""
    if attribute["values"]:
        return re.findall(VALUE, attribute["values"])[0]
    return "?" if attribute["type"].lower() in ("string", "date") else "0"


def _row(number: int, line: str, zeros: list[str]) -> list[str]:
    tokens = TOKEN.findall(line)
    if tokens and tokens[-1].startswith("%"):
        tokens.pop()
    if len(tokens) > 3 and (tokens[-3], tokens[-1]) == ("{", "}"):
        if not re.fullmatch(r"1(\.0*)?", tokens[-2]):
            raise _fault(number, "gives its row a weight, which cannot be used: remove the weights in braces")
        del tokens[-3:]
    if tokens[:1] == ["{"] and tokens[-1] == "}" and len(tokens) % 2 == 0:
        row = list(zeros)
        for index, value in zip(tokens[1:-1:2], tokens[2:-1:2], strict=True):
            if not (index.isdecimal() and len(index) < 9 and int(index) < len(row)):
                raise _fault(number, "has a value for an attribute that is not declared")
            row[int(index)] = value
        return row
    if len(tokens) != len(zeros):
        raise _fault(number, "has too many or too few values")
    return tokens


def _column(attribute: re.Match[str], tokens: list[str], numbers: list[int]) -> StoredColumn:
    texts = {token: None if token == "?" else _unquoted(token) for token in dict.fromkeys(tokens)}
    cells = pa.chunked_array([list(map(texts.__getitem__, tokens))], pa.string())
    if attribute["values"]:
        declared = dict.fromkeys(map(_unquoted, re.findall(VALUE, attribute["values"])))
        if undeclared := [token for token, text in texts.items() if text is not None and text not in declared]:
            raise _fault(numbers[tokens.index(undeclared[0])], "has a value that its attribute does not declare")
        return arrow_column(cells, list(filter(None, declared)))
    if attribute["type"].lower() == "string":
        return arrow_column(cells, [])
    if attribute["type"].lower() == "date":
        java_form = _unquoted(attribute["format"].strip())
        form = re.sub("|".join(JAVA_FORMATS), lambda code: JAVA_FORMATS[code[0]], java_form)
        try:
            return arrow_column(pa.chunked_array([pa.array(pd.to_datetime(cells.to_pandas(), format=form))]))
        except (ValueError, re.error):  # Without a format that pandas shares, they are read as any written dates.
            return arrow_column(cells)
    try:
        return arrow_column(cells.cast(pa.float64()))
    except pa.ArrowInvalid:
        is_word = pd.to_numeric(cells.to_pandas().fillna("0"), errors="coerce").isna()
        raise _fault(numbers[is_word.argmax()], "has text where a number is declared") from None


def _unquoted(token: str) -> str:
    if not token.startswith(("'", '"')):
        return token
    return re.sub(r"\\(.)", lambda escape: ESCAPES.get(escape[1], escape[1]), token[1:-1])


def _fault(number: int, fault: str) -> InputError:
    return InputError(f"Line {number:,} of the ARFF file {fault}.")
