"""From a path or an open file to its cells, whatever the format."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, TypeAlias

from ..errors import InputError
from .cells import Cells, Layout
from .formats.delimited import read_delimited
from .formats.html import is_html, read_html
from .formats.json_records import is_json, read_json
from .formats.packed import unpacked
from .formats.parquet import is_parquet, read_parquet
from .formats.statistical import is_statistical, read_statistical
from .formats.text import code_page_notes, refuse_other_formats, tidy_text, to_utf8
from .formats.weka import is_arff, read_arff
from .formats.workbook import WORKBOOK_SIGNATURES, read_workbook
from .settings import ReadingSettings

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
    settings: ReadingSettings | None = None,
) -> Cells:
    """The file's cells. Its content decides the format. `settings` are those of the training table."""
    content, settings = file.content, settings or ReadingSettings()
    if isinstance(content, str):
        text = content.encode(errors="replace")
        refuse_other_formats(text)
        return _read_text(tidy_text(text), None, separator, header_row)
    if content.startswith(WORKBOOK_SIGNATURES):
        return read_workbook(content, sheet, header_row, file.limited, settings)
    if is_parquet(content):
        return read_parquet(content, file.limited)
    if is_statistical(content):
        return read_statistical(content, encoding or settings.code_page, file.limited)
    refuse_other_formats(content)
    text, found = to_utf8(content, encoding, settings.code_page)
    cells = _read_text(text := tidy_text(text), found, separator, header_row)
    is_guess = encoding is None and settings.code_page is None
    return replace(cells, notes=(*code_page_notes(text, found), *cells.notes)) if is_guess else cells


def _read_text(text: bytes, encoding: str | None, separator: str | None, header_row: int | None) -> Cells:
    if is_json(text):
        return replace(read_json(text), layout=Layout(encoding=encoding))
    if is_html(text):
        return read_html(text, encoding, header_row)
    return read_arff(text, encoding) if is_arff(text) else read_delimited(text, encoding, separator, header_row)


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
