"""Dates as people write them. A time with a zone is read as its own clock shows it."""

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from .cells import sampled

DateOrder = Literal["day_first", "month_first"]

DATE_DTYPE = np.dtype("datetime64[us]")
EARLIEST, LATEST = np.datetime64("0001-01-01", "us"), np.datetime64("9999-12-31T23:59:59.999999", "us")
MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
MONTH = rf"(?:{MONTHS})[a-z]*\.?"
DAY_PART = re.compile(rf"\d+|{MONTHS}")
DAY = r"[0-3]?\d(?:st|nd|rd|th)?"
YEAR = r"(?:\d{4}|\d\d)"
DAY_FORMS = (
    rf"\d{{4}}[-/.年](?:[01]?\d|{MONTH})[-/.月]{DAY}日?",
    rf"{DAY}[-/]{DAY}[-/]{YEAR}|{DAY}\. ?{DAY}\. ?\d{{4}}|[0-3]\d\.[01]\d\.\d\d",
    rf"{DAY}\.?[-/ ]?{MONTH}[-/ ,]*{YEAR}|{MONTH}[-/ ]{DAY}[-/ ,]+{YEAR}",
    rf"(?:19|20)\d\d(?:[-/][01]\d|[- ]{MONTH}|\d{{4}})|(?:{MONTH}[-/ ,]*|[01]?\d/)\d{{4}}",
)
TIME = r"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]m)?|\d{6}"
ZONE = r" ?(?:z|utc|gmt|[a-z]{1,3}t)? ?(?:[+-]\d\d?(?::?\d\d)?)?"
DATE = re.compile(
    rf"(?i)^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?(?P<day>{'|'.join(DAY_FORMS)})"
    rf"(?:(?:,? +(?:at )?|[t:])(?P<time>{TIME})(?P<zone>{ZONE}))?$"
)
# The formats are for days whose parts have been joined by hyphens, and whose months have three letters.
CLEAR_FORMATS = (
    *("%Y-%m-%d", "%d-%b-%Y", "%b-%d-%Y", "%d-%b-%y", "%b-%d-%y", "%Y-%b-%d"),
    *("%Y-%m", "%Y-%b", "%b-%Y", "%m-%Y", "%Y%m%d"),
)
ORDERED_FORMATS: dict[DateOrder, tuple[str, ...]] = {
    "day_first": ("%d-%m-%Y", "%d-%m-%y"),
    "month_first": ("%m-%d-%Y", "%m-%d-%y"),
}
TIME_FORMATS = ("%H:%M:%S", "%H:%M", "%H:%M:%S.%f", "%I:%M%p", "%I:%M:%S%p", "%I:%M:%S.%f%p", "%H%M%S")
SLIPS = 20  # an order is settled if this many days fit only it for each that fits only the other
# The least and greatest number, its origin and its seconds: a spreadsheet's days, Unix seconds and milliseconds.
COUNTS = ((10_000, 100_000, "1899-12-30", 86_400), (1e8, 1e10, "1970-01-01", 1), (1e11, 1e13, "1970-01-01", 1e-3))


@dataclass(frozen=True)
class ParsedDates:
    """Texts read as dates, with NaT where one is none.

    `order` is the order of day and month, if one was given or shown. `unsettled` is a day that needed one in vain.
    """

    values: np.ndarray
    remarks: list[str]
    order: DateOrder | None = None
    unsettled: str | None = None


def look_like_dates(texts: pa.Array) -> bool:
    """A quick test on a sample of a column's distinct texts."""
    sample = [text for text in sampled(texts, 50).to_pylist() if text]
    return 3 * sum(len(text) < 60 and DATE.match(text) is not None for text in sample) >= max(len(sample), 1)


