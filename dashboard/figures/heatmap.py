"""The confusion matrix as a heatmap. Fills are translucent, so the theme's text is legible on all of them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from .. import text
from .style import ACCENT, MUTED, WARNING, styled, translucent

MatrixCell = tuple[int, int]

VIOLET = "#8c64dc"
GOOD_TO_BAD = [
    (0, translucent(WARNING, 0.6)),
    (0.499, translucent(WARNING, 0.1)),
    (0.5, translucent(MUTED, 0.08)),
    (0.501, translucent(ACCENT, 0.1)),
    (1, translucent(ACCENT, 0.7)),
]
REGIONS = {
    "TN": translucent(MUTED, 0.14),
    "FP": translucent(VIOLET, 0.45),
    "FN": translucent(WARNING, 0.45),
    "TP": translucent(ACCENT, 0.6),
}
# Past these many classes, cells are too small for a whole word; then for zeros, decimals or a second line.
SPACIOUS = 4
ROOMY = 8
LONGEST_TICK = 18
DIGIT_WIDTH = 0.56  # of the font's size
USUAL_WIDTH = 500  # of the cells together, in pixels


@dataclass(frozen=True)
class Highlights:
    """What to pick out, by position among all the classes: one class's regions, and one cell."""

    lit_class: int | None = None
    cell: MatrixCell | None = None


def matrix_heatmap(
    values: pd.DataFrame,
    shown: np.ndarray,
    highlights: Highlights,
    height: int,
    signed: bool = False,
    type_scale: float = 1,
) -> go.Figure:
    """The classes at the positions `shown`. `values` are counts or shares; with `signed`, differences of them."""
    cells = values.iloc[shown, shown].to_numpy()
    names = [text.plotly(name, 60) for name in values.index[shown]]
    size = len(shown)
    actual, predicted = (positions.ravel() for positions in np.indices(cells.shape))
    labels = [_label(value, signed, size) for value in cells.ravel()]
    ems_across = DIGIT_WIDTH * size * max(2, *map(len, labels))
    if highlights.lit_class is None:
        fills = _fills_by_size(cells)
    else:
        regions = 2 * (shown[actual] == highlights.lit_class) + (shown[predicted] == highlights.lit_class)
        fills = _fills_by_region(regions.reshape(cells.shape))
        if size <= ROOMY:
            labels = [f"<b>{list(REGIONS)[r]}</b><br>{label}" for r, label in zip(regions, labels, strict=True)]

    # A heatmap sends no clicks, so invisible markers lie over it and carry the numbers.
    overlay = go.Scatter(
        x=predicted.tolist(),
        y=actual.tolist(),
        mode="markers+text",
        marker={"opacity": 0},
        text=labels,
        textfont={"size": int(np.clip(min(0.5 * height / size, USUAL_WIDTH / ems_across), 9, 17 * type_scale))},
        customdata=np.column_stack([shown[actual], shown[predicted]]).tolist(),
        hovertext=[
            f"Actual: {names[i]}<br>Predicted: {names[j]}<br><b>{_label(cells[i, j], signed, 1)}</b>"
            for i, j in zip(actual, predicted, strict=True)
        ],
        hoverinfo="text",
    )
    figure = styled(go.Figure([fills, overlay]), height, hovermode="closest", hoverdistance=-1, showlegend=False)
    figure.update_layout(meta={"ems_across": ems_across})
    _label_axes(figure, values.index[shown], type_scale)
    if highlights.cell and set(highlights.cell) <= set(shown):
        y, x = (int(np.searchsorted(shown, position)) for position in highlights.cell)
        figure.add_shape(x0=x - 0.5, x1=x + 0.5, y0=y - 0.5, y1=y + 0.5, line={"width": 3, "color": VIOLET})
    return figure


def legend_notes(values: pd.DataFrame, shown: np.ndarray) -> list[str]:
    """What a reader must be told where the heatmap has had to abbreviate."""
    notes = {
        f"The {len(shown)} most confused of {len(values):,} classes.": len(shown) < len(values),
        "Figures are percentages.": len(shown) > ROOMY and values.dtypes.iloc[0].kind == "f",
        "A dash is undefined.": len(shown) > SPACIOUS and values.isna().any(axis=None),
    }
    return [note for note, applies in notes.items() if applies]


def _fills_by_size(cells: np.ndarray) -> go.Heatmap:
    """More right answers or fewer mistakes are green, the reverse orange.

    Mistakes are shaded against a quarter of the largest cell, or beside a good diagonal none would show.
    """
    known, is_right = np.nan_to_num(cells.astype(float)), np.eye(len(cells), dtype=bool)
    largest = np.abs(known).max() or 1
    mistake_scale = max(np.abs(known[~is_right]).max(initial=0), largest / 4)
    goodness = np.where(is_right, known / largest, -known / mistake_scale)
    return _fills(np.sign(goodness) * np.sqrt(np.abs(goodness)), GOOD_TO_BAD, -1, 1)


def _fills_by_region(regions: np.ndarray) -> go.Heatmap:
    return _fills(regions, list(REGIONS.values()), 0, len(REGIONS) - 1)


def _fills(z: np.ndarray, scale: list, low: float, high: float) -> go.Heatmap:
    return go.Heatmap(z=z, colorscale=scale, zmin=low, zmax=high, showscale=False, xgap=1, ygap=1, hoverinfo="skip")


def _label(value: float, signed: bool, size: int) -> str:
    if np.isnan(value):
        return "undefined" if size <= SPACIOUS else "–"
    if size > ROOMY and value == 0:
        return ""
    sign = "+" if signed and value else ""
    if not isinstance(value, float):
        label = f"{value:{sign},}"
    elif size <= ROOMY:
        label = f"{value:{sign}.1%}"
    else:
        label = f"{100 * value:{sign}.0f}" if abs(value) > 0.005 else "·"
    return label.replace("-", "−")


def _label_axes(figure: go.Figure, classes: pd.Index, type_scale: float) -> None:
    """The axes count positions, since Plotly would take classes such as 1, 3, 20 for numbers and 10-12 for a date."""
    size = len(classes)
    common = {
        "tickvals": list(range(size)),
        "ticktext": [text.plotly(name, LONGEST_TICK) for name in classes],
        "tickfont": {"size": 13 * type_scale if size <= ROOMY else 11},
        "title_font_size": 14 * type_scale,
        "showgrid": False,
        "zeroline": False,
        "title_standoff": 10,
    }
    figure.update_xaxes(title_text="<b>Predicted</b>", side="top", range=[-0.5, size - 0.5], **common)
    figure.update_yaxes(title_text="<b>Actual</b>", range=[size - 0.5, -0.5], **common)
