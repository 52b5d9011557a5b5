"""A file's cells, in named columns, before anything is made of them."""

import unicodedata
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..errors import MAX_COLUMNS, MAX_UNPACKED_BYTES, InputError

Texts: TypeAlias = pa.Array | pa.ChunkedArray

BYTES_A_CELL = 8
LARGEST_EXACT = 2**53
RUNS = 10
LONGEST_NORMALIZED = 1_000  # normalising a run of accents takes quadratic time
MOST_EXPANSION, SMALL_TABLE_BYTES = 50, 64 * 1024**2
ASCII_PADDING = " \t\r\n\0"
# Spaces of every width, and the invisible characters that web pages and fixed-width exports leave behind.
PADDING = ASCII_PADDING + "\xa0\u2002\u2003\u2007\u2009\u200b\u200e\u200f\u202f\u3000\ufeff"


@dataclass(frozen=True)
class Layout:
    """Where the table was found in its file. A field is None where the format has no such thing."""

    separator: str | None = None
    encoding: str | None = None
    header_row: int | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    visible_sheets: tuple[str, ...] = ()


class StoredColumn(NamedTuple):
    """A column's cells, and its entries in `Cells.stored`, `Cells.units` and `Cells.declared`."""

    cells: pa.ChunkedArray
    numbers: np.ndarray | None = None
    unit: str | None = None
    categories: list[str] | None = None


@dataclass(frozen=True, eq=False)
class Cells:
    """Columns of text, or of numbers or dates where the format stores them so, and the line on which each row starts.

    notes: what was assumed in finding the cells.
    declared: the columns that the file calls categorical, each with the order of its categories if it gives one.
    short: the lines that had too few cells.
    long: by line, the cells that a row had beyond the last column.
    odd: by line, why a row that was kept is not data.
    n_empty: how many empty rows were dropped from among the others.
    stored: for a column of text, the number that the file stores behind each cell, or NaN.
    units: the unit of a column's stored numbers.
    left_out: the columns that the file itself sets aside, each with the reason.
    numeric, target: the columns that the file declares to be so.
    """

    columns: dict[str, pa.ChunkedArray]
    lines: np.ndarray
    layout: Layout = Layout()
    notes: tuple[str, ...] = ()
    declared: dict[str, list[str]] = field(default_factory=dict)
    short: frozenset[int] = frozenset()
    long: dict[int, list[str]] = field(default_factory=dict)
    odd: dict[int, str] = field(default_factory=dict)
    n_empty: int = 0
    stored: dict[str, np.ndarray] = field(default_factory=dict)
    units: dict[str, str] = field(default_factory=dict)
    numeric: frozenset[str] = frozenset()
    left_out: dict[str, str] = field(default_factory=dict)
    target: str | None = None

    @classmethod
    def of(cls, columns: dict[str, StoredColumn], **fields: Any) -> "Cells":
        """The columns' cells. Unless `fields` gives their lines, the rows are numbered from 1."""
        n_rows = max((len(column.cells) for column in columns.values()), default=0)
        fields.setdefault("lines", np.arange(1, n_rows + 1))
        return cls(
            {name: column.cells for name, column in columns.items()},
            declared={name: column.categories for name, column in columns.items() if column.categories is not None},
            stored={name: column.numbers for name, column in columns.items() if column.numbers is not None},
            units={name: column.unit for name, column in columns.items() if column.unit},
            **fields,
        )

    @classmethod
    def from_frame(cls, frame: pd.DataFrame) -> "Cells":
        return cls.of({name: StoredColumn(pa.chunked_array([pa.array(column)])) for name, column in frame.items()})

    @property
    def line_word(self) -> str:
        return "line" if self.layout.separator else "row"

    def row(self, position: int) -> list[str]:
        return [(column[position].as_py() or "").strip(PADDING) for column in self.columns.values()]

    def without(self, positions: np.ndarray) -> "Cells":
        if not len(positions):
            return self
        kept = np.ones(len(self.lines), bool)
        kept[positions] = False
        mask = pa.array(kept)
        columns = {name: column.filter(mask) for name, column in self.columns.items()}
        stored = {name: numbers[kept] for name, numbers in self.stored.items()}
        return replace(self, columns=columns, lines=self.lines[kept], stored=stored)

    def typed_texts(self, name: str) -> pa.ChunkedArray:
        """A column's cells that were written as text, without the stored numbers."""
        column = self.columns[name]
        if column.type != pa.string():
            return pa.chunked_array([], pa.string())
        return column.filter(np.isnan(self.stored[name])) if name in self.stored else column

    def texts(self) -> pa.Table:
        """Every cell as the text that the file has for it."""
        return pa.table({name: as_text(column) for name, column in self.columns.items()})

    def as_typed(self) -> pd.DataFrame:
        return self.texts().to_pandas()


