"""Charts of what drives a model: contributions over many rows and for one, a column's effect, and importance."""

from collections.abc import Sequence
from itertools import accumulate

import pandas as pd
import plotly.graph_objects as go

from engine.display import cell_text
from engine.explaining import Driver, RowContributions
from engine.reading import PER_CENT
from engine.rendering import direction_text, points_text, share_text, signed_points
from engine.wording import counted

from .. import text
from .style import ACCENT, CLEAR, MUTED, styled, translucent

HEIGHT = 380
MOST_STEPS = 9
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


def driver_bars(drivers: Sequence[Driver], colour: str, picked: str) -> go.Figure:
    """Return the bars, each under its column's name and direction, so that a narrow screen has room for both."""
    sizes, indices = [100 * each.size for each in drivers], list(range(len(drivers)))
    lines = [f"<b>{text.plotly(each.name, 30)}</b>  {text.plotly(direction_text(each), 80)}" for each in drivers]
    figure = go.Figure(go.Bar(x=sizes, y=indices, orientation="h", marker_color=colour, width=0.3, offset=0.08))
    for index, line in enumerate(lines):
        figure.add_annotation(x=0, y=index - 0.2, text=line, xanchor="left", showarrow=False, borderpad=0)
    figure.update_yaxes(visible=False, range=[len(drivers) - 0.5, -0.5])
    figure.update_xaxes(range=[0, 1.05 * max(sizes)], title_text="Mean contribution, up or down, in points")
    hovers = [
        f"{line}<br>Mean contribution: {points_text(each.size)}" for line, each in zip(lines, drivers, strict=True)
    ]
    return _clickable(styled(figure, 70 + 33 * len(drivers)), [each.name for each in drivers], hovers, picked)


def waterfall(
    why: RowContributions, class_name: str, colour: str, picked: str | None, cutoff: float | None
) -> go.Figure:
    """Steps from the base rate down to the row's share. Those that raise it have the class's colour."""
    n_shown = len(why.values) if len(why.values) <= MOST_STEPS + 1 else MOST_STEPS
    steps, columns = why.values[:n_shown], [None, *why.names[:n_shown], None, None]
    cells = list(zip(why.names[:n_shown], why.cells, strict=False))
    labels = [f"{text.plotly(name, LONGEST_NAME)} = {text.plotly(cell, LONGEST_NAME)}" for name, cell in cells]
    if others := why.values[n_shown:]:
        steps, labels = [*steps, sum(others)], [*labels, counted(len(others), "other column")]
    levels = list(accumulate(steps, initial=why.base_value))
    bars = go.Bar(
        x=[why.base_value, *map(abs, steps), why.share],
        base=[0, *map(min, levels, levels[1:]), 0],
        orientation="h",
        width=0.6,
        marker_color=[colour, *(colour if step > 0 else MUTED for step in steps), colour],
        marker_opacity=[0.5, *[1] * len(steps), 0.5],
        text=[share_text(why.base_value), *map(signed_points, steps), share_text(why.share)],
        textposition="outside",
        constraintext="none",
    )
    figure = _with_rows(go.Figure(bars), ["<b>Base rate</b>", *labels, "<b>This row</b>"])
    for index, level in enumerate(levels):
        figure.add_shape(
            type="line", x0=level, x1=level, y0=index + 0.3, y1=index + 0.7, line={"color": MUTED, "width": 1}
        )
    if cutoff is not None:
        figure.add_vline(cutoff, line={"color": MUTED, "dash": "dot", "width": 1.5})
        figure.add_annotation(x=cutoff, y=1, yref="paper", yanchor="bottom", text="cut-off", showarrow=False)
    figure.update_xaxes(
        range=[min(0, *levels), 1.25 * max(*levels, cutoff or 0, 0.05)],
        tickformat=".0%",
        tickvals=None if max(levels) < 0.7 else [0, 0.25, 0.5, 0.75, 1],  # the room for labels reaches past 100%
        showgrid=True,
        title_text=f"Share of {text.plotly(class_name, 40)}",
    )
    hovers = ["", *(f"{text.plotly(name, 60)} = {text.plotly(cell, 60)}" for name, cell in cells)]
    return _clickable(styled(figure, _height(len(steps) + 2) + 20, margin_t=18), columns, hovers, picked)


def effect_curve(shares: pd.Series, numbers: pd.Series, class_name: str, colour: str, unit: str | None) -> go.Figure:
    """The effect of a column of numbers or dates, above a histogram of the column."""
    title = f"{shares.index.name} ({unit})" if unit and unit != PER_CENT else shares.index.name
    figure = go.Figure(
        go.Scatter(
            x=shares.index.tolist(),
            y=shares.tolist(),
            mode="lines+markers",
            line_color=colour,
            marker_size=5,
            hovertemplate="%{x}: <b>%{y:.1%}</b><extra></extra>",
        )
    )
    figure.add_histogram(
        x=numbers.dropna().tolist(),
        nbinsx=40,
        yaxis="y2",
        marker_color=MUTED,
        hovertemplate="%{x}: %{y} rows<extra></extra>",
    )
    return styled(
        figure,
        HEIGHT,
        showlegend=False,
        bargap=0.05,
        xaxis={"anchor": "y2", "title_text": text.plotly(title, 60), "tickformat": ".4~%" if unit == PER_CENT else ""},
        yaxis={
            "domain": [0.22, 1],
            "tickformat": ".1~%",
            "rangemode": "tozero",
            "title_text": f"Mean share of {text.plotly(class_name, LONGEST_NAME)}",
        },
        yaxis2={"domain": [0, 0.16], "title_text": "Rows", "nticks": 2, "fixedrange": True, "automargin": True},
    )


def effect_bars(shares: pd.Series, counts: pd.Series, class_name: str, colour: str) -> go.Figure:
    """A categorical column's effect, with the number of rows that have each category."""
    shares = shares.sort_values(ascending=False, kind="stable")
    notes = [f"<b>{share:.1%}</b> ({counted(counts.loc[[value]].item(), 'row')})" for value, share in shares.items()]
    bars = go.Bar(
        x=shares.tolist(),
        orientation="h",
        marker_color=colour,
        width=0.6,
        text=notes,
        textposition="outside",
        constraintext="none",
        hovertext=[text.plotly(cell_text(value), 80) for value in shares.index],
        hoverinfo="text",
    )
    figure = _with_rows(go.Figure(bars), [text.plotly(cell_text(value), LONGEST_NAME) for value in shares.index])
    title = f"Mean share of {text.plotly(class_name, 40)}"
    figure.update_xaxes(range=[0, 1.8 * max(shares.max(), 0.01)], showticklabels=False, title_text=title)
    return styled(figure, _height(len(shares)))


def gain_bars(shares: pd.Series) -> go.Figure:
    return _column_bars(shares, [f"{share:.2%}" for share in shares]).update_xaxes(tickformat=".1~%")


def importance_bars(table: pd.DataFrame, helps: pd.Series) -> go.Figure:
    """`table` is an `Importance`'s. Columns that are not shown to help are grey."""
    figures = [f"{each.loss:.4f} ({each.low:.4f} to {each.high:.4f})" for each in table.itertuples()]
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
