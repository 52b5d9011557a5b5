"""How many rows each class has."""

import pandas as pd
import plotly.graph_objects as go

from engine.rendering import share_text

from .. import text
from .style import colours_of, styled

MOST_BARS = 30
MOST_LYING_BARS = 8


def balance_chart(counts: pd.DataFrame) -> go.Figure:
    """`counts` has a row a class and a column for each part of the split. Many classes stand up, to save height."""
    colours = colours_of(list(counts.index))
    totals = counts.sum(axis="columns")
    shown = totals[totals.index.isin(totals.nlargest(MOST_BARS).index)]
    indices = list(range(len(shown)))
    lying = len(shown) <= MOST_LYING_BARS
    bars = go.Bar(
        x=shown if lying else indices,
        y=indices if lying else shown,
        orientation="h" if lying else "v",
        marker_color=[colours[label] for label in shown.index],
        text=[f"{n:,} ({share_text(n / totals.sum())})" for n in shown] if lying else None,
        textposition="outside",
        cliponaxis=False,
        hovertext=[_breakdown(label, counts.loc[label]) for label in shown.index],
        hoverinfo="text",
    )
    labels = {"tickvals": indices, "ticktext": [text.plotly(label, 24 if lying else 12) for label in shown.index]}
    if not lying:
        return styled(go.Figure(bars), 190, xaxis=labels, yaxis_title="Rows")
    room_for_text = {"visible": False, "range": [0, 1.4 * shown.max()]}
    return styled(go.Figure(bars), 24 + 26 * len(shown), xaxis=room_for_text, yaxis=labels | {"autorange": "reversed"})


def _breakdown(label: object, parts: pd.Series) -> str:
    return "<br>".join([f"<b>{text.plotly(label)}</b>", *(f"{n:,} {part}" for part, n in parts.items())])
