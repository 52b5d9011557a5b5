"""Columns' names: tidying them, and finding columns by them or as a person has matched them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import count

from ..errors import InputError
from ..wording import named, quoted
from .cells import PADDING, normalized_text
from .spellings import unguarded


class AbsentColumns(InputError):
    """A table lacks columns. `lack` says so without the advice, for a caller that has a way to match them."""

    lack = ""


def unique_names(written: list[str]) -> tuple[list[str], list[str]]:
    """Tidy names, with "column 3" for an empty one and "age (2)" for a repeat, and notes that say so."""
    tidy = [tidy_name(name) for name in written]
    written_names = set(tidy)
    numbers: dict[str, Iterator[int]] = defaultdict(lambda: count(2))
    names: dict[str, str] = {}
    for position, given in enumerate(tidy, 1):
        name = stem = given or f"column {position}"
        while name in names or (name != given and name in written_names):
            name = f"{stem} ({next(numbers[stem])})"
        names[name] = given
    notes = []
    if invented := [name for name, given in names.items() if not given]:
        notes.append(f"Columns without a name are called {named(invented)}.")
    if repeated := [name for name, given in names.items() if given and name != given]:
        notes.append(f"Repeated column names are numbered: {named(repeated)}.")
    return list(names), notes


def tidy_name(name: str) -> str:
    return " ".join(unguarded(normalized_text(name, "NFC").strip(PADDING)).split())


def find_columns(
    wanted: Iterable[str], names: list[str], table_name: str, match: Mapping[str, str] | None = None
) -> dict[str, str]:
    """As `present_columns`, but every wanted name must be found."""
    wanted = list(wanted)
    found = present_columns(wanted, names, match)
    if absent := [name for name in wanted if name not in found]:
        taken = set(found.values())
        others = [name for name in names if name not in taken]
        lack = f"{quoted(table_name)} has no {'column' if len(absent) == 1 else 'columns'} named {named(absent)}"
        error = AbsentColumns(f"{lack}; its other columns are {named(others)}." if others else f"{lack}.")
        error.lack = lack
        raise error
    return found


def present_columns(wanted: Iterable[str], names: list[str], match: Mapping[str, str] | None = None) -> dict[str, str]:
    """The column for each wanted name, whatever its case or padding, and with spaces or underscores between words.

    `match` gives the column of some names outright.
    """
    wanted, present, match = list(wanted), set(names), match or {}
    found = {name: match[name] for name in wanted if match.get(name) in present}
    for column, n_names in Counter(found.values()).items():
        if n_names > 1:
            both = named(name for name in found if found[name] == column)
            raise InputError(f"{quoted(column)} is matched to {both}: a column can be only one of them.")
    present -= set(found.values())
    found |= {name: name for name in wanted if name in present and name not in match}
    present -= set(found.values())
    spare = defaultdict(list)
    for column in filter(present.__contains__, names):
        spare[name_key(column)].append(column)
    for name in [name for name in wanted if name not in found and name not in match]:
        candidates = spare.pop(name_key(name), [])
        if len(candidates) > 1:
            raise InputError(f"{named(candidates)} could each be the column {quoted(name)}: rename all but one.")
        if candidates:
            found[name] = candidates[0]
    return {name: found[name] for name in wanted if name in found}


def name_key(name: str) -> str:
    """What is left of a name without its case, spaces and underscores."""
    return re.sub(r"[ _]", "", normalized_text(tidy_name(str(name)), "NFKC").casefold())
