"""What a model knows of the table that it was trained on: the checks' findings, a digest, and the rows it learned."""

import hashlib
from dataclasses import dataclass, field
from typing import Annotated, Literal, Self

import numpy as np
import pandas as pd
from msgspec import Meta

from ..arrays import Array
from ..forests.bagging import Bags
from ..metrics import Capacity, Costs
from ..trees import EncodedTable

FindingKind = Literal["leak", "groups", "time", "twins", "missing_code", "rests_on"]
NEW = -1  # in place of a position among the training rows
_MIXER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Finding:
    """Something about a table that would make a score mislead. docs/checks.md defines each kind and its figure."""

    kind: FindingKind
    column: str | None
    figure: float
    text: str
    is_applied: bool = False  # whether the table's reading, columns or split were changed for it


@dataclass(frozen=True)
class SavedPolicy:
    """What the cut-off for the class at `positive` was derived from, and the shares that it gave, by voting rule."""

    aim: Capacity | Costs
    positive: int
    cutoffs: dict[str, Annotated[float, Meta(ge=0, le=1)]]


@dataclass(frozen=True)
class Provenance:
    """The part that a model file holds. Nothing in it is about a single row."""

    digest: str | None = None  # of the table's labelled rows, whether learned from or held out
    findings: tuple[Finding, ...] = ()
    score: str | None = None  # a sentence on how it did on rows that it did not learn from
    rows_name: str = ""  # the user's word for the rows, such as "employees"
    # Their word for the outcome, by class, since "left" names only one. A number's is under "".
    outcome_names: dict[str, str] = field(default_factory=dict)
    policy: SavedPolicy | None = None


@dataclass(frozen=True, eq=False)
class LearnedRows:
    """A model's training rows, in training's order. A model file does not hold them."""

    X: pd.DataFrame
    identifiers: pd.Series | None = None
    groups: pd.Series | None = None  # the column by which rows were kept together


@dataclass(frozen=True, eq=False)
class Voters:
    """Which trees answer each of some rows: those that left it out, if the forest learned from it, and else all."""

    bags: Bags
    positions: Array  # of each row among the training rows, or NEW

    def __getitem__(self, rows: slice | Array) -> Self:
        return type(self)(self.bags, self.positions[rows])

    @property
    def n_learned(self) -> int:
        return int(np.count_nonzero(self.positions != NEW))

    def mask(self, weights: Array) -> Array:
        """Return trees by rows. A row that no tree of any weight left out falls back on them all."""
        mask = self.bags.left_out_at(np.maximum(self.positions, 0))
        mask[:, (self.positions == NEW) | ~mask[weights > 0].any(axis=0)] = True
        return mask


def row_hashes(table: EncodedTable) -> Array:
    """Return a number for each row, equal for rows that a model reads alike. A saved digest depends on the formula."""

    def hash_cells(cells: Array) -> Array:
        hashes = np.zeros(len(cells), np.uint64)
        for column in cells.T:
            numbers = column.view(np.float64)  # a category's code is never NaN, and is zero only if it is 0
            bits = np.where(np.isnan(numbers), -1, np.where(column << 1 == 0, 0, column))  # one NaN, and one zero
            hashes = (hashes ^ bits.view(np.uint64)) * _MIXER + _MIXER
            hashes ^= hashes >> np.uint64(32)
        return hashes

    return np.concatenate(table.map_blocks(lambda _, block: hash_cells(block.cells), 1, 1, None))


def table_digest(*parts: EncodedTable) -> str:
    """Return a digest of some rows, the same in whatever order and from whatever kind of file they come."""
    hashes = np.sort(np.concatenate([row_hashes(part) for part in parts]))
    return hashlib.sha256(hashes.astype("<u8").tobytes()).hexdigest()
