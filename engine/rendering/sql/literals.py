"""Names and values in a dialect of SQL."""

import math
from fractions import Fraction
from typing import Any

from ...dialects import Dialect
from ...wording import number_text


def identifier(name: str, dialect: Dialect) -> str:
    quote = dialect.quote
    return quote + name.replace(quote, 2 * quote) + quote


def literal(value: Any, dialect: Dialect) -> str:
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, int):
        return str(value)
    if isinstance(value, float):
        return number(value)
    text = str(value)
    if dialect.escapes_backslash:  # its client drops a carriage return before a line break
        text = text.replace("\\", "\\\\").replace("\r", "\\r")
    text = text.replace("'", "''").replace("\0", dialect.nul)
    return f"{'' if text.isascii() else dialect.charset}'{text}'"


def estimate(value: float, dialect: Dialect) -> str:
    """Without an exponent it would be an integer or a decimal, and rounded to fit the type of the other leaves."""
    text = number(value)
    return dialect.double.format(text if "e" in text else f"{text}e0")


def number(value: float) -> str:
    if math.isinf(value):
        return "9e999" if value > 0 else "-9e999"
    # SQLite rounds twice in reading a number, and can misread one that is almost midway between two floats.
    text = number_text(value)
    is_near_midway = abs(Fraction(text) - Fraction(value)) > 0.499 * math.ulp(value)
    return f"{value:.18g}" if is_near_midway else text
