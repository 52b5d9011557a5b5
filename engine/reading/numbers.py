"""One grammar for a written number: its digits, and round them a sign, a currency or unit, and a bound."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..wording import category_text, number_text
from .cells import Texts, as_mask, fit_pattern, normalized
from .dates import MONTHS

MISSING_WORDS = frozenset(
    ["", "?", ".", "..", "na", "n/a", "nan", "null", "<na>", "\\n"]
    + [sign + word for sign in ("", "+", "-") for word in ("inf", "infinity", "∞", "nan")]
    + ["#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#spill!", "#calc!", "#error!"]
)
PER_CENT, SECONDS = "%", "s"
CURRENCY = r"[A-Z]{0,2}\$|[€£¥₹₩₽₺₪₫¢฿₦₱₴]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|BRL|SEK|NOK|DKK|PLN|Rs\.|kr\.?|zł|Kč"
SAME_UNITS = {"usd": "$", "us$": "$", "eur": "€", "gbp": "£", "inr": "₹"}
# Only these may touch the digits, since 12A, 3rd and 5more are codes. After a space any word is a unit.
COMMON_UNIT = r"(?:[kmcµ]?[gm]|ml|[KMGT]B|(?i:kg|lbs?|oz|cc|b?hp|kwh?|mph|kmpl|rpm|[kmg]?hz|mah|min|ft))[²³]?|°[CF]?"
NO_UNIT = rf"[kKM]\b|(?i:(?:thousand|[mb]illion|mio|[mb]n|lakh|crore|[ap]m|or|and|to|{MONTHS})\b)"
STYLE = re.compile(
    rf"(?P<bound>[<>]=?|[≤≥])?[-+( ]*(?P<currency>{CURRENCY})?[-+( ]*#\.?"
    rf"(?:[-+) ]*(?P<symbol>{CURRENCY}|%)|\+? ?(?P<word>{COMMON_UNIT}|(?<= )(?!{NO_UNIT})[^\W\d_]+(?:[/ ][^\W\d_]+)?))?"
    r"[-+) ]*"
)
PARTS = r"^(?P<before>\D*?)(?P<digits>[.,]?\d(?:.*\d)?)(?P<after>\D*)$"
CLOCK = r"\d{1,6}:[0-5]\d:[0-5]\d(?:\.\d+)?"
DIGITS = {
    mark: rf"(?:{digits})(?:[eE][+-]?\d+)?|{CLOCK}"
    for mark, digits in {
        ".": r"(?:\d+|[1-9]\d{0,2}(?:[, '’]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d*)?|\.\d+",
        ",": r"(?:\d+|[1-9]\d{0,2}(?:[. '’]\d{3})+)(?:,\d+)?|,\d+",
    }.items()
}
ANY_NUMBER = re.compile(rf"(\D*?)(?:{'|'.join(DIGITS.values())})(\D*)")
BARE_NUMBER = re.compile(r"-?\d{1,20}(?:\.\d{1,20})?")
AMBIGUOUS = r"\D*[1-9]\d{0,2}[.,]\d{3}\D*"
ACCOUNTING_ZERO = rf"^(?:({CURRENCY}) *-|- *({CURRENCY}))$"
RESPELLINGS = {"[−–]": "-", "[\xa0\u202f\u2009]": " "}
LONGEST_NUMBER = 50
JUST_BEYOND = 1e-6  # as a share of the bound
DECIMAL_COMMAS = "commas are read as decimal marks"


class Style(NamedTuple):
    """What stands round a number's digits. `bound` is "<", ">", "≤", "≥" or ""; `is_word` is said of the unit."""

    sign: str = ""
    unit: str = ""
    is_word: bool = False
    bound: str = ""


@dataclass(frozen=True)
class ParsedNumbers:
    """Texts read as numbers, with NaN where one is none. Text i is written in `styles[style_codes[i]]`.

    `decimal` is the mark that settled the ambiguous ones, and `contrary` says whether any fit only the other.
    """

    values: np.ndarray
    styles: list[Style]
    style_codes: np.ndarray
    remarks: list[str]
    decimal: str
    contrary: bool


