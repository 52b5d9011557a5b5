"""Proposing which of a file's columns are those that a model knows under other names."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher

import numpy as np
import pandas as pd

from ..errors import InputError
from ..wording import named
from .cells import as_text, trimmed
from .matching import Known, read_as
from .names import name_key, present_columns
from .roles import UNSETTLED_DATES
from .table import Table, kind_of

# The least and the greatest training value of each numeric column, where they are known.
Ranges = Mapping[str, tuple[float, float]]
# Whether the values of a file's column, named second, suit the known column that is named first.
Fits = Callable[[str, str], bool]

MOST_SKIPPED = 2  # such as an identifier or the target, for which the model's columns leave no gap
FIRST_ROWS = 500
ALIKE = 0.7  # the least similarity of two names that suggests one column
MOST_PAIRS = 2_500  # with more pairs of columns than this, only their order is looked at


@dataclass(frozen=True)
class Matching:
    """What a person needs in order to match a file's columns by hand.

    proposed: for each column that its name does not find, the file's column that was chosen or seems to be it, or None.
    needed: those of them that the file cannot be used without.
    spare: the file's columns that can be chosen, each with its first value.
    """

    proposed: dict[str, str | None]
    needed: tuple[str, ...]
    spare: dict[str, str]

    @property
    def is_possible(self) -> bool:
        return len(self.spare) >= len(self.needed)

    def checked(self, chosen: Mapping[str, str | None]) -> dict[str, str]:
        """A person's choices as the `match` of `read_like`. Every needed column must have one of its own."""
        if empty := [name for name in self.needed if chosen.get(name) is None]:
            raise InputError(f"Choose a column for {named(empty)}.")
        match = {name: column for name, column in chosen.items() if column is not None}
        return present_columns(match, list(self.spare), match)


def propose_matching(table: Table, known: Known, ranges: Ranges, optional: Collection[str] = ()) -> Matching:
    """Propose columns whose values fit: first by a like name, then by their order, then as the only one left to fit.

    An `optional` column is listed only if something is proposed for it.
    """
    present = table.present(known)
    by_name = {name: column for name, column in present.items() if name not in table.match}
    first = table.cells.without(np.arange(FIRST_ROWS, len(table.frame)))

    def fits(name: str, column: str) -> bool:
        categories = known[name]
        if categories is None and kind_of(table.frame[column]) != "numeric":
            return False
        if isinstance(categories, str):
            return kind_of(table.frame[column]) == "date" or table.left_out.get(column) == UNSETTLED_DATES
        values = pd.Series(read_as(first, column, categories, table.conventions).values).dropna()
        seen = values.between(*ranges.get(name, (-np.inf, np.inf))) if categories is None else values.isin(categories)
        return seen.mean() > 0.5

    found = _completed(present, table, known, fits, optional)
    proposed = {
        name: found.get(name) for name in known if name not in by_name and (name in found or name not in optional)
    }
    spare = first.columns.keys() - by_name.values()
    return Matching(
        proposed,
        tuple(name for name in proposed if name not in optional),
        {name: trimmed(as_text(cells[:1]))[0].as_py() for name, cells in first.columns.items() if name in spare},
    )


def _completed(
    present: dict[str, str], table: Table, known: Known, fits: Fits, optional: Collection[str]
) -> dict[str, str]:
    """`present`, with a column added for as many of the other known names as one can be proposed for."""
    found, taken = dict(present), set(present.values())
    absent, free = [name for name in known if name not in found], [each for each in table.frame if each not in taken]
    if len(absent) * len(free) > MOST_PAIRS:
        return found | _in_order(found, table, known, fits, optional)
    for name, column in _alike_pairs(absent, free):
        if name not in found and column not in found.values() and fits(name, column):
            found[name] = column
    found |= _in_order(found, table, known, fits, optional)
    for name in [name for name in absent if name not in found and known[name]]:
        if len(fitting := [each for each in free if each not in found.values() and fits(name, each)]) == 1:
            found[name] = fitting[0]
    return found


def _in_order(
    found: dict[str, str], table: Table, known: Known, fits: Fits, optional: Collection[str]
) -> dict[str, str]:
    """For each name that is not found, the next column that fits; or nothing, unless most of them line up so."""
    columns, taken = list(table.frame), {*found.values(), table.identifier}
    indices, index, lined_up = {column: index for index, column in enumerate(columns)}, -1, {}
    for name in known:
        if name in found:
            index = indices[found[name]]
            continue
        following = columns[index + 1 : index + 2 + MOST_SKIPPED]
        if column := next((each for each in following if each not in taken and fits(name, each)), None):
            lined_up[name], index = column, indices[column]
            taken.add(column)
    n_left = sum(name not in found and name not in lined_up and name not in optional for name in known)
    return lined_up if len(lined_up) > n_left else {}


def _alike_pairs(names: list[str], columns: list[str]) -> list[tuple[str, str]]:
    """The pairs whose names are alike, the most alike first."""
    similarity = {
        (name, column): SequenceMatcher(None, name_key(name), name_key(column)).ratio()
        for name in names
        for column in columns
    }
    return sorted((pair for pair in similarity if similarity[pair] >= ALIKE), key=lambda pair: -similarity[pair])
