"""How a numeric target's values are spread."""

import plotly.graph_objects as go

from engine.preparation import Histogram
from engine.wording import counted

from .. import text
from .style import ACCENT, styled, unit_axis


def histogram_chart(histogram: Histogram) -> go.Figure:
    quantity, half = histogram.quantity, histogram.width / 2

    def hover(centre: float, n_rows: int) -> str:
        ends = max(centre - half, quantity.low), min(centre + half, quantity.high)
        span = " to ".join(dict.fromkeys(map(quantity.text, ends)))
        return f"<b>{text.plotly(span)}</b><br>{counted(n_rows, 'row')}"

    hovers = list(map(hover, histogram.centres, histogram.counts))
    bars = go.Bar(x=histogram.centres, y=histogram.counts, marker_color=ACCENT, hovertext=hovers, hoverinfo="text")
    return styled(go.Figure(bars), 150, xaxis=unit_axis(quantity), yaxis_title="Rows", bargap=0.08)
