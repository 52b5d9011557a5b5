"""How a table was read, as one plain value that is saved with a model."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any, Literal, get_args

from ..errors import InputError
from .numbers import DIGITS, marker_numbers

OddRows = Literal["keep", "skip"]
DEFAULT_MISSING = ("?",)


@dataclass(frozen=True)
class ReadingSettings:
    """What a new file or a typed row inherits from a training table. None leaves a choice to the new file.

    missing: the texts that mean "no value".
    decimal: the mark that settles a number such as 1,234.
    other_decimal: the columns whose numbers use the other mark.
    strict: whether the mark was chosen although some numbers could only be read with the other.
    identifier: the column that names each row.
    formatted: whether a workbook's per cents and zero-padded codes are read as shown, and not as stored.
    missing_by_value: whether -999 among the words for missing also matches a cell that reads -999.0.
    The rest are as in `read_table`.
    """

    missing: tuple[str, ...] = DEFAULT_MISSING
    decimal: str | None = None
    other_decimal: tuple[str, ...] = ()
    strict: bool = False
    separator: str | None = None
    encoding: str | None = None
    header_row: int | None = None
    sheet: str | None = None
    odd_rows: OddRows | None = None
    identifier: str | None = None
    formatted: bool = True
    missing_by_value: bool = True

    @property
    def missing_numbers(self) -> tuple[float, ...]:
        """The numbers that mean "no value", however they are written."""
        return marker_numbers(self.missing, self.decimal or ".")

    def to_json(self) -> dict[str, Any]:
        return {name: list(value) if isinstance(value, tuple) else value for name, value in asdict(self).items()}

    @classmethod
    def from_json(cls, stored: Any) -> "ReadingSettings":
        """The settings that `to_json` gave. Anything else is refused."""
        if not isinstance(stored, dict):
            raise InputError("The reading settings are damaged.")
        for name, value in stored.items():
            if name not in _CHECKS or not _CHECKS[name](value):
                raise InputError(f"The reading setting “{name}” is damaged or unknown.")
        fields: dict[str, Any] = {name: tuple(v) if isinstance(v, list) else v for name, v in stored.items()}
        return cls(**fields)


def _is_flag(value: Any) -> bool:
    return isinstance(value, bool)


def _is_texts(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(each, str) for each in value)


def _is_text_or_none(value: Any) -> bool:
    return value is None or isinstance(value, str)


_CHECKS: dict[str, Callable[[Any], bool]] = {
    "missing": _is_texts,
    "decimal": lambda value: value in (None, *DIGITS),
    "other_decimal": _is_texts,
    "strict": _is_flag,
    "separator": lambda value: value is None or (isinstance(value, str) and len(value) == 1),
    "encoding": _is_text_or_none,
    "header_row": lambda value: value is None or (type(value) is int and value >= 0),
    "sheet": _is_text_or_none,
    "odd_rows": lambda value: value in (None, *get_args(OddRows)),
    "formatted": _is_flag,
    "missing_by_value": _is_flag,
    "identifier": _is_text_or_none,
}