def parse_dates(texts: pa.Array, order: DateOrder | None) -> ParsedDates:
    """Read dates in any usual spelling. Day and month have one order for all: `order`, or the one that they show."""
    with suppress(pa.ArrowInvalid):  # Arrow reads ISO dates quickly, but is slow to give up on others.
        texts.drop_null()[:20].cast(pa.timestamp("us"))
        return ParsedDates(texts.cast(pa.timestamp("us")).to_numpy(zero_copy_only=False), [], order)
    day, time, zone = (part.fill_null("") for part in pc.extract_regex(texts, DATE.pattern).flatten())
    day, time = day.dictionary_encode(), time.dictionary_encode()
    written = day.dictionary.to_pylist()
    plain = np.array(["-".join(DAY_PART.findall(each.lower())) for each in written], object)
    days = _parsed(plain, CLEAR_FORMATS)
    ordered = {each: _parsed(np.where(np.isnat(days), plain, ""), ORDERED_FORMATS[each]) for each in ORDERED_FORMATS}
    first, second = ordered.values()
    only_first = np.count_nonzero(~np.isnat(first) & np.isnat(second))
    only_second = np.count_nonzero(~np.isnat(second) & np.isnat(first))
    shown: DateOrder | None = None
    if max(only_first, only_second) > SLIPS * min(only_first, only_second):
        shown = "day_first" if only_first > only_second else "month_first"
    remarks, unsettled = [], None
    order = order or shown
    if len(differing := np.flatnonzero(first.view(np.int64) != second.view(np.int64))):
        unsettled = None if order else written[differing[0]]
        remarks.append(f"dates are read {(order or '').replace('_', ' ')}")
        if shown and shown != order:
            remarks[-1] += f", though they seem to be {shown.replace('_', ' ')}"
    if pc.any(pc.not_equal(zone, "")).as_py():
        remarks.append("times are read as written, without their zones")
    days = np.where(np.isnat(days), ordered[order] if order else np.where(np.isnat(first), second, first), days)
    clocks = [each.replace(" ", "").replace(",", ".") or "0:00" for each in time.dictionary.to_pylist()]
    times = _parsed(np.array(clocks, object), TIME_FORMATS) - np.datetime64("1900-01-01")
    return ParsedDates(days[day.indices.to_numpy()] + times[time.indices.to_numpy()], remarks, order, unsettled)


def dates_of_numbers(numbers: np.ndarray) -> np.ndarray:
    """Numbers that are said to be dates: 20200114, a spreadsheet's day number, or a Unix time."""
    dates = np.full(len(numbers), "NaT", DATE_DTYPE)
    is_digits = (numbers >= 1000_01_01) & (numbers <= 9999_12_31)
    dates[is_digits] = _parsed(numbers[is_digits].astype(np.int64).astype(str), ("%Y%m%d",))
    for low, high, origin, seconds in COUNTS:
        chosen = (low <= numbers) & (numbers < high)
        dates[chosen] = dates_after(origin, numbers[chosen] * seconds)
    return dates


def dates_after(origin: str, seconds: np.ndarray) -> np.ndarray:
    """The dates so many seconds after an origin, to the millisecond; NaT outside the years 1 to 9999."""
    milliseconds = np.round(np.where(np.abs(seconds) < 1e12, seconds, np.nan) * 1000).astype("timedelta64[ms]")
    return possible_dates(np.datetime64(origin, "us") + milliseconds)


def possible_dates(dates: np.ndarray) -> np.ndarray:
    return np.where((dates >= EARLIEST) & (dates <= LATEST), dates, np.datetime64("NaT", "us"))


def _parsed(texts: np.ndarray, formats: tuple[str, ...]) -> np.ndarray:
    """Each text under the first of the formats that fits it."""
    dates = np.full(len(texts), "NaT", DATE_DTYPE)
    for each in formats:
        if (left := np.isnat(dates) & (texts != "")).any():
            dates[left] = pd.to_datetime(texts[left], format=each, errors="coerce").to_numpy(DATE_DTYPE)
    return dates
