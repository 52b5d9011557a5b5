"""JSON tables and JSON Lines."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from ...errors import InputError
from ...wording import named
from ..cells import BYTES_A_CELL, Cells, check_expansion, check_width
from .stored import python_column, stored_cells

PREAMBLE = re.compile(rb"(?:(?:```|//).*\n)*")  # a code fence or comments
OPENING = re.compile(rb'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*\[\s*["\d-]')
SPACE = re.compile(r"\s*")
NOT_RECORDS = 'The JSON is not a list of records, such as [{"age": 31}, {"age": 45}]: save it as one, or as JSON Lines.'
TABLE_KEYS = ("data", "records", "rows", "results", "items")
LONGEST_NAME = 1_000

Path = tuple[str, ...]


def is_json(text: bytes) -> bool:
    return OPENING.match(PREAMBLE.sub(b"", text[:10_000], 1)) is not None


def read_json(text: bytes) -> Cells:
    """A record a row. A record inside a record gives columns such as `address.town`."""
    found: dict[Path, dict[int, Any]] = defaultdict(dict)
    uncommented = PREAMBLE.sub(lambda preamble: b"\n" * preamble[0].count(b"\n"), text, 1)
    try:
        records = _records(list(_documents(uncommented.decode())))
        for row, record in enumerate(records):
            for path, value in _flattened(record):
                found[path][row] = value
            check_width(len(found))
        if any(sum(map(len, path)) > LONGEST_NAME for path in found):
            raise InputError(f"A column's name is longer than the limit of {LONGEST_NAME:,} characters: shorten it.")
        check_expansion(len(found) * len(records) * BYTES_A_CELL, len(text), "give the records the same keys")
        skipped = [path for path, values in found.items() if list in map(type, values.values())]
        # A record that is null in one row must not leave an empty column beside its own fields.
        parents = {path[:-1] for path in found} & found.keys()
        unused = {*skipped, *(path for path in parents if all(value is None for value in found[path].values()))}
        rows = range(len(records))
        columns = {path: python_column(list(map(found[path].get, rows))) for path in found if path not in unused}
    except InputError:
        raise
    except json.JSONDecodeError as error:
        where = f"line {error.lineno:,}, column {error.colno:,}"
        raise InputError(f"The JSON is damaged or cut short at {where}.") from None
    except (ValueError, RecursionError) as error:
        raise InputError("The JSON holds a value that cannot be read, or is nested too deeply.") from error
    return stored_cells(map(".".join, columns), columns.values(), map(".".join, skipped))


def _documents(text: str) -> Iterator[Any]:
    decoder, position = json.JSONDecoder(), 0
    while (position := SPACE.match(text, position).end()) < len(text):  # type: ignore[union-attr]
        document, position = decoder.raw_decode(text, position)
        yield document


def _records(documents: list[Any]) -> list[dict]:
    """The records of JSON Lines, of one list, or of one object."""
    if len(documents) == 1:
        documents = _records_within(documents[0]) if isinstance(documents[0], dict) else documents[0]
    if not _are_records(documents):
        raise InputError(NOT_RECORDS)
    return documents


def _records_within(document: dict) -> list[dict]:
    """The outermost list of records in an object, or else the rows of a table that is laid out as pandas does it."""
    lists = {path: value for path, value in _flattened(document) if _are_records(value)}
    if lists:
        paths = [path for path in lists if path[-1] in TABLE_KEYS] or list(lists)
        depth = min(map(len, paths))
        if len(paths := [path for path in paths if len(path) == depth]) > 1:
            raise InputError(f"The JSON holds several tables, {named(map('.'.join, paths))}: save one of them alone.")
        return lists[paths[0]]
    values = list(document.values())
    if not all(isinstance(value, list | dict) for value in values):
        return [document]
    if document.keys() - {"index"} == {"columns", "data"} and all(isinstance(row, list) for row in document["data"]):
        return [dict(zip(map(str, document["columns"]), row, strict=True)) for row in document["data"]]
    if all(isinstance(value, list) and len(value) == len(values[0]) for value in values):
        return [dict(zip(document, row, strict=True)) for row in zip(*values, strict=True)]
    if _are_records(values) and all(value.keys() == values[0].keys() for value in values):
        # The rows are whichever level is numbered; failing that, a column is what holds values of one type.
        is_uniform = all(
            len({isinstance(cell, str) for cell in value.values() if cell is not None}) < 2 for value in values
        )
        if all(map(str.isdecimal, values[0])) and (is_uniform or not all(map(str.isdecimal, document))):
            return [{name: column[row] for name, column in document.items()} for row in values[0]]
        if all(map(str.isdecimal, document)):
            return values
        if not is_uniform:
            return [{"index": row} | record for row, record in document.items()]
        if len({isinstance(next(iter(value.values())), str) for value in values}) > 1:
            return [{"index": row} | {name: column[row] for name, column in document.items()} for row in values[0]]
    raise InputError(NOT_RECORDS)


def _are_records(values: Any) -> bool:
    return isinstance(values, list) and bool(values) and all(isinstance(value, dict) for value in values)


def _flattened(record: dict, parents: Path = ()) -> Iterator[tuple[Path, Any]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flattened(value, (*parents, key))
        else:
            yield (*parents, key), value
