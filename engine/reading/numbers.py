"""Numbers as people write them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .cells import Texts, as_mask, fit_pattern

MISSING_WORDS = frozenset(
    ["", "?", ".", "..", "na", "n/a", "nan", "null", "<na>", "\\n"]
    + [sign + word for sign in ("", "+", "-") for word in ("inf", "infinity", "∞", "nan")]
    + ["#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#spill!", "#calc!", "#error!"]
)
CURRENCY = "[$€£¥₹₩₽₺₪₫¢]"
DIGITS = {
    ".": r"(?:\d+|[1-9]\d{0,2}(?:[, '’]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d*)?|\.\d+",
    ",": r"(?:\d+|[1-9]\d{0,2}(?:[. '’]\d{3})+)(?:,\d+)?|,\d+",
}


def _number(digits: str) -> str:
    bare = rf"(?:{digits})(?:[eE][+-]?\d+)?"
    amount = rf"[+-]?(?:{CURRENCY} ?)?{bare}|{CURRENCY} ?-{bare}|[+-]?{bare} ?(?:{CURRENCY}|%)"
    # Accountants put a negative amount in brackets.
    return rf"{amount}|\((?:{CURRENCY} ?)?{bare}\)"


NUMBER = {mark: _number(digits) for mark, digits in DIGITS.items()}
ANY_NUMBER = re.compile("|".join(NUMBER.values()))
AMBIGUOUS = r"\D*[1-9]\d{0,2}[.,]\d{3}\D*"
DECIMAL_COMMAS = "commas are read as decimal marks"
RESPELLINGS = {"[−–]": "-", "[\xa0\u202f\u2009]": " "}


@dataclass(frozen=True)
class ParsedNumbers:
    """Texts read as numbers: NaN where one is none, and remarks on any liberty taken.

    `decimal` is the mark that settled the ambiguous ones, and `contrary` says whether any fit only the other.
    """

    values: np.ndarray
    remarks: list[str]
    decimal: str
    contrary: bool


def looks_numeric(text: str) -> bool:
    return len(text) < 50 and ANY_NUMBER.fullmatch(text) is not None


def looks_missing(text: str) -> bool:
    return text.lower() in MISSING_WORDS


def are_missing(texts: Texts, also: Iterable[str]) -> np.ndarray:
    """Which texts stand for no value in a column of numbers."""
    words = pa.array(MISSING_WORDS.union(word.lower() for word in also), pa.string())
    return as_mask(pc.is_in(pc.utf8_lower(texts), words))


@lru_cache(maxsize=64)
def marker_numbers(missing: tuple[str, ...], decimal: str) -> tuple[float, ...]:
    """The numbers among the words for a missing value, so that -999 also stands for -999.0."""
    numbers = (typed_number(word.strip(), decimal) for word in missing)
    return tuple(number for number in numbers if number is not None)


def typed_number(text: str, decimal: str) -> float | None:
    """One number as a person typed it, or None if it is none."""
    return float(parse_numbers(pa.array([text]), decimal).values[0]) if looks_numeric(text) else None


def other_mark(decimal: str) -> str:
    return "," if decimal == "." else "."


def evident_decimal(texts: Texts) -> str | None:
    """The decimal mark that more of the texts cannot be read without, if there is one."""
    return _leading_mark(_fits(texts))


def _fits(texts: Texts) -> dict[str, np.ndarray]:
    return {mark: fit_pattern(texts, pattern) for mark, pattern in NUMBER.items()}


def _leading_mark(fits: dict[str, np.ndarray]) -> str | None:
    lead = int(fits["."].sum()) - int(fits[","].sum())
    return None if lead == 0 else "." if lead > 0 else ","


def parse_plain(texts: Texts, decimal: str) -> np.ndarray | None:
    """The quick way, for a column with nothing but bare numbers and nulls; None for any other."""
    if decimal == ",":
        if pc.any(pc.match_substring(texts, ".")).as_py():
            return None
        texts = pc.replace_substring(texts, ",", ".")
    try:
        return texts.cast(pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None


def parse_numbers(texts: Texts, decimal: str, strict: bool = False) -> ParsedNumbers:
    """Read numbers with separators and signs. Unless `strict`, `decimal` settles only the ambiguous ones."""
    texts = _in_ascii(texts)
    fits = _fits(texts)
    if not strict:
        decimal = _leading_mark(fits) or decimal
    other = other_mark(decimal)
    contrary = fits[other] & ~fits[decimal]
    values = np.full(len(texts), np.nan)
    remarks = []
    for mark, chosen in ((decimal, fits[decimal]), (other, contrary & (not strict))):
        if chosen.any():
            written = texts.filter(pa.array(chosen))
            values[chosen] = _values(written, mark)
            remarks += _remarks(written, mark)
    return ParsedNumbers(values, list(dict.fromkeys(remarks)), decimal, bool(contrary.any()))


def _in_ascii(texts: Texts) -> Texts:
    if pc.all(pc.string_is_ascii(texts)).as_py():
        return texts
    # Only full-width digits are normalised, or 10² would become 102.
    texts = pc.if_else(pc.match_substring_regex(texts, "[０-９]"), pc.utf8_normalize(texts, "NFKC"), texts)
    for pattern, plain in RESPELLINGS.items():
        texts = pc.replace_substring_regex(texts, pattern, plain)
    return texts


def _values(written: Texts, mark: str) -> np.ndarray:
    bare = pc.replace_substring_regex(pc.replace_substring(written, "(", "-"), rf"[^0-9eE+\-{mark}]", "")
    return pc.replace_substring(bare, mark, ".").cast(pa.float64()).to_numpy(zero_copy_only=False)


def _remarks(written: Texts, mark: str) -> list[str]:
    other, other_name = (",", "commas") if mark == "." else (".", "points")
    signs = {
        rf"\d[{other}]\d": f"{other_name} are read as thousands separators",
        r"\d[ '’]\d": "spaces or apostrophes are read as thousands separators",
        CURRENCY: "currency signs are dropped",
        "%": "per cent signs are dropped, so 50% is 50",
        r"\(": "amounts in brackets are read as negative",
    }
    if mark == ",":
        signs[","] = DECIMAL_COMMAS
    return [remark for sign, remark in signs.items() if pc.any(pc.match_substring_regex(written, sign)).as_py()]
