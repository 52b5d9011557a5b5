"""One colour a class, shared by the tree's picture and every chart."""

import colorsys

# Okabe and Ito's colour-blind safe set, without its black, then colours from Paul Tol's schemes.
# Yellow comes late because it is the faintest on white.
DISTINCT = (
    "#0072b2",
    "#e69f00",
    "#009e73",
    "#cc79a7",
    "#56b4e9",
    "#d55e00",
    "#aa3377",
    "#999999",
    "#ddcc77",
    "#44bb99",
)
LOW_TO_HIGH = DISTINCT[0]  # a number is shown by how deep this colour is
GOLDEN_TURN = 0.381966
LIGHTNESSES = (0.42, 0.68, 0.55)


def class_colours(n: int) -> list[str]:
    """Return hex colours for `n` classes. A class's colour depends on its position alone, not on `n`."""
    return [DISTINCT[i] if i < len(DISTINCT) else _further_colour(i) for i in range(n)]


def _further_colour(position: int) -> str:
    """Neighbours differ in lightness as well as hue, since hue alone fails colour-blind readers."""
    channels = colorsys.hls_to_rgb(position * GOLDEN_TURN % 1, LIGHTNESSES[position % len(LIGHTNESSES)], 0.5)
    return "#" + bytes(round(255 * channel) for channel in channels).hex()
