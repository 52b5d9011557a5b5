"""A column's effect on a model's output, beside what the rows really had."""

from typing import Any

import pandas as pd
import plotly.graph_objects as go

from engine.reading import PER_CENT
from engine.rendering import OutputWords, Words
from engine.wording import category_text

from .. import text
from .contributions import HEIGHT, LONGEST_NAME, output_axis, under_lines
from .style import MUTED, styled

MODEL = "Model, if all had this value"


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
        yaxis={"domain": [0.22, 1], **output_axis(words, words.name)},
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
    under_lines(figure, list(lines.values())).update_xaxes(**output_axis(words, words.name) | {"showgrid": False})
    return styled(figure, 100 + 38 * len(lines))
