"""From the tables that users pass to the arrays that kernels read."""

from ..kernels.layout import Codes
from .codes import encode
from .column import CategoryColumn, Column, Float32Column, NumberColumn
from .dates import DateColumn, DatePart
from .float32 import with_decimals
from .frames import learn_frame
from .profiles import Profiles, Tallies, learn_profiles
from .schema import MANY_COLUMNS, Schema, as_frame
from .spellings import spellings
from .ties import Ties, learn_ties
