"""Finding columns by their names, or as a person has matched them."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from ..errors import InputError
from ..wording import named, quoted
from .header import tidy_name


class AbsentColumns(InputError):
    """A table lacks columns. `lack` says so without the advice, for a caller that has a way to match them."""

    lack = ""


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
    for column, count in Counter(found.values()).items():
        if count > 1:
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
    return re.sub(r"[ _]", "", unicodedata.normalize("NFKC", tidy_name(str(name))).casefold())
