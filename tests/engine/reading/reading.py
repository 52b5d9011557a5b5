"""Short ways to read a table written out in a test."""

import io
import json
from pathlib import Path

import pytest

from engine import InputError, read_table
from engine.reading import ReadingSettings, known_columns, match_table, read_like

CASES = Path(__file__).parents[2] / "data" / "cases"


def read(content, **options):
    return read_table(io.BytesIO(content.encode() if isinstance(content, str) else content), **options)


def like(table, content, stored=None, known=None, **overrules):
    """A new file's rows, read as a model that was trained on the table and saved would read them."""
    known = known or known_columns(table.frame)
    saved = stored or ReadingSettings.from_json(json.loads(json.dumps(table.settings.to_json())))
    source = io.BytesIO(content.encode() if isinstance(content, str) else content)
    return match_table(read_like(source, saved, known, **overrules), known)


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
