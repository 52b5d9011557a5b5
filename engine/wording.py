"""The phrases that notes and messages are made of."""

import math
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import datetime
from difflib import get_close_matches
from itertools import islice
from typing import Literal

from .errors import InputError

MISSING = "(missing)"
# Controls, line separators, overrides of the writing direction, and halves of surrogate pairs.
_STEERING = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
MOST_LISTED = 5
LONGEST_QUOTED = 40

NoteKind = Literal[
    "layout",  # where the table lies in its file, and what its columns are called
    "doubt",  # a guess that the user should check
    "odd_rows",  # rows that are not data
    "values",  # how a column's cells were read
    "strays",  # cells that are no number or date, in a column of those
    "missing",  # words that were read as missing
    "null_words",  # words such as NA that stay categories, though they may mean missing
    "left_out",  # columns that a model starts without
    "unseen",  # categories that training never saw
    "drift",  # a column whose new values are mostly unlike those of training
    "split",  # rows and classes, as shared out for training and testing
]


class Note(str):
    """A sentence on what was skipped, merged or assumed, with its kind and the columns and words that it is about."""

    kind: NoteKind
    columns: tuple[str, ...]
    words: tuple[str, ...]

    def __new__(
        cls, text: str, kind: NoteKind = "values", columns: Iterable[str] = (), words: Iterable[str] = ()
    ) -> "Note":
        note = super().__new__(cls, text)
        note.kind, note.columns, note.words = kind, tuple(columns), tuple(words)
        return note


def as_note(text: str, kind: NoteKind) -> Note:
    """The text as a note of this kind, unless it has a kind already."""
    return text if isinstance(text, Note) else Note(text, kind)


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def time_left(seconds: float) -> str:
    """Return words such as `about 15 seconds left`. They are rounded, so that they do not flicker."""
    if seconds > 55:
        return f"about {counted(round(seconds / 60), 'minute')} left"
    return f"about {5 * math.ceil(seconds / 5)} seconds left"


def per_cent(share: float) -> str:
    """A share that someone chose, with all of its digits: `25%`, `17.5%`."""
    return f"{100 * share:.10g}%"


def number_text(number: float) -> str:
    """The shortest text that reads back as exactly this number, so that it routes rows as the model does."""
    return repr(float(number)).removesuffix(".0")


def category_text(value: object) -> str:
    """Return a cell in full. A date has its time only if that is not midnight, and its seconds only if it has any."""
    if isinstance(value, datetime):
        return value.isoformat(" ", "seconds").removesuffix(" 00:00:00").removesuffix(":00")
    return MISSING if value is None else number_text(value) if isinstance(value, float) else str(value)


def quoted(value: object) -> str:
    text = " ".join(str(value).splitlines())
    return f"“{text if len(text) <= LONGEST_QUOTED else text[: LONGEST_QUOTED - 1] + '…'}”"


def printable(text: str, spared: str = "") -> str:
    """Text for a terminal: whatever would steer one, line breaks included, is spelled out as in `\\x1b` or `\\n`."""
    return _STEERING.sub(lambda found: found[0] if found[0] in spared else ascii(found[0])[1:-1], text)


def listed(items: Iterable[object], total: int | None = None) -> str:
    """`a, b and c`, cut short if long. Give `total` where `items` holds only the first few."""
    words = [str(item) for item in items]
    total = len(words) if total is None else total
    words = words[:MOST_LISTED]
    if total > len(words):
        words.append(f"{total - len(words):,} more")
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def named(values: Iterable[object]) -> str:
    return listed(quoted(value) for value in values)


def require_name(name: str, known: Sequence[str], noun: str = "column") -> None:
    """Refuse a name that is not among the known ones, suggesting the closest."""
    if name in known:
        return
    by_folded = {other.casefold(): other for other in known}
    close = get_close_matches(str(name).casefold().strip(), by_folded, n=1)
    advice = f"did you mean {quoted(by_folded[close[0]])}?" if close else f"choose from {named(known)}."
    raise InputError(f"There is no {noun} named {quoted(name)}: {advice}")


def on_lines(lines: Collection[int], line_word: str) -> str:
    """`line 4`, or `lines 4, 9 and 12`."""
    noun = line_word if len(lines) == 1 else f"{line_word}s"
    return f"{noun} {listed(islice(lines, MOST_LISTED), len(lines))}"


def by_column(remarks: Mapping[str, Iterable[str]]) -> list[Note]:
    """Notes from each column's remarks; the columns that share a remark share its note."""
    columns = defaultdict(list)
    for name, column_remarks in remarks.items():
        for remark in column_remarks:
            columns[as_note(remark, "values")].append(name)
    return [Note(f"{named(names)}: {remark}.", remark.kind, names, remark.words) for remark, names in columns.items()]
