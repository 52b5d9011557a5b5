"""Files in, typed tables out."""

from .cells import Layout
from .matching import find_columns, known_columns, match_table
from .reading import read_table, with_kinds
from .samples import SAMPLES, Sample, load_sample
from .table import DEFAULT_MISSING, Kind, Table, kind_of

__all__ = [
    "DEFAULT_MISSING",
    "SAMPLES",
    "Kind",
    "Layout",
    "Sample",
    "Table",
    "find_columns",
    "kind_of",
    "known_columns",
    "load_sample",
    "match_table",
    "read_table",
    "with_kinds",
]
