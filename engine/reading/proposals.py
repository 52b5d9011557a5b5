"""Proposing which of a file's columns are those that a model knows under other names."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher

import numpy as np
import pandas as pd

from ..errors import InputError
from ..wording import named
from .cells import as_text, trimmed
from .matching import Known, read_as
from .names import name_key, present_columns
from .table import Table, kind_of

# The least and the greatest training value of each numeric column, where they are known.
Ranges = Mapping[str, tuple[float, float]]

FIRST_ROWS = 500
ALIKE = 0.6  # the least similarity of two names that suggests one column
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
    found = table.present(known)
    by_hand = {name: column for name, column in found.items() if name in table.match}
    taken = set(found.values())
    free = [column for column in table.frame if column not in taken]
    absent = [name for name in known if name not in found]
    first = table.cells.without(np.arange(FIRST_ROWS, len(table.frame)))

    def fits(name: str, column: str) -> bool:
        categories = known[name]
        if column in taken or (categories is None and kind_of(table.frame[column]) != "numeric"):
            return False
        values = pd.Series(read_as(first, column, categories, table.conventions).values).dropna()
        if categories is None:
            return values.between(*ranges.get(name, (-np.inf, np.inf))).mean() > 0.5
        return values.isin(categories).mean() > 0.5

    def take(name: str, column: str) -> None:
        found[name] = column
        taken.add(column)

    is_narrow = len(absent) * len(free) <= MOST_PAIRS
    for name, column in _alike_pairs(absent, free) if is_narrow else ():
        if name not in found and fits(name, column):
            take(name, column)
    places, place = {column: place for place, column in enumerate(table.frame)}, -1
    for name in known:
        if name not in found:
            # The file may have an identifier, or the target, that the model's columns leave no gap for.
            following = [column for column in table.frame.columns[place + 1 : place + 4] if column not in taken]
            if fitting := [each for each in following if each != table.identifier and fits(name, each)]:
                take(name, fitting[0])
        place = places[found[name]] if name in found else place
    for name in absent if is_narrow else ():
        if name not in found and known[name] and len(fitting := [each for each in free if fits(name, each)]) == 1:
            take(name, fitting[0])

    listed = [name for name in known if name in by_hand or name in absent]
    proposed = {name: found.get(name) for name in listed if name in found or name not in optional}
    spare = {*free, *by_hand.values()}
    return Matching(
        proposed,
        tuple(name for name in proposed if name not in optional),
        {name: trimmed(as_text(cells[:1]))[0].as_py() for name, cells in first.columns.items() if name in spare},
    )


def _alike_pairs(names: list[str], columns: list[str]) -> list[tuple[str, str]]:
    """The pairs whose names are alike, the most alike first."""
    similarity = {
        (name, column): SequenceMatcher(None, name_key(name), name_key(column)).ratio()
        for name in names
        for column in columns
    }
    return sorted((pair for pair in similarity if similarity[pair] >= ALIKE), key=lambda pair: -similarity[pair])
