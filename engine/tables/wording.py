"""The phrases that notes and messages are made of."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from ..errors import InputError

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
