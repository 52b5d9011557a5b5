"""SQL that reads a table's cells as a model's columns do, in whatever type the database holds them."""

import math
import unicodedata
from collections import Counter
from collections.abc import Iterable
from typing import Any

from ...dialects import STANDARD, Dialect
from ...encoding import Column, DateColumn, DatePart, spellings
from ...reading import DEFAULT_MISSING
from ...trees.branches import Branch, Categories, Side
from .literals import identifier, literal

LARGEST = "1e308"  # NaN and infinity lie beyond it; in SQLite, so does any text


class Cells:
    """Writes the conditions on branches. The tests of a node's branches never hold together."""

    def __init__(self, dialect: Dialect) -> None:
        self._dialect = dialect
        self._spelled: dict[str, dict[Any, tuple[str, list[str]]]] = {}

    def test(self, branch: Branch) -> str:
        """Return a condition that is true for just the rows that take a branch. For others it may be NULL."""
        tests = self._among(branch) if isinstance(branch, Categories) else self._beside(branch)
        return tests[0] if len(tests) == 1 else f"({' OR '.join(tests)})"

    def faults(self, column: Column) -> list[str]:
        """Return the conditions under which a cell would be misread."""
        dialect = self._dialect
        if isinstance(column, DateColumn):
            text, date = self._date_text(column), self._value(column)
            return [f"{text} IS NOT NULL AND ({text} LIKE '____-__-__%' AND {date} >= '0001-01-01') IS NOT TRUE"]
        if not _holds_numbers(column) or math.inf in column.categories or -math.inf in column.categories:
            return []
        faults = [f"+{self._value(column)} NOT BETWEEN -{LARGEST} AND {LARGEST}"]  # the sign stops SQLite from casting
        if dialect.malformed and not self._is_bare(column):
            faults.append(dialect.malformed.format(self._number_text(column)))
        if dialect.narrow:
            cell = identifier(column.name, dialect) if self._is_bare(column) else self._number_text(column)
            faults.append(dialect.narrow.format(cell, self._value(column)))
        return faults

    def _beside(self, side: Side) -> list[str]:
        column, value = side.column, self._value(side.column)
        if math.isinf(side.threshold):
            tests = [] if side.above else [f"{value} IS NOT NULL"]
        elif isinstance(column, DateColumn):
            tests = [f"{value} {'>=' if side.above else '<'} '{column.threshold_text(side.threshold)}'"]
        else:
            tests = [f"{value} {'>' if side.above else '<='} {literal(side.threshold, self._dialect)}"]
        return [*tests, f"{value} IS NULL"] if side.takes_missing or not tests else tests

    def _among(self, branch: Categories) -> list[str]:
        column, present = branch.column, [value for value in branch.values if value is not None]
        listed: dict[str, list[Any]]
        if isinstance(column, DatePart):
            cell = self._value(column)
            listed = {cell: [column.ordinal(value) for value in present]}
        elif _holds_numbers(column):
            cell = self._value(column)
            listed = {cell: present}
        else:
            cell, listed = identifier(column.name, self._dialect), {}
            for form, texts in map(self._spellings(column).__getitem__, branch.values):
                listed.setdefault(form, []).extend(texts)
        tests = [self._one_of(form, values) for form, values in listed.items() if values]
        return [*tests, f"{cell} IS NULL"] if None in branch.values else tests

    def _one_of(self, expression: str, values: Iterable[Any]) -> str:
        first, *others = (literal(value, self._dialect) for value in dict.fromkeys(values))
        return f"{expression} IN ({', '.join([first, *others])})" if others else f"{expression} = {first}"

    def _text(self, column: Column) -> str:
        return self._dialect.text.format(identifier(column.name, self._dialect))

    # Numbers and dates

    def _value(self, column: Column) -> str:
        """Return a cell as a number or a timestamp, which is NULL where it is missing."""
        dialect = self._dialect
        if isinstance(column, DatePart):
            return dialect.date_parts[column.part].format(self._value(column.date))
        if isinstance(column, DateColumn):  # a zone is cut off, so that the time is that on its own clock
            return dialect.timestamp.format(f"SUBSTR({self._date_text(column)}, 1, 19)")
        is_bare = self._is_bare(column)
        value = identifier(column.name, dialect) if is_bare else dialect.number.format(self._number_text(column))
        for marker in column.missing_numbers:
            value = f"NULLIF({value}, {literal(marker, dialect)})"
        return value

    def _is_bare(self, column: Column) -> bool:
        """Standard SQL is also for people to read, so it takes a column for numbers unless training's held words."""
        return self._dialect is STANDARD and not _words_among(column)

    def _number_text(self, column: Column) -> str:
        is_text = self._dialect.reads_numbers_as_text
        cell = self._text(column) if is_text else identifier(column.name, self._dialect)
        return self._unless_missing(cell, column, _words_among(column))

    def _date_text(self, column: Column) -> str:
        words = column.reading.missing
        return self._unless_missing(self._text(column), column, () if words == DEFAULT_MISSING else words)

    def _unless_missing(self, cell: str, column: Column, words: tuple[str, ...]) -> str:
        if not words:
            return f"NULLIF({cell}, '')"
        return f"CASE WHEN {self._one_of(self._text(column), ('', *words))} THEN NULL ELSE {cell} END"

    # Text

    def _spellings(self, column: Column) -> dict[Any, tuple[str, list[str]]]:
        """Return, for each category and for None, an expression of the cell and the texts that it may give.

        It drops surrounding spaces and ignores case, as the reader does, wherever that joins no two categories.
        Databases disagree on the case of other alphabets, so there the usual spellings are listed.
        """
        if column.name in self._spelled:
            return self._spelled[column.name]
        text, exact = self._text(column), self._dialect.exact.format
        names = [*map(str, column.categories), "", *column.missing_words]
        bare, folded = Counter(map(str.strip, names)), Counter(map(_folded, names))
        spelled = self._spelled[column.name] = {}
        for category, texts in zip([*column.categories, None], spellings(column), strict=True):
            name = "" if category is None else str(category).strip(" ")
            trimmed = [each.strip(" ") for each in texts]
            if any(bare[each.strip()] > 1 for each in texts) or name != name.strip():
                spelled[category] = exact(text), texts
            elif name.isascii() and folded[_folded(name)] == 1 and len({name.lower(), name.upper()} & {*texts}) == 2:
                spelled[category] = exact(f"LOWER(TRIM({text}))"), [each.lower() for each in trimmed]
            else:
                spelled[category] = exact(f"TRIM({text})"), trimmed
        return spelled


def _holds_numbers(column: Column) -> bool:
    return all(type(category) in (int, float) for category in column.categories)


def _words_among(column: Column) -> tuple[str, ...]:
    """The words, such as NA, that training's file had among a column's numbers. A database keeps those as text."""
    return dict(column.reading.missing_words).get(column.name, ())


def _folded(text: str) -> bytes:
    """Equal for any two texts that some database's LOWER makes the same ASCII, as it may İ and I."""
    return unicodedata.normalize("NFKD", text.strip()).encode("ascii", "ignore").lower()
