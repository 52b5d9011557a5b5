"""Cells from formats that store each value with its type."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...wording import named
from ..cells import LARGEST_EXACT, Cells, as_text
from ..header import unique_names


def stored_cells(
    written_names: Sequence[str],
    columns: Sequence[pa.ChunkedArray],
    declared: Mapping[int, list[str]] | None = None,
    stored: Mapping[int, np.ndarray] | None = None,
    skipped: Iterable[str] = (),
) -> Cells:
    """Numbers stay numbers, and all else becomes text. `declared` and `stored` are as in `Cells`, but by position."""
    names, notes = unique_names(list(written_names))
    categories = {position: list[str]() for position, column in enumerate(columns) if _would_be_rounded(column)}
    categories |= declared or {}
    if skipped := list(skipped):
        notes.append(f"Skipped {named(skipped)}: lists, records and raw bytes cannot be used.")
    return Cells(
        {
            name: column if _holds_numbers(column) and position not in categories else as_text(column)
            for position, (name, column) in enumerate(zip(names, columns, strict=True))
        },
        np.arange(1, len(columns[0]) + 1 if columns else 0),
        notes=tuple(notes),
        declared={names[position]: order for position, order in categories.items()},
        stored={names[position]: mask for position, mask in (stored or {}).items()},
    )


def number_text(number: float) -> str:
    """A stored number as a person would write it."""
    # Spreadsheets show 15 digits; beyond them lies only rounding error, as in 0.1 + 0.2.
    return f"{number:.0f}" if number.is_integer() and abs(number) < 1e18 else f"{number:.15g}"


def _holds_numbers(column: pa.ChunkedArray) -> bool:
    return pa.types.is_integer(column.type) or pa.types.is_floating(column.type)


def _would_be_rounded(column: pa.ChunkedArray) -> bool:
    """Whether whole numbers are too long for floats, which a column with gaps would need."""
    if not pa.types.is_integer(column.type) or (pa.types.is_signed_integer(column.type) and not column.null_count):
        return False
    return any(abs(end or 0) > LARGEST_EXACT for end in pc.min_max(column).as_py().values())
