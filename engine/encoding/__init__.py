"""From the tables and labels that users pass to the arrays that kernels read."""

from .codes import NARROW_CODES, Codes, encode
from .inputs import as_frame, encode_labels, label_array, label_codes
from .profiles import Profiles, learn_profiles
from .schema import MISSING, Column, Schema

__all__ = [
    "MISSING",
    "NARROW_CODES",
    "Codes",
    "Column",
    "Profiles",
    "Schema",
    "as_frame",
    "encode",
    "encode_labels",
    "label_array",
    "label_codes",
    "learn_profiles",
]
