"""Files in, typed tables out."""

from .files import PathOrFile
from .formats import FORMATS_HELP
from .matching import Known, known_columns, match_table
from .names import AbsentColumns, present_columns
from .new_rows import match_typed, read_like
from .numbers import typed_number
from .proposals import Matching, propose_matching
from .reading import read_table, with_kinds
from .samples import SAMPLES, load_sample
from .settings import DEFAULT_MISSING, ReadingSettings
from .table import Kind, Table, distinct_counts, kind_of, kinds_of

__all__ = [
    "DEFAULT_MISSING",
    "FORMATS_HELP",
    "SAMPLES",
    "AbsentColumns",
    "Kind",
    "Known",
    "Matching",
    "PathOrFile",
    "ReadingSettings",
    "Table",
    "distinct_counts",
    "kind_of",
    "kinds_of",
    "known_columns",
    "load_sample",
    "match_table",
    "match_typed",
    "present_columns",
    "propose_matching",
    "read_like",
    "read_table",
    "typed_number",
    "with_kinds",
]