def as_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    if column.type == pa.string() and not column.null_count:
        return column
    return column.cast(pa.string()).fill_null("")


def trimmed(texts: Texts) -> Texts:
    if pc.all(pc.string_is_ascii(texts)).as_py():
        return pc.ascii_trim(texts, ASCII_PADDING)
    return pc.utf8_trim(texts, PADDING)


def normalized(texts: Texts, form: str) -> Texts:
    """The texts in a Unicode normal form. Very long ones stay as they are."""
    is_short = pc.less_equal(pc.binary_length(texts), LONGEST_NORMALIZED)
    return pc.if_else(is_short, pc.utf8_normalize(pc.if_else(is_short, texts, ""), form), texts)


def normalized_text(text: str, form: Literal["NFC", "NFKC"]) -> str:
    return text if len(text) > LONGEST_NORMALIZED else unicodedata.normalize(form, text)


def as_mask(conditions: pa.Array | pa.ChunkedArray) -> np.ndarray:
    """Arrow's booleans as NumPy's, with False for null."""
    return conditions.fill_null(False).to_numpy(zero_copy_only=False)


def fit_pattern(texts: Texts, pattern: str) -> np.ndarray:
    """Whether each text, as a whole, fits a regular expression."""
    return as_mask(pc.match_substring_regex(texts, f"^(?:{pattern})$"))


def sampled(column: Texts, size: int = 500) -> pa.Array:
    """Up to `size` cells from all over a column."""
    column = pa.chunked_array(column if isinstance(column, pa.ChunkedArray) else [column])
    if len(column) <= size:
        return column.combine_chunks()
    # Runs of cells, because picking single ones makes Arrow copy the whole column first.
    run = size // RUNS
    runs = [column.slice(start, run) for start in np.linspace(0, len(column) - run, RUNS).astype(int)]
    return pa.concat_arrays([part.combine_chunks() for part in runs])


def check_width(n_columns: int) -> None:
    if n_columns > MAX_COLUMNS:
        raise InputError(f"The table has more columns than the limit of {MAX_COLUMNS:,}: remove some and try again.")


def check_expansion(n_bytes: int, file_bytes: int, advice: str) -> None:
    """Refuse a table that would take far more memory than its unpacked file."""
    if n_bytes > max(SMALL_TABLE_BYTES, MOST_EXPANSION * file_bytes):
        raise InputError(
            f"Filled out, the table would take {n_bytes / 1024**2:,.0f} MB, over the limit of {MOST_EXPANSION} times "
            f"its file's size: {advice}."
        )
    check_unpacked(n_bytes)


def check_unpacked(n_bytes: int, so_far: bool = False) -> None:
    """Refuse a file that unpacks to this size, or that has reached it `so_far`."""
    if n_bytes > MAX_UNPACKED_BYTES:
        size = "be" if so_far else f"take {n_bytes / 1024**3:,.1f} GB,"
        raise InputError(
            f"Unpacked, the file would {size} over the limit of {MAX_UNPACKED_BYTES / 1024**3:g} GB: "
            "save fewer rows or columns."
        )
