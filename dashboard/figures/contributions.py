"""Charts of what drives a model: contributions over many rows and for one, a column's effect, and importance."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from engine.explaining import Driver
from engine.reading import PER_CENT
from engine.rendering import OutputWords, Waterfall, Words, direction_text
from engine.wording import category_text

from .. import text
from .style import ACCENT, CLEAR, MUTED, styled, translucent

HEIGHT = 380
LONGEST_NAME = 22
MODEL = "Model, if all had this value"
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


def _under_lines(figure: go.Figure, lines: Sequence[str]) -> go.Figure:
    """Write a line above each row of marks, so that a narrow screen has room for both."""
    for index, line in enumerate(lines):
        figure.add_annotation(x=0, xref="paper", y=index - 0.2, text=line, xanchor="left", showarrow=False, borderpad=0)
    return figure.update_yaxes(visible=False, range=[len(lines) - 0.5, -0.5])


def _axis(words: OutputWords, title: str) -> dict[str, Any]:
    """Return an axis in the output's units. A share's starts at zero."""
    units = words.written
    ticks = {"tickprefix": text.plotly(units.prefix), "ticksuffix": text.plotly(units.suffix)}
    return ({"tickformat": ".1~%"} if units.suffix == "%" else ticks) | {
        "title_text": text.plotly(title[0].upper() + title[1:], 44),
        "rangemode": "tozero" if words.is_share else "normal",
        "showgrid": True,
    }


def driver_bars(drivers: Sequence[Driver], words: OutputWords, colour: str, picked: str) -> go.Figure:
    sizes, indices = [each.size * (100 if words.is_share else 1) for each in drivers], list(range(len(drivers)))
    lines = [f"<b>{text.plotly(each.name, 30)}</b>  {text.plotly(direction_text(each), 80)}" for each in drivers]
    figure = go.Figure(go.Bar(x=sizes, y=indices, orientation="h", marker_color=colour, width=0.3, offset=0.08))
    title = "Mean contribution, up or down"
    axis = {"title_text": f"{title}, in points"} if words.is_share else _axis(words, title) | {"showgrid": False}
    _under_lines(figure, lines).update_xaxes(range=[0, 1.05 * max(sizes)], **axis)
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
    low, high = (min(0, *levels), max(*levels, cutoff or 0, 0.05)) if words.is_share else (min(levels), max(levels))
    mark = (high - low) / 100
    (first, first_from), (last, last_from) = (
        (end.value, 0) if words.is_share else (mark, end.value - mark / 2) for end in ends
    )
    texts = [text.plotly(each.text) for each in (ends[0], *steps, ends[1])]
    bars = go.Bar(
        x=[first, *(abs(step.value) for step in steps), last],
        base=[first_from, *map(min, levels, levels[1:]), last_from],
        orientation="h",
        width=0.6,
        marker_color=[colour, *(colour if step.value > 0 else MUTED for step in steps), colour],
        marker_opacity=[0.5, *[1] * len(steps), 0.5] if words.is_share else 1,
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
    figure.update_xaxes(range=[low - mark * (not words.is_share), high + mark], **_axis(words, words.name))
    figure = styled(
        figure,
        _height(len(steps) + 2) + 20,
        margin_t=18,
        margin_r=8 * max(map(len, (each.text for each in (*ends, *steps)))) + 8,
    )
    return _clickable(figure, [None, *(each.column for each in steps), None], ["", *labels(60)], picked)


def _actual_text(words: OutputWords, names: Words, group: Any) -> str:
    """`group` is a row of the table that `observed` gives."""
    return text.plotly(f"{words.observed} {words.level(group.mean)} in {names.count(group.n_rows)}")


def _add_observed(
    figure: go.Figure, table: pd.DataFrame, words: OutputWords, names: Words, along: str, at: list
) -> None:
    """Add what the rows really had, with 95% intervals `along` an axis. One row's interval has no ends to draw."""
    below, above = ((table[end] - table["mean"]).abs().where(table["n_rows"] > 1).tolist() for end in ("low", "high"))
    figure.add_scatter(
        **{along: table["mean"].tolist(), "x" if along == "y" else "y": at},
        **{f"error_{along}": {"array": above, "arrayminus": below, "color": MUTED, "thickness": 1.2, "width": 0}},
        name=words.observed.capitalize(),
        mode="markers",
        marker={"symbol": "diamond", "color": MUTED, "size": 8},
        hovertext=[f"{text.plotly(each.Index, 60)}: {_actual_text(words, names, each)}" for each in table.itertuples()],
        hoverinfo="text",
    )


def effect_curve(
    effects: pd.Series,
    numbers: pd.Series,
    actual: pd.DataFrame | None,
    words: OutputWords,
    names: Words,
    colour: str,
    unit: str | None,
) -> go.Figure:
    """The effect of a column of numbers or dates, with what really happened in each band, above a histogram."""
    title = f"{effects.index.name} ({unit})" if unit and unit != PER_CENT else effects.index.name
    figure = go.Figure(
        go.Scatter(
            x=effects.index.tolist(),
            y=effects.tolist(),
            name=MODEL,
            mode="lines+markers",
            line_color=colour,
            marker_size=5,
            customdata=[text.plotly(words.level(each)) for each in effects],
            hovertemplate="%{x}: <b>%{customdata}</b><extra></extra>",
        )
    )
    if actual is not None:
        _add_observed(figure, actual, words, names, "y", actual["value"].tolist())
    figure.add_histogram(
        x=numbers.dropna().tolist(),
        nbinsx=40,
        yaxis="y2",
        marker_color=MUTED,
        showlegend=False,
        hovertemplate="%{x}: %{y} rows<extra></extra>",
    )
    return styled(
        figure,
        HEIGHT,
        bargap=0.05,
        xaxis={"anchor": "y2", "title_text": text.plotly(title, 60), "tickformat": ".4~%" if unit == PER_CENT else ""},
        yaxis={"domain": [0.22, 1], **_axis(words, words.name)},
        yaxis2={"domain": [0, 0.16], "title_text": "Rows", "nticks": 2, "fixedrange": True, "automargin": True},
    )


def effect_dots(
    effects: pd.Series, actual: pd.DataFrame | None, words: OutputWords, names: Words, colour: str
) -> go.Figure:
    """A categorical column's effect, greatest first, beside what really happened to the rows of each category."""
    effects = effects.sort_values(ascending=False, kind="stable").rename(category_text)
    heights = {name: index + 0.2 for index, name in enumerate(effects.index)}
    lines = {
        name: f"<b>{text.plotly(name, LONGEST_NAME)}</b>  model {text.plotly(words.level(value))}"
        for name, value in effects.items()
    }
    dots = {"name": MODEL, "mode": "markers", "marker": {"color": colour, "size": 11}, "hoverinfo": "text", "zorder": 1}
    hovers = [f"{text.plotly(name, 80)}: {text.plotly(words.level(value))}" for name, value in effects.items()]
    figure = go.Figure(go.Scatter(x=effects.tolist(), y=list(heights.values()), hovertext=hovers, **dots))
    if actual is not None:
        actual = actual[actual.index.isin(list(heights))]
        _add_observed(figure, actual, words, names, "x", [heights[name] for name in actual.index])
        for group in actual.itertuples():
            lines[group.Index] += f"; {_actual_text(words, names, group)}"
    _under_lines(figure, list(lines.values())).update_xaxes(**_axis(words, words.name) | {"showgrid": False})
    return styled(figure, 100 + 38 * len(lines))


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
    return styled(figure.update_xaxes(**_axis(words, f"mean {words.name}")), _height(2) + 20)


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
