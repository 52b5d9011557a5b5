"""From a path or an open file to its cells, whatever the format."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, TypeAlias

from ..errors import InputError
from .cells import Cells, Layout
from .formats.delimited import read_delimited
from .formats.json_records import is_json, read_json
from .formats.packed import unpacked
from .formats.parquet import is_parquet, read_parquet
from .formats.statistical import is_statistical, read_statistical
from .formats.text import code_page_notes, tidy_text, to_utf8
from .formats.weka import is_arff, read_arff
from .formats.workbook import WORKBOOK_SIGNATURES, read_workbook

PathOrFile: TypeAlias = str | os.PathLike | IO


@dataclass(frozen=True, eq=False)
class File:
    """A file's content. One that is `limited` came as a stream, as an upload does, and may unpack only so far."""

    name: str
    content: bytes | str
    limited: bool


def open_file(source: PathOrFile, name: str | None = None) -> File:
    """What a path or an open file holds, unpacked if it is compressed."""
    if isinstance(source, str | os.PathLike):
        path = Path(source).expanduser()
        try:
            file = File(name or path.name, path.read_bytes(), limited=False)
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or "not a usable path"
            raise InputError(f"Cannot open “{source}”: {cause.lower()}.") from None
    else:
        file = File(name or Path(str(getattr(source, "name", "table"))).name, _rest_of(source), limited=True)
    if isinstance(file.content, bytes) and (content := unpacked(file.content)) is not None:
        file = replace(file, content=content)
    if not file.content:
        raise InputError("The file is empty.")
    return file


def find_cells(
    file: File,
    separator: str | None = None,
    encoding: str | None = None,
    header_row: int | None = None,
    sheet: str | None = None,
    formatted: bool = True,
) -> Cells:
    """The file's cells. Its content decides the format."""
    content = file.content
    if isinstance(content, bytes) and content.startswith(WORKBOOK_SIGNATURES):
        return read_workbook(content, sheet, header_row, file.limited, formatted)
    if isinstance(content, bytes) and is_parquet(content):
        return read_parquet(content, file.limited)
    if isinstance(content, bytes) and is_statistical(content):
        return read_statistical(content, file.limited)
    return _read_text(content, encoding, separator, header_row)


def _read_text(content: bytes | str, given: str | None, separator: str | None, header_row: int | None) -> Cells:
    text, encoding = to_utf8(content, given) if isinstance(content, bytes) else (content.encode(errors="replace"), None)
    text = tidy_text(text)
    if is_json(text):
        cells = replace(read_json(text), layout=Layout(encoding=encoding))
    elif is_arff(text):
        cells = read_arff(text, encoding)
    else:
        cells = read_delimited(text, encoding, separator, header_row)
    guesses = code_page_notes(text, encoding) if encoding and not given else []
    return replace(cells, notes=(*guesses, *cells.notes))


def _rest_of(stream: IO) -> bytes | str:
    if not hasattr(stream, "read"):
        raise InputError(f"Give a path or an open file to read, not {type(stream).__name__}.")
    try:
        content = stream.read()
    except UnicodeDecodeError:
        raise InputError("The file was opened with the wrong encoding: open it in binary mode.") from None
    if not content and hasattr(stream, "seekable") and stream.seekable() and stream.tell():
        raise InputError("The open file is at its end, as after being read once: call its seek(0), or open it again.")
    return content