@lru_cache(maxsize=1024)
def style_of(pattern: str) -> Style | None:
    """The style of a text with # for its digits, such as "$(#)"; None if that is no number."""
    if len(pattern) > LONGEST_NUMBER or not (found := STYLE.fullmatch(pattern)):
        return None
    signs = re.sub(r"[^-+()#]", "", pattern)
    if signs not in ("#", "+#", "-#", "#-", "(#)", "#+"):
        return None
    bound = "≥" if signs == "#+" else (found["bound"] or "").replace("<=", "≤").replace(">=", "≥")
    unit = " ".join(filter(None, found.group("currency", "symbol", "word")))
    return Style(signs if "-" in signs or "(" in signs else "", unit, bool(found["word"]), bound)


def written_style(text: str) -> Style | None:
    """The style of one text, or None if it is no number."""
    found = len(text) < LONGEST_NUMBER and ANY_NUMBER.fullmatch(text.replace("−", "-").replace("\xa0", " "))
    return style_of(f"{found[1]}#{found[2]}") if found else None


def looks_numeric(text: str) -> bool:
    """Whether a text is a number and could not be a column's name, as "65+" and "7 days" could."""
    if BARE_NUMBER.fullmatch(text):
        return True
    style = written_style(text)
    return style is not None and not style.is_word and not style.bound


def looks_missing(text: str) -> bool:
    return text.lower() in MISSING_WORDS


def unit_key(unit: str) -> str:
    """One key for a unit's spellings: "CC" and "cc", "year" and "years", "€" and "EUR"."""
    key = unit.lower()
    return SAME_UNITS.get(key, key.removesuffix("s") if len(key) > 2 else key)


def are_missing(texts: Texts, also: Iterable[str]) -> np.ndarray:
    """Which texts stand for no value in a column of numbers or dates."""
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


def with_unit(number: float, unit: str | None) -> str:
    """A number in full, as `45%`, `$20` or `74 bhp`."""
    if unit == PER_CENT:
        return f"{number_text(moved_point(number, 2))}%"
    prefix, suffix = affixes_of(unit)
    return f"{'-' * bool(number < 0)}{prefix}{category_text(abs(number))}{suffix}"


def affixes_of(unit: str | None) -> tuple[str, str]:
    """What a unit puts before a number's digits, and what after them."""
    if unit and unicodedata.category(unit[-1]) == "Sc":
        return unit, ""
    return "", f" {unit}" if unit and unit != PER_CENT else unit or ""


def moved_point(number: float, places: int) -> float:
    """A number times a power of ten, with no error of rounding: 0.07 is 7%, not 7.000000000000001%."""
    return float(Decimal(repr(float(number))).scaleb(places))


def other_mark(decimal: str) -> str:
    return "," if decimal == "." else "."


def evident_decimal(texts: Texts) -> str | None:
    """The decimal mark that more of the texts cannot be read without, if there is one."""
    marked = texts.filter(pc.match_substring_regex(texts, r"[.,]\d"))
    return _leading_mark(_split(marked.unique())[-1])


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


