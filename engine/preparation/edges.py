"""The edges of a target's bands, as a person types them."""

import re
from collections.abc import Iterable

from ..errors import InputError
from ..reading import Table, typed_number
from ..wording import quoted


def typed_edges(typed: str, table: Table, target: str) -> tuple[float, ...] | None:
    """The numbers in a text such as "10; 25" or "10, 25", each of which must part the target's values."""
    low, high = table.frame[target].min(), table.frame[target].max()
    decimal = table.conventions.decimal
    words = [word.strip() for word in re.split(";" if ";" in typed else r",?\s+", typed) if word.strip()]
    if len(words) == 1:
        # Alone, 100,200 is one number or two: whichever the column's values allow.
        whole = typed_number(words[0], decimal)
        if whole is None or ("," in words[0] and not (low <= whole < high and _fits(words[0], decimal))):
            words = [word for word in words[0].split(",") if word]
    edges = []
    for word in words:
        if (edge := typed_number(word, decimal)) is None:
            raise InputError(f"The edge {quoted(word)} is not a number: type numbers such as 10; 25.")
        if not low <= edge < high:
            raise InputError(
                f"An edge at {word} leaves a band empty: {quoted(target)} runs from {low:.15g} to {high:.15g}."
            )
        edges.append(edge)
    return tuple(edges) or None


def edges_text(edges: Iterable[float], table: Table) -> str:
    """The edges, written so that `typed_edges` reads them back."""
    return "; ".join(f"{edge:.15g}".replace(".", table.conventions.decimal) for edge in edges)


def _fits(word: str, decimal: str) -> bool:
    """Whether a word's commas can be decimal marks or thousands separators in this table."""
    return decimal == "," or all(len(part.partition(".")[0]) == 3 for part in word.split(",")[1:])
