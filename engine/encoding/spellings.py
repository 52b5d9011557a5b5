"""The texts that stand for each category, listed for a program that cannot run the reader."""

import re
import unicodedata
from collections import Counter
from typing import Any

import pandas as pd

from ..reading import TYPESET
from .column import Column, parse_number

_TYPED_QUOTES = str.maketrans(TYPESET)
_BOOLEANS = dict.fromkeys(("yes", "y", "t", "true"), "true") | dict.fromkeys(("no", "n", "f", "false"), "false")


def spellings(column: Column) -> list[list[str]]:
    """Return the usual spellings of each category in turn, and lastly those of a missing value.

    The column's own reading settles which category a spelling belongs to, so AA and aa stay apart.
    """
    holds_booleans = all(str(category).lower() in _BOOLEANS for category in column.categories)
    stored = [_as_stored(category, holds_booleans) for category in column.categories]
    typed = (text for category in column.categories for text in _as_typed(str(category)))
    texts = list(dict.fromkeys([*typed, "", *column.missing_words, *(text for each in stored for text in each)]))
    codes = dict(zip(texts, column.read(pd.Series(texts, dtype=object)).tolist(), strict=True))

    unseen, claims = len(column.categories) + 1, Counter(text for each in stored for text in each)
    for code, own in enumerate(stored):
        codes |= {text: code for text in own if codes[text] == unseen and claims[text] == 1}
    listed: list[list[str]] = [[] for _ in range(unseen + 1)]
    for text, code in codes.items():
        listed[code].append(text)
    return listed[:unseen]


def _as_typed(text: str) -> list[str]:
    bare = text.strip()
    cased = [bare, bare.lower(), bare.upper(), bare.capitalize(), bare.title()]
    return [text, *cased, bare.translate(_TYPED_QUOTES), bare.replace("'", "’"), unicodedata.normalize("NFD", bare)]


def _as_stored(category: Any, is_boolean: bool) -> list[str]:
    """Return what a database prints for a category, once it has taken it for a boolean, a number or a time."""
    text = str(category)
    if is_boolean:
        boolean = _BOOLEANS[text.lower()]
        return [boolean, str(int(boolean == "true"))]
    if (number := parse_number(text)) is not None:
        printed = [str(number), *(f"{number:.{decimals}f}" for decimals in range(3))]
        return [each for each in dict.fromkeys(printed) if parse_number(each) == number]
    if re.fullmatch(r"\d{4}-\d\d-\d\d", text):
        return [f"{text} 00:00:00"]
    return [f"{text}:00"] if re.fullmatch(r"\d\d:\d\d", text) else []
