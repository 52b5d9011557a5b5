"""Short ways to read a table written out in a test."""

import io

import pytest

from engine import InputError, read_table


def read(content, **options):
    return read_table(io.BytesIO(content.encode() if isinstance(content, str) else content), **options)


def column_of(cells, **options):
    """The table that has these cells as its column "x"."""
    return read("x\ty\n" + "".join(f"{cell}\t{'ab'[row % 2]}\n" for row, cell in enumerate(cells)), **options)


def values(column):
    return column.astype(object).where(column.notna(), None).tolist()


def rows(table):
    return [values(row) for _, row in table.frame.astype(object).iterrows()]


def said(table):
    return "\n".join(table.notes)


def refusal(content, **options):
    with pytest.raises(InputError) as caught:
        read(content, **options)
    return str(caught.value)
