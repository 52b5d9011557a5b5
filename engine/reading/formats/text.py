"""Bytes to text."""

import codecs
import re

import chardet

from ...errors import InputError
from ...wording import Note, quoted
from . import FORMATS

# How each starts, within its first bytes, and what to do with it.
OTHER_FORMATS = {
    rb"%PDF-": f"a PDF, not a table: save it as {FORMATS}",
    rb"\{\\rtf": f"a rich text document, not a table: save it as {FORMATS}",
    rb".{257}ustar[ \0]": "a tar archive: take the table out of it, or pack it as zip",
    rb".*(SPSS PORT FILE|SPSSPORT)": "an SPSS portable file (.por): save it as .sav",
    rb".{0,5}<\?xml.*(\?mso-application|<Workbook\b)": "an Excel 2003 XML workbook: save it as .xlsx",
}
START_BYTES = 200_000
UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
CODE_FENCE = b"```"
MEDIA = {"image": "an image", "audio": "a sound file", "video": "a video"}


def refuse_other_formats(data: bytes) -> None:
    for signature, description in OTHER_FORMATS.items():
        if re.match(signature, data[:1000], re.DOTALL):
            raise InputError(f"The file looks like {description}.")


def to_utf8(data: bytes, encoding: str | None, inherited: str | None = None) -> tuple[bytes, str]:
    """The text in UTF-8, which is what the parser reads, and the encoding that it came in.

    Without an `encoding`, chardet names one: Unicode or the `inherited` code page, if the user named one in training.
    """
    mime_type = "text/plain"
    try:
        if encoding is None:
            found = chardet.detect(
                data,
                encoding_era=chardet.EncodingEra.ALL if inherited else chardet.EncodingEra.MODERN_WEB,
                prefer_superset=True,
                include_encodings=[*UNICODE, inherited] if inherited else None,
                no_match_encoding=inherited or "cp1252",
                max_bytes=START_BYTES if data.isascii() else len(data),
            )
            # It names none for text with many control characters, such as cells that are padded with NULs.
            encoding, mime_type = found["encoding"] or "utf-8", found["mime_type"] or ""
            if encoding == "Windows-1252" and data.isascii():  # the superset that chardet prefers to name
                return data, "ascii"
        return data.decode(encoding).encode(), encoding
    except LookupError:
        raise unknown_encoding(encoding or inherited) from None
    except ValueError:
        if mime_type == "text/plain":
            raise InputError(f"The file is not {encoding or inherited} text: choose another encoding.") from None
        advice = f"use {FORMATS}" if b"\0" in data else "if it is text, give its encoding"
        raise InputError(f"The file looks like {_described(mime_type)}, not a table: {advice}.") from None


def unknown_encoding(name: str | None) -> InputError:
    return InputError(f"There is no encoding named {quoted(name)}: try utf-8, utf-16 or cp1252.")


def code_page_notes(text: bytes, encoding: str) -> list[str]:
    """Code pages can only be told apart by guessing, so show a word that the guess decided."""
    accent = None if encoding.lower().startswith("utf") or text.isascii() else re.search(rb"[\x80-\xff]", text)
    word = accent and re.search(r"\w*[^\0-\x7f]\w*", excerpt(text, 120, max(accent.start() - 20, 0)))
    if not word:
        return []
    advice = f"if words such as {quoted(word[0])} look wrong, choose another"
    return [Note(f"The encoding seems to be {encoding}: {advice}.", "doubt")]


def tidy_text(text: bytes) -> bytes:
    """UTF-8 text without a byte-order mark and with plain line ends."""
    text = text.removeprefix(codecs.BOM_UTF8)
    if b"\r" in text:
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if text.startswith(CODE_FENCE):  # The opening fence is skipped later, like a title.
        text = text.rstrip().removesuffix(CODE_FENCE)
    return text if text.endswith(b"\n") else text + b"\n"


def excerpt(text: bytes, size: int, start: int = 0) -> str:
    """Part of some UTF-8 text, less any character that the cut falls in."""
    return text[start : start + size].decode(errors="ignore")


def _described(mime_type: str) -> str:
    if re.search("zip|tar|xz|7z|rar|zstd", mime_type):
        return "a compressed archive"
    return MEDIA.get(mime_type.partition("/")[0], "binary data")
