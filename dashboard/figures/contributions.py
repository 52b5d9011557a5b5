"""Charts of what drives a model: contributions over many rows and for one, a lever, and importance."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from engine.explaining import Driver
from engine.rendering import OutputWords, Waterfall, direction_text

from .. import text
from .style import ACCENT, CLEAR, MUTED, styled, translucent

HEIGHT = 380
LONGEST_NAME = 22
HIGHLIGHT = translucent(MUTED, 0.18)


def _height(n_bars: int) -> int:
    return min(HEIGHT, 60 + 38 * n_bars)


def _with_rows(figure: go.Figure, labels: Sequence[str]) -> go.Figure:
    """Label the bars from the top down. The axis holds integers, so that no label is taken for a number or a date."""
    return figure.update_yaxes(tickvals=list(range(len(labels))), ticktext=list(labels), autorange="reversed")


def _clickable(
    figure: go.Figure, columns: Sequence[str | None], hovers: Sequence[str], picked: str | None
) -> go.Figure:
    """Lay a band over the whole width of each bar that stands for a column, so that a short bar is as easy to click."""
    indices = [index for index, column in enumerate(columns) if column is not None]
    figure.update_traces(hoverinfo="skip")
    figure.add_bar(
        x=[1] * len(indices),
        y=indices,
        xaxis="x2",
        orientation="h",
        width=1,
        marker={"color": [HIGHLIGHT if columns[index] == picked else CLEAR for index in indices], "line_width": 0},
        unselected={"marker": {"opacity": 1}},
        customdata=[[columns[index]] for index in indices],
        hovertext=[hovers[index] for index in indices],
        hoverinfo="text",
    )
    bands = {"overlaying": "x", "range": [0, 1], "visible": False, "fixedrange": True}
    return figure.update_layout(xaxis2=bands, barmode="overlay", showlegend=False)


def under_lines(figure: go.Figure, lines: Sequence[str]) -> go.Figure:
    """Write a line above each row of marks, so that a narrow screen has room for both."""
    for index, line in enumerate(lines):
        figure.add_annotation(x=0, xref="paper", y=index - 0.2, text=line, xanchor="left", showarrow=False, borderpad=0)
    return figure.update_yaxes(visible=False, range=[len(lines) - 0.5, -0.5])


def output_axis(words: OutputWords, title: str) -> dict[str, Any]:
    """Return an axis in the output's units. A share's starts at zero."""
    units = words.written
    ticks = {"tickprefix": text.plotly(units.prefix), "ticksuffix": text.plotly(units.suffix)}
    return ({"tickformat": ".1~%"} if units.suffix == "%" else ticks) | {
        "title_text": text.plotly(title[0].upper() + title[1:], 44),
        "rangemode": "tozero" if words.is_share else "normal",
        "showgrid": True,
    }


def driver_bars(drivers: Sequence[Driver], words: OutputWords, colour: str, picked: str) -> go.Figure:
    title = "Mean contribution, up or down"
    scale, axis = (100, {"title_text": f"{title}, in points"}) if words.is_share else (1, output_axis(words, title))
    sizes, indices = [scale * each.size for each in drivers], list(range(len(drivers)))
    lines = [f"<b>{text.plotly(each.name, 30)}</b>  {text.plotly(direction_text(each), 80)}" for each in drivers]
    figure = go.Figure(go.Bar(x=sizes, y=indices, orientation="h", marker_color=colour, width=0.3, offset=0.08))
    under_lines(figure, lines).update_xaxes(range=[0, 1.05 * max(sizes)], **axis | {"showgrid": False})
    hovers = [
        f"{line}<br>Mean contribution: {text.plotly(words.with_unit(words.size(each.size)))}"
        for line, each in zip(lines, drivers, strict=True)
    ]
    return _clickable(styled(figure, 70 + 33 * len(drivers)), [each.name for each in drivers], hovers, picked)


def waterfall_chart(
    waterfall: Waterfall, row_name: str, colour: str, picked: str | None, cutoff: float | None
) -> go.Figure:
    """Steps from the base value down to the row's own. Those that raise it have the colour.

    A share's two ends are bars from zero. An estimate's are marks, since zero may lie far from all its steps.
    """
    words, steps, ends = waterfall.words, waterfall.steps, (waterfall.start, waterfall.end)
    levels = list(accumulate((step.value for step in steps), initial=waterfall.start.value))
    if words.is_share:
        low, high = min(0, *levels), max(*levels, cutoff or 0, 0.05)
        end_bars, end_opacity = [(end.value, 0.0) for end in ends], 0.5
    else:
        mark = (max(levels) - min(levels)) / 100
        low, high = min(levels) - mark, max(levels)
        end_bars, end_opacity = [(mark, end.value - mark / 2) for end in ends], 1.0
    (first, first_from), (last, last_from) = end_bars
    texts = [text.plotly(each.text) for each in (ends[0], *steps, ends[1])]
    bars = go.Bar(
        x=[first, *(abs(step.value) for step in steps), last],
        base=[first_from, *map(min, levels, levels[1:]), last_from],
        orientation="h",
        width=0.6,
        marker_color=[colour, *(colour if step.value > 0 else MUTED for step in steps), colour],
        marker_opacity=[end_opacity, *[1] * len(steps), end_opacity],
        text=texts,
        textposition="outside",
        constraintext="none",
        cliponaxis=False,
    )

    def labels(longest: int) -> list[str]:
        named = [(each.name, each.cell) if each.column is not None else None for each in steps]
        return [
            " = ".join(text.plotly(part, longest) for part in parts) if parts else text.plotly(step.name)
            for parts, step in zip(named, steps, strict=True)
        ]

    bold = [f"<b>{text.plotly(name, 2 * LONGEST_NAME)}</b>" for name in (ends[0].name, row_name)]
    figure = _with_rows(go.Figure(bars), [bold[0], *labels(LONGEST_NAME), bold[1]])
    for index, level in enumerate(levels):
        figure.add_shape(
            type="line", x0=level, x1=level, y0=index + 0.3, y1=index + 0.7, line={"color": MUTED, "width": 1}
        )
    if cutoff is not None:
        figure.add_vline(cutoff, line={"color": MUTED, "dash": "dot", "width": 1.5})
        figure.add_annotation(x=cutoff, y=1, yref="paper", yanchor="bottom", text="cut-off", showarrow=False)
    figure.update_xaxes(range=[low, high + (high - low) / 100], **output_axis(words, words.name))
    figure = styled(
        figure,
        _height(len(steps) + 2) + 20,
        margin_t=18,
        margin_r=8 * max(map(len, (each.text for each in (*ends, *steps)))) + 8,
    )
    return _clickable(figure, [None, *(each.column for each in steps), None], ["", *labels(60)], picked)


def lever_bars(before: float, after: float, words: OutputWords, colour: str) -> go.Figure:
    bars = go.Bar(
        x=[before, after],
        orientation="h",
        width=0.6,
        marker_color=[MUTED, colour],
        text=[text.plotly(words.level(each)) for each in (before, after)],
        hoverinfo="skip",
    )
    figure = _with_rows(go.Figure(bars), ["As they are", "With the change"])
    return styled(figure.update_xaxes(**output_axis(words, f"mean {words.name}")), _height(2) + 20)


def gain_bars(shares: pd.Series) -> go.Figure:
    return _column_bars(shares, [f"{share:.2%}" for share in shares]).update_xaxes(tickformat=".1~%")


def importance_bars(table: pd.DataFrame, helps: pd.Series) -> go.Figure:
    """`table` is an `Importance`'s. Columns that are not shown to help are grey."""
    figures = [f"{each.loss:,.4g} ({each.low:,.4g} to {each.high:,.4g})" for each in table.itertuples()]
    return _column_bars(table["loss"], figures).update_traces(
        marker_color=[ACCENT if helps[name] else MUTED for name in table.index],
        error_x={"array": (table["high"] - table["loss"]).tolist(), "color": MUTED, "thickness": 1.5},
    )


def _column_bars(values: pd.Series, figures: Sequence[str]) -> go.Figure:
    bars = go.Bar(
        x=values.tolist(),
        orientation="h",
        marker_color=ACCENT,
        marker_opacity=0.7,
        hovertext=[f"{text.plotly(name, 60)}: <b>{each}</b>" for name, each in zip(values.index, figures, strict=True)],
        hoverinfo="text",
    )
    figure = go.Figure(bars).update_xaxes(showgrid=True)
    return styled(_with_rows(figure, [text.plotly(name, LONGEST_NAME) for name in values.index]), _height(len(values)))
