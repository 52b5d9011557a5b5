"""Each group's measures as dots with their intervals, a panel a measure."""

import numpy as np
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from engine.evaluation import AMOUNTS, Breakdown
from engine.rendering import MEASURE_TITLES, interval_text, measure_text

from .. import text
from .style import ACCENT, MUTED, WARNING, styled

DRAWN = ("false_positive_rate", "recall", "accuracy", "mae", "bias", "coverage")
GROUP_HEIGHT, LONGEST_NAME = 42, 26


def group_chart(found: Breakdown) -> go.Figure:
    """The two groups of the largest gap are picked out. A dot's `customdata` is its group's index."""
    gap, table, outcomes = found.gap, found.table, found.outcomes
    measures = [name for name in DRAWN if name in found.measures]
    if gap and gap.measure not in measures:
        measures[-1] = gap.measure
    titles = [MEASURE_TITLES[name] for name in measures]
    figure = make_subplots(cols=len(measures), shared_yaxes=True, subplot_titles=titles, horizontal_spacing=0.04)
    names, groups = [text.plotly(name, LONGEST_NAME) for name in table.index], list(range(len(table)))
    for column, measure in enumerate(measures, 1):
        values, low, high = table[[measure, f"{measure}_low", f"{measure}_high"]].to_numpy().T
        labels = [text.plotly(measure_text(outcomes, measure, value)) for value in values]
        ends = [text.plotly(interval_text(outcomes, measure, *each)) for each in zip(low, high, strict=True)]
        in_gap = (gap.higher, gap.lower) if gap and gap.measure == measure else ()
        dots = go.Scatter(
            x=values.tolist(),
            y=groups,
            error_x={"array": high - values, "arrayminus": values - low, "width": 0, "color": MUTED},
            mode="markers+text",
            marker={"size": 10, "color": [WARNING if group in in_gap else ACCENT for group in groups]},
            text=[f"<b>{label}</b>" if group in in_gap else label for group, label in enumerate(labels)],
            textposition="top center",
            cliponaxis=False,
            customdata=[[group] for group in groups],
            hovertext=[
                f"{name}<br><b>{label}</b> ({end})" for name, label, end in zip(names, labels, ends, strict=True)
            ],
            hoverinfo="text",
        )
        figure.add_trace(dots, 1, column)
        figure.update_xaxes(range=_range(values, low, high, measure), zeroline=measure in AMOUNTS, col=column)
    ticks = [f"{name} ({n_rows:,})" for name, n_rows in zip(names, table["n_rows"], strict=True)]
    figure.update_xaxes(showticklabels=False, showgrid=False).update_annotations(font_size=13)
    figure.update_yaxes(tickvals=groups, ticktext=ticks, range=[len(groups) - 0.6, -0.7], zeroline=False)
    height = 50 + min(GROUP_HEIGHT * len(groups), 360)
    return styled(figure, height, showlegend=False, hovermode="closest", hoverdistance=-1, margin_t=28)


def _range(values: np.ndarray, low: np.ndarray, high: np.ndarray, measure: str) -> list[float]:
    """From zero, so that a gap is seen at its true size. A tiny group's interval may run off the scale."""
    reach = np.nanmax(np.abs(values), initial=0) or 1
    ends = np.nan_to_num(np.r_[0, low, high]).clip(-2 * reach, 2 * reach)
    least, most = ends.min() if measure == "bias" else 0, ends.max()
    margin = 0.12 * (most - least)
    return [least - margin, most + margin]
