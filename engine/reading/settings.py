"""The reading settings that are saved with a model."""

from typing import Annotated, Any, Literal

import msgspec

from ..errors import InputError
from .dates import DateOrder
from .numbers import marker_numbers

OddRows = Literal["keep", "skip"]
DEFAULT_MISSING = ("?",)


class ReadingSettings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """What a new file or a typed row inherits from a training table. None leaves a choice to the new file.

    missing: the texts that mean "no value".
    decimal: the mark that settles a number such as 1,234.
    other_decimal: the columns whose numbers use the other mark.
    strict: whether the mark was chosen although some numbers could only be read with the other.
    encoding, sheet: kept only if the user named them.
    identifier: the column that names each row.
    formatted: whether a workbook's number formats are looked at.
    missing_by_value: whether -999 among the words for missing also matches a cell that reads -999.0.
    whole_per_cents: whether 45% is 45, as models of formats 1 and 2 learned it, instead of 0.45.
    units, date_orders: pairs of a column's name and its unit, or its order of day and month.
    missing_words: pairs of a numeric column's name and the words, such as NA, that stood for its missing numbers.
    The rest are as in `read_table`.
    """

    missing: tuple[str, ...] = DEFAULT_MISSING
    decimal: Annotated[str, msgspec.Meta(pattern="^[.,]$")] | None = None
    other_decimal: tuple[str, ...] = ()
    strict: bool = False
    separator: Annotated[str, msgspec.Meta(min_length=1, max_length=1)] | None = None
    encoding: str | None = None
    header_row: Annotated[int, msgspec.Meta(ge=0)] | None = None
    sheet: str | None = None
    odd_rows: OddRows | None = None
    identifier: str | None = None
    formatted: bool = True
    missing_by_value: bool = True
    whole_per_cents: bool = False
    units: tuple[tuple[str, str], ...] = ()
    date_orders: tuple[tuple[str, DateOrder], ...] = ()
    missing_words: tuple[tuple[str, tuple[str, ...]], ...] = ()

    @property
    def missing_numbers(self) -> tuple[float, ...]:
        """The numbers that mean "no value", however they are written."""
        return marker_numbers(self.missing, self.decimal or ".")

    @property
    def code_page(self) -> str | None:
        """The encoding, unless it is one that a file shows by itself."""
        return None if (self.encoding or "utf").lower().startswith(("ascii", "utf")) else self.encoding

    def unit_of(self, column: str) -> str | None:
        return dict(self.units).get(column)

    def to_json(self) -> dict[str, Any]:
        return msgspec.to_builtins(self)

    @classmethod
    def from_json(cls, stored: Any) -> "ReadingSettings":
        """Check and load what `to_json` gave."""
        try:
            return msgspec.convert(stored, cls)
        except msgspec.ValidationError as error:
            raise InputError(f"The reading settings are damaged: {error}.") from None
