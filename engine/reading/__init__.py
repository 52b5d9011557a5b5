"""Files in, typed tables out."""

from .columns import is_plain_text
from .files import PathOrFile
from .formats import FORMATS_HELP
from .matching import DATE, Known, Spellings, known_columns, match_table
from .names import AbsentColumns, present_columns
from .new_rows import match_frame, match_typed, read_like, retyped_like
from .numbers import PER_CENT, affixes_of, moved_point, typed_number, with_unit
from .proposals import Matching, propose_matching
from .reading import read_frame, read_table, with_kinds
from .roles import FEWEST_ROWS_TO_LEAVE_OUT, UNSETTLED_DATES
from .samples import SAMPLES, load_sample
from .settings import DEFAULT_MISSING, ReadingSettings
from .spellings import TYPESET
from .table import Kind, Table, UnreadableRow, distinct_counts, kind_of, kinds_of

__all__ = [
    "DATE",
    "DEFAULT_MISSING",
    "FEWEST_ROWS_TO_LEAVE_OUT",
    "FORMATS_HELP",
    "PER_CENT",
    "SAMPLES",
    "TYPESET",
    "UNSETTLED_DATES",
    "AbsentColumns",
    "Kind",
    "Known",
    "Matching",
    "PathOrFile",
    "ReadingSettings",
    "Spellings",
    "Table",
    "UnreadableRow",
    "affixes_of",
    "distinct_counts",
    "is_plain_text",
    "kind_of",
    "kinds_of",
    "known_columns",
    "load_sample",
    "match_frame",
    "match_table",
    "match_typed",
    "moved_point",
    "present_columns",
    "propose_matching",
    "read_frame",
    "read_like",
    "read_table",
    "retyped_like",
    "typed_number",
    "with_kinds",
    "with_unit",
]
