"""Compressed files, and zip archives that hold one table."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable
from typing import Any

from ...errors import InputError
from ...wording import named
from ..cells import check_unpacked

ZIP_SIGNATURE = b"PK\x03\x04"
COMPRESSIONS: dict[bytes, Callable[[io.BytesIO], Any]] = {
    rb"\x1f\x8b\x08": gzip.open,
    rb"BZh[1-9]1AY&SY": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
}
WORKBOOK_PARTS = ("xl/", "content.xml")
HIDDEN = re.compile(r"(.*/)?(\.[^/]*|__MACOSX/.*|thumbs\.db|desktop\.ini|~\$[^/]*|)", re.IGNORECASE)
PAPERWORK = re.compile(r"(.*/)?(readme|licen[cs]e)[^/]*|.*\.(md|pdf|names|docx?|html?)", re.IGNORECASE)
BLOCK_BYTES = 64 * 1024**2


def unpacked(data: bytes) -> bytes | None:
    """What a packed file holds; None if it is not one. A workbook is a zip archive too, and is left as it is."""
    try:
        if data.startswith(ZIP_SIGNATURE):
            return _only_table(zipfile.ZipFile(io.BytesIO(data)))
        for signature, opener in COMPRESSIONS.items():
            if re.match(signature, data):
                return _within_limit(opener(io.BytesIO(data)))
    except InputError:
        raise
    except NotImplementedError as error:
        raise InputError("The zip archive is packed in a way that cannot be read: take the table out of it.") from error
    except (OSError, EOFError, ValueError, zipfile.BadZipFile, zlib.error, lzma.LZMAError) as error:
        raise InputError("The file is damaged or cut short: save or download it again.") from error
    return None


def _only_table(archive: zipfile.ZipFile) -> bytes | None:
    if any(name.startswith(WORKBOOK_PARTS) for name in archive.namelist()):
        return None
    files = [name for name in archive.namelist() if not HIDDEN.fullmatch(name)]
    tables = [name for name in files if not PAPERWORK.fullmatch(name)]
    if len(tables) != 1:
        raise InputError(f"The zip archive must hold one table, but it holds {named(files) or 'no file'}.")
    member = archive.getinfo(tables[0])
    if member.flag_bits & 1:
        raise InputError("The zip archive has a password: take the table out of it first.")
    check_unpacked(member.file_size)
    return _within_limit(archive.open(member))


def _within_limit(stream: Any) -> bytes:
    """A long stream is first measured a block at a time, so that one past the limit never fills memory."""
    with stream:
        size = 0
        while block := stream.read(BLOCK_BYTES):
            size += len(block)
            check_unpacked(size, so_far=True)
            if size < BLOCK_BYTES:
                return block
        stream.seek(0)
        return stream.read()
