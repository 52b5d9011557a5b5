"""How a result shows itself in a notebook or a terminal: as sentences and tables, one under another."""

import math
from html import escape
from typing import Any, TypeAlias

import pandas as pd

from .wording import MISSING, category_text

Displayable: TypeAlias = str | pd.DataFrame
NO_MATHS = "tex2jax_ignore mathjax_ignore"  # Jupyter would otherwise typeset any text between two dollar signs
FOUR_DECIMALS = "{:.4f}".format


class Displayed:
    """A result that lists its parts in `_parts`. A dataclass that inherits this needs `repr=False`."""

    def _parts(self) -> list[Displayable]:
        raise NotImplementedError

    def __repr__(self) -> str:
        with pd.option_context("display.float_format", FOUR_DECIMALS):
            return "\n".join(map(str, self._parts()))

    def _repr_html_(self) -> str:
        return as_html(*self._parts())


def as_html(*parts: Displayable) -> str:
    html = [
        f"<p>{escape(part)}</p>"
        if isinstance(part, str)
        else part.to_html(float_format=FOUR_DECIMALS, na_rep="undefined", max_rows=60, max_cols=30, border=0)
        for part in parts
    ]
    return f'<div class="{NO_MATHS}">{"".join(html)}</div>'


def cell_text(value: Any) -> str:
    """Return a cell as it is shown: a number in full, a category as it is spelled."""
    return MISSING if pd.isna(value) else category_text(value)


def readable(value: Any, n_digits: int = 6) -> Any:
    """Return a cell for a sentence. A number with more digits than a person would type is rounded."""
    if not isinstance(value, float) or not math.isfinite(value) or value == float(f"{value:.10g}"):
        return value
    return round(value, max(2, n_digits - 1 - math.floor(math.log10(abs(value)))))


def cell_label(name: str, cell: Any) -> str:
    return f"{name} = {cell_text(cell)}"
