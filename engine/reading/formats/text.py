"""Bytes to text."""

import codecs
import re
from typing import Any

import chardet

from ...errors import InputError
from ...wording import Note, quoted
from . import FORMATS

NOT_TABLES = {
    "a PDF": re.compile(r"%PDF-"),
    "a web page or XML": re.compile(r"\s*<(\?xml|!doctype|html|table)\b", re.IGNORECASE),
    "a rich text document": re.compile(r"\{\\rtf"),
}
START_BYTES = 200_000
# Hardly anything writes it any more, yet a few French or Russian words are easily taken for it.
UNLIKELY = ("mac-cyrillic",)
UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
CODE_FENCE = b"```"
MEDIA = {"image": "an image", "audio": "a sound file", "video": "a video"}


def to_utf8(data: bytes, encoding: str | None, usual: str | None = None) -> tuple[bytes, str]:
    """The text in UTF-8, which is what the parser reads, and the encoding that it came in.

    Without an `encoding`, chardet names one. If `usual` is a code page, it is the only one that chardet may name.
    """
    among: dict[str, Any] = {"exclude_encodings": UNLIKELY}
    if is_code_page(usual):
        among = {"include_encodings": [*UNICODE, usual], "no_match_encoding": usual}
    mime_type = "text/plain"
    try:
        if encoding is None:
            # One accent in the last row can decide it; a file with none shows nothing new after its start.
            found = chardet.detect(data, max_bytes=START_BYTES if data.isascii() else len(data), **among)
            # It names none for text with many control characters, such as cells that are padded with NULs.
            encoding, mime_type = found["encoding"] or "utf-8", found["mime_type"] or ""
        return data if encoding == "ascii" and data.isascii() else data.decode(encoding).encode(), encoding
    except LookupError:
        raise InputError(f"There is no encoding named {quoted(encoding)}: try utf-8, utf-16 or cp1252.") from None
    except ValueError:
        if mime_type == "text/plain":
            raise InputError(f"The file is not {encoding or usual} text: choose another encoding.") from None
        advice = f"use {FORMATS}" if b"\0" in data else "if it is text, give its encoding"
        raise InputError(f"The file looks like {_described(mime_type)}, not a table: {advice}.") from None


def is_code_page(encoding: str | None) -> bool:
    return encoding is not None and not encoding.lower().startswith(("ascii", "utf"))


def code_page_notes(text: bytes, encoding: str) -> list[str]:
    """Code pages can only be told apart by guessing, so show a word that the guess decided."""
    accent = re.search(rb"[\x80-\xff]", text) if is_code_page(encoding) else None
    word = accent and re.search(r"\w*[^\0-\x7f]\w*", excerpt(text, 120, max(accent.start() - 20, 0)))
    if not word:
        return []
    advice = f"if words such as {quoted(word[0])} look wrong, choose another"
    return [Note(f"The encoding seems to be {encoding}: {advice}.", "doubt")]


def tidy_text(text: bytes) -> bytes:
    """UTF-8 text without a byte-order mark and with plain line ends, unless it is plainly no table."""
    text = text.removeprefix(codecs.BOM_UTF8)
    if b"\r" in text:
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if text.startswith(CODE_FENCE):  # The opening fence is skipped later, like a title.
        text = text.rstrip().removesuffix(CODE_FENCE)
    for description, opening in NOT_TABLES.items():
        if opening.match(excerpt(text, 1000)):
            raise InputError(f"The file looks like {description}, not a table: save it as {FORMATS}.")
    return text if text.endswith(b"\n") else text + b"\n"


def excerpt(text: bytes, size: int, start: int = 0) -> str:
    """Part of some UTF-8 text, less any character that the cut falls in."""
    return text[start : start + size].decode(errors="ignore")


def _described(mime_type: str) -> str:
    if mime_type.endswith("pdf"):
        return "a PDF"
    if re.search("zip|tar|xz|7z|rar|zstd", mime_type):
        return "a compressed archive"
    return MEDIA.get(mime_type.partition("/")[0], "binary data")