def parse_numbers(texts: pa.Array, decimal: str, strict: bool = False, whole_per_cents: bool = False) -> ParsedNumbers:
    """Read numbers in any style. Unless `strict`, `decimal` settles only the ambiguous ones."""
    digits, styles, codes, fits = _split(texts)
    if not strict:
        decimal = _leading_mark(fits) or decimal
    other = other_mark(decimal)
    contrary = fits[other] & ~fits[decimal]
    values, remarks = np.full(len(texts), np.nan), []
    if (is_clock := fits[decimal] & as_mask(pc.match_substring(digits, ":"))).any():
        parts = pc.split_pattern(digits.filter(is_clock), ":").flatten().cast(pa.float64()).to_numpy()
        values[is_clock] = parts.reshape(-1, 3) @ [3600, 60, 1]
        codes = np.where(is_clock, codes + len(styles), codes)
        styles = styles + [style._replace(unit=style.unit or SECONDS) for style in styles]
    for mark, chosen in ((decimal, fits[decimal] & ~is_clock), (other, contrary & (not strict))):
        if chosen.any():
            values[chosen], found = _magnitudes(digits.filter(chosen), mark)
            remarks += found

    def having(field: str, *wanted: str) -> np.ndarray:
        return np.array([getattr(style, field) in wanted for style in styles], bool)[codes] & np.isfinite(values)

    values[having("sign", "-#", "#-", "(#)")] *= -1
    if having("sign", "(#)").any():
        remarks.append("amounts in brackets are read as negative")
    if not whole_per_cents and (chosen := having("unit", PER_CENT)).any():
        # Dividing can miss the float that a workbook stores for the same per cent.
        values[chosen] = [float(f"{value / 100:.15g}") for value in values[chosen].tolist()]
    for bound, direction in (("<", -1), (">", 1)):
        if (chosen := having("bound", bound)).any():
            values[chosen] += direction * JUST_BEYOND * np.maximum(np.abs(values[chosen]), JUST_BEYOND)
            remarks.append("a bound such as <1 is read as just beyond its number")
    return ParsedNumbers(values, styles, codes, list(dict.fromkeys(remarks)), decimal, bool(contrary.any()))


def _split(texts: pa.Array) -> tuple[pa.Array, list[Style], np.ndarray, dict[str, np.ndarray]]:
    """Each text's digits; the styles, and each text's code among them; and by decimal mark, which are numbers."""
    if not pc.all(pc.string_is_ascii(texts)).as_py():
        # Only full-width digits are normalised, or 10² would become 102.
        texts = pc.if_else(pc.match_substring_regex(texts, "[０-９]"), normalized(texts, "NFKC"), texts)
        for pattern, plain in RESPELLINGS.items():
            texts = pc.replace_substring_regex(texts, pattern, plain)
    if pc.any(pc.match_substring_regex(texts, ACCOUNTING_ZERO)).as_py():
        texts = pc.replace_substring_regex(texts, ACCOUNTING_ZERO, r"\1\2 0")
    before, digits, after = (part.fill_null("") for part in pc.extract_regex(texts, PARTS).flatten())
    patterns = pc.binary_join_element_wise(before, after, "#").dictionary_encode()
    styles, codes = [style_of(pattern) for pattern in patterns.dictionary.to_pylist()], patterns.indices.to_numpy()
    has_style = np.array([style is not None for style in styles], bool)[codes]
    fits = {mark: fit_pattern(digits, pattern) & has_style for mark, pattern in DIGITS.items()}
    return digits, [style or Style() for style in styles], codes, fits


def _leading_mark(fits: dict[str, np.ndarray]) -> str | None:
    lead = int(fits["."].sum()) - int(fits[","].sum())
    return None if lead == 0 else "." if lead > 0 else ","


def _magnitudes(digits: pa.Array, mark: str) -> tuple[np.ndarray, list[str]]:
    """The values of digits that fit this decimal mark, and remarks on their separators."""
    remarks = []
    spaces = "spaces or apostrophes"
    for separator, name in {",": "commas", ".": "points", " ": spaces, "'": spaces, "’": spaces}.items():
        if separator != mark and pc.any(pc.match_substring(digits, separator)).as_py():
            digits = pc.replace_substring(digits, separator, "")
            remarks.append(f"{name} are read as thousands separators")
    if mark == "," and pc.any(pc.match_substring(digits, ",")).as_py():
        digits = pc.replace_substring(digits, ",", ".")
        remarks.append(DECIMAL_COMMAS)
    return digits.cast(pa.float64()).to_numpy(zero_copy_only=False), remarks
