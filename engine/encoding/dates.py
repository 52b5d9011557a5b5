"""A column of dates, and the month, weekday, day and hour that a model derives from it."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import groupby
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from ..arrays import Array
from ..reading import DATE, ReadingSettings
from ..wording import MISSING, category_text
from .column import Column

UNITS = {"D": 86_400, "h": 3_600, "m": 60, "s": 1}  # NumPy's names, and their seconds
MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
_FIRST, _LAST = np.datetime64("0001-01-01", "s"), np.datetime64("9999-12-31", "s")


class _Part(NamedTuple):
    of: Callable[[Array], Array]  # from dates to whole numbers: a category's code, or the number itself
    categories: tuple[str, ...]


def _days(dates: Array) -> Array:
    return dates.astype("M8[D]")


PARTS = {
    "month": _Part(lambda dates: dates.astype("M8[M]").astype(np.int64) % 12, MONTHS),
    "weekday": _Part(lambda dates: (_days(dates).astype(np.int64) + 3) % 7, WEEKDAYS),  # day 0 was a Thursday
    "day": _Part(lambda dates: (_days(dates) - dates.astype("M8[M]")).astype(np.int64) + 1, ()),
    "hour": _Part(lambda dates: dates.astype("M8[h]").astype(np.int64) % 24, ()),
}


@dataclass(frozen=True)
class DateColumn(Column):
    """A cell is a whole number of `unit`s since 1970, so a threshold can be written as the first date above it."""

    kind, numeric = "date", True

    unit: str = "D"  # the longest in which training's dates were whole
    part_names: tuple[str, ...] = ()  # those of PARTS that varied in training

    @classmethod
    def learn(cls, name: str, values: pd.Series) -> Self:
        dates = cls(name)._dates(values)
        dates = dates[~np.isnat(dates)]
        unit = next(unit for unit, seconds in UNITS.items() if not (dates.astype(np.int64) % seconds).any())
        varied = [part for part in PARTS if len(dates) and np.ptp(PARTS[part].of(dates))]
        if "day" not in varied and "weekday" in varied:  # monthly figures: the weekday of the 1st means nothing
            varied.remove("weekday")
        return cls(name, unit=unit, part_names=tuple(varied))

    def read(self, values: pd.Series) -> Array:
        dates = self._dates(values)
        return np.where(np.isnat(dates), np.nan, dates.astype(f"M8[{self.unit}]").astype(np.int64))

    def _dates(self, values: pd.Series) -> Array:
        """Return dates to the second. One with a zone is taken as its own clock shows it."""
        if values.dtype.kind != "M":
            values = self._as_in_a_file(values)
        dates = pd.DatetimeIndex(values).tz_localize(None).to_numpy().astype("M8[s]")
        return np.where((dates >= _FIRST) & (dates < _LAST + np.timedelta64(1, "D")), dates, np.datetime64("NaT", "s"))

    def with_missing(self, reading: ReadingSettings) -> Self:
        return self

    @property
    def known(self) -> str:
        return DATE

    @cached_property
    def parts(self) -> "tuple[Column, ...]":
        kinds = [DateCategory if PARTS[part].categories else DateNumber for part in self.part_names]
        return tuple(
            kind(f"{part} of {self.name}", PARTS[part].categories, date=self, part=part)
            for kind, part in zip(kinds, self.part_names, strict=True)
        )

    def derive(self, cells: Array) -> list[Array]:
        is_missing, dates, derived = np.isnan(cells), self.values(np.nan_to_num(cells)), []
        for part in map(PARTS.__getitem__, self.part_names):
            derived.append(np.where(is_missing, len(part.categories) or np.nan, part.of(dates)))
        return derived

    def values(self, cells: Array) -> Array:
        seconds = np.clip(np.floor(cells) * UNITS[self.unit], _FIRST.astype(np.int64), _LAST.astype(np.int64) + 86_399)
        return np.asarray(np.datetime64(0, "s") + seconds.astype("m8[s]"))

    def typed(self, value: Any) -> str:
        return category_text(pd.Timestamp(value).tz_localize(None))

    def takes(self, typed: float | str) -> bool:
        with suppress(ValueError):
            return isinstance(typed, str) and bool(datetime.fromisoformat(typed))
        return False

    def threshold_value(self, threshold: float) -> Any:
        return pd.Timestamp(self.values(np.array([threshold + 1]))[0]) if math.isfinite(threshold) else pd.NaT

    def threshold_of(self, value: Any) -> float:
        return float(self.read(pd.Series([value]))[0]) - 0.5

    def side_text(self, threshold: float, above: bool) -> str:
        return f"{'from' if above else 'before'} {self.threshold_text(threshold)}"

    def span_text(self, low: float, high: float) -> str:
        return f"{self.threshold_text(low)} ≤ {self.name} < {self.threshold_text(high)}"


@dataclass(frozen=True, kw_only=True)
class DatePart(Column):
    """One of a date's PARTS. It reads the date's own cells."""

    date: DateColumn
    part: str

    def read(self, values: pd.Series) -> Array:
        return self.date.derive(self.date.read(values))[self.date.part_names.index(self.part)]

    def with_missing(self, reading: ReadingSettings) -> Self:
        return self

    def ordinal(self, category: str) -> int:
        """Return a month's or a weekday's number, as databases count: January and Monday are 1, and Sunday is 0."""
        number = self.categories.index(category) + 1
        return number % 7 if self.part == "weekday" else number


@dataclass(frozen=True, kw_only=True)
class DateNumber(DatePart):
    kind, numeric = "number", True


@dataclass(frozen=True, kw_only=True)
class DateCategory(DatePart):
    kind, numeric = "category", False

    def group_texts(self, values: tuple[Any, ...]) -> list[str]:
        """A run of four or more is given by its ends, as in `Jan to Oct`."""
        runs = [list(run) for is_in, run in groupby(self.categories, values.__contains__) if is_in]
        texts = [text for run in runs for text in (run if len(run) < 4 else [f"{run[0]} to {run[-1]}"])]
        return texts + [MISSING] * (None in values)

    def among_text(self, values: tuple[Any, ...]) -> str:
        *others, last = (text.strip("()") for text in self.group_texts(values))
        return f"{self.name} is {', '.join(others)}{' or ' if others else ''}{last}"


def holds_dates(values: pd.Series) -> bool:
    return values.dtype.kind == "M" or (values.dtype == object and infer_dtype(values) in ("date", "datetime"))
