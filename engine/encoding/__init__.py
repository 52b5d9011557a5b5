"""From the tables that users pass to the arrays that kernels read."""

from ..kernels.layout import Codes
from .codes import encode
from .column import COLUMN_KINDS, CategoryColumn, Column, NumberColumn
from .profiles import Profiles, learn_profiles
from .schema import MANY_COLUMNS, Schema, as_frame

__all__ = [
    "COLUMN_KINDS",
    "MANY_COLUMNS",
    "CategoryColumn",
    "Codes",
    "Column",
    "NumberColumn",
    "Profiles",
    "Schema",
    "as_frame",
    "encode",
    "learn_profiles",
]
