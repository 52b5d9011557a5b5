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
