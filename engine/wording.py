"""The phrases that notes and messages are made of."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from difflib import get_close_matches
from itertools import islice

from .errors import InputError

MOST_LISTED = 5
LONGEST_QUOTED = 40


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def quoted(value: object) -> str:
    text = " ".join(str(value).splitlines())
    return f"“{text if len(text) <= LONGEST_QUOTED else text[: LONGEST_QUOTED - 1] + '…'}”"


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
    return f"{line_word}{'s' * (len(lines) > 1)} {listed(islice(lines, MOST_LISTED), len(lines))}"


def by_column(remarks: Mapping[str, Iterable[str]]) -> list[str]:
    """Notes from each column's remarks; the columns that share a remark share its note."""
    columns = defaultdict(list)
    for name, column_remarks in remarks.items():
        for remark in column_remarks:
            columns[remark].append(name)
    return [f"{named(names)}: {remark}." for remark, names in columns.items()]
