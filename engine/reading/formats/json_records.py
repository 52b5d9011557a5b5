"""JSON records and JSON Lines."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa

from ...errors import InputError
from ..cells import BYTES_A_CELL, Cells, check_unpacked, check_width
from .stored import stored_cells

OPENING = re.compile(rb'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*\[\s*["\d-]')
SPACE = re.compile(r"\s*")
NOT_RECORDS = 'The JSON is not a list of records, such as [{"age": 31}, {"age": 45}]: save it as one, or as JSON Lines.'


def is_json(text: bytes) -> bool:
    return OPENING.match(text) is not None


def read_json(text: bytes) -> Cells:
    """A record a row. A record inside a record gives columns such as `address.town`."""
    try:
        records = [dict(_flattened(record)) for record in _records(list(_documents(text.decode())))]
        names = list(dict.fromkeys(name for record in records for name in record))
        check_width(len(names))
        check_unpacked(len(names) * len(records) * BYTES_A_CELL)
        values = {name: [record.get(name) for record in records] for name in names}
        skipped = [name for name in names if list in map(type, values[name])]
        # A record that is null in one row must not leave an empty column beside its own fields.
        parents = {name.rpartition(".")[0] for name in names}
        unused = {*skipped, *(name for name in parents & set(names) if values[name].count(None) == len(records))}
        columns = {name: _column(values[name]) for name in names if name not in unused}
    except InputError:
        raise
    except json.JSONDecodeError as error:
        raise InputError(
            f"The JSON is damaged or cut short at line {error.lineno:,}, column {error.colno:,}."
        ) from None
    except (ValueError, RecursionError) as error:
        raise InputError("The JSON holds a value that cannot be read, or is nested too deeply.") from error
    stored = {position: mask for position, (_, mask) in enumerate(columns.values()) if mask is not None}
    return stored_cells(list(columns), [column for column, _ in columns.values()], stored=stored, skipped=skipped)


def _documents(text: str) -> Iterator[Any]:
    decoder, position = json.JSONDecoder(), 0
    while (position := SPACE.match(text, position).end()) < len(text):  # type: ignore[union-attr]
        document, position = decoder.raw_decode(text, position)
        yield document


def _records(documents: list[Any]) -> list[dict]:
    """The records of JSON Lines, of one list, or of the one list of records inside an object."""
    first = documents[0]
    if len(documents) == 1 and isinstance(first, list):
        documents = first
    elif len(documents) == 1 and isinstance(first, dict):
        lists = [value for value in first.values() if isinstance(value, list) and _are_records(value)]
        if len(lists) == 1:
            documents = lists[0]
        elif all(isinstance(value, list | dict) for value in first.values()):
            raise InputError(NOT_RECORDS)
    if not _are_records(documents):
        raise InputError(NOT_RECORDS)
    return documents


def _are_records(values: list[Any]) -> bool:
    return bool(values) and all(isinstance(value, dict) for value in values)


def _flattened(record: dict, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _column(values: list[Any]) -> tuple[pa.ChunkedArray, np.ndarray | None]:
    """The values, and where they are of several types and so become text, which of them were numbers."""
    types = set(map(type, values)) - {type(None)}
    if len(types) <= 1 or types == {int, float}:
        with suppress(OverflowError, pa.ArrowInvalid):  # a whole number past 64 bits
            return pa.chunked_array([pa.array(values)]), None
    texts = [value if value is None or isinstance(value, str) else json.dumps(value) for value in values]
    return pa.chunked_array([texts], pa.string()), np.array([type(value) in (int, float) for value in values])
