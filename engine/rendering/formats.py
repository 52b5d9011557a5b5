"""How a figure is written: an entropy, a ratio, a count of rows or a share. A `Target` writes its own values."""

import math

import numpy as np

from ..metrics import wilson_interval
from ..targets import Quantity
from ..wording import counted

PLAIN_POWERS = range(-8, 15)  # of ten; beyond them, a figure is written with an exponent
SMALL_LEAF = 20  # with fewer rows, even a unanimous leaf may be wrong one time in six


def figure(number: float) -> str:
    """Return an entropy or a gain, to the four places that textbooks print."""
    return f"{number + 0.0:.4f}"


def to_digits(number: float, size: float, digits: int, keeps_zeros: bool = False) -> str:
    """Return a number to the decimal place at which another, `size`, has so many digits."""
    power = math.floor(math.log10(abs(size) or abs(number) or 1))
    if power not in PLAIN_POWERS:
        return f"{number if abs(number) > abs(size) / 10**digits else 0:z.{digits}g}"
    text = f"{number:z,.{max(0, digits - 1 - power)}f}"
    return text if keeps_zeros or "." not in text else text.rstrip("0").rstrip(".")


def amount(weight: float) -> str:
    """Return a number of rows, or their weight where classes are weighted."""
    if abs(weight - round(weight)) < 1e-9:
        return f"{weight:,.0f}"
    return f"{weight:,.2f}" if weight > 1 else f"{weight:.3g}"


def ratio_text(value: float) -> str:
    return "undefined" if np.isnan(value) else f"{value:z.4f}"


def figure_text(value: float) -> str:
    """Return a count in full, or a ratio to four places."""
    return ratio_text(value) if isinstance(value, float) else f"{value:,}"


def range_text(target: Quantity, low: float, high: float) -> str:
    return f"{target.text(low)} to {target.text(high)}"


def share_text(share: float) -> str:
    """A share in whole per cents, which is 0% or 100% only if it is exactly so."""
    if 0 < round(share, 9) <= 0.005:
        return "under 1%"
    if 0.995 <= round(share, 9) < 1:
        return "over 99%"
    return f"{abs(share):.0%}"


def fine_share(share: float) -> str:
    """One row's share to a tenth of a per cent, since it may lie close to the cut-off."""
    return f"{share:.1%}" if 0.005 < share < 0.995 else share_text(share)


def leaf_share(share: float, n_rows: int, is_weighted: bool = False) -> str:
    """A class's share of a node, with the training rows behind it: `43% of 512 rows`, `100% of only 2 rows`."""
    rows = counted(int(n_rows), "weighted row" if is_weighted else "row")
    return f"{share_text(share)} of {'only ' if n_rows < SMALL_LEAF else ''}{rows}"


def small_leaf_note(share: float, n_rows: int) -> str:
    """For a small node, a sentence with the 95% Wilson interval of its share. For any other, nothing."""
    if n_rows >= SMALL_LEAF:
        return ""
    low, high = wilson_interval(round(share * n_rows), n_rows)
    return f"That is too few to be sure: the true share could be anywhere from {low:.0%} to {high:.0%}."
