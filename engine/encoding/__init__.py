"""From the tables and labels that users pass to the arrays that kernels read."""

from ..kernels.layout import Codes
from .codes import encode
from .column import MISSING, Column
from .inputs import as_frame, encode_labels, label_codes
from .profiles import Profiles, learn_profiles
from .schema import MANY_COLUMNS, Schema

__all__ = [
    "MANY_COLUMNS",
    "MISSING",
    "Codes",
    "Column",
    "Profiles",
    "Schema",
    "as_frame",
    "encode",
    "encode_labels",
    "label_codes",
    "learn_profiles",
]
