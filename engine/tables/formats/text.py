"""Bytes to text."""

import re

import chardet

from ...errors import InputError
from ..wording import quoted

NOT_TABLES = {
    "a PDF": re.compile(r"%PDF-"),
    "JSON": re.compile(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*\[\s*["\d-]'),
    "a web page or XML": re.compile(r"\s*<(\?xml|!doctype|html|table)\b", re.IGNORECASE),
    "a rich text document": re.compile(r"\{\\rtf"),
}
MEDIA = {"image": "an image", "audio": "a sound file", "video": "a video"}
FORMATS = "CSV, Excel, ODS, Parquet or ARFF"


def decode(data: bytes, encoding: str | None) -> tuple[str, str]:
    """The text and its encoding."""
    if encoding is not None:
        try:
            return data.decode(encoding), encoding
        except LookupError:
            raise InputError(f"There is no encoding named {quoted(encoding)}: try utf-8, utf-16 or cp1252.") from None
        except ValueError:
            raise InputError(f"The file is not {encoding} text: choose another encoding.") from None
    found = chardet.detect(data, max_bytes=len(data))
    # chardet names no encoding for what starts like a binary format, as a first column "BMI" does like a bitmap.
    encoding = found["encoding"] or "utf-8"
    try:
        return data.decode(encoding), encoding
    except ValueError:
        raise InputError(
            f"The file looks like {_described(found['mime_type'] or '')}, not a table: "
            f"use {FORMATS}, or give the encoding if it is text."
        ) from None


def tidy_text(text: str) -> str:
    """The text without a byte-order mark and with plain line ends, unless it is plainly no table."""
    text = text.removeprefix("\ufeff")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    for description, opening in NOT_TABLES.items():
        if opening.match(text[:1000]):
            raise InputError(f"The file looks like {description}, not a table: save it as {FORMATS}.")
    return text


def _described(mime_type: str) -> str:
    if mime_type.endswith("pdf"):
        return "a PDF"
    if re.search("zip|tar|xz|7z|rar|zstd", mime_type):
        return "a compressed archive"
    return MEDIA.get(mime_type.partition("/")[0], "binary data")
